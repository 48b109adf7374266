-- Decides hunks. Each request names the ids that were shown, so text that came later is never accepted.
local chat = require("jarvis.chat")
local diff = require("jarvis.diff")
local marks = require("jarvis.marks")
local say = require("jarvis.say")
local seen = require("jarvis.seen")
local standing = require("jarvis.standing")

local M = {}

---@param call jarvis.Call
---@param scope string "all", "file", or "" for the call's lines
---@return jarvis.Mark[]
local function marks_in(call, scope)
  if scope == "all" then
    return call.workspace.overview.marks
  end
  local whole = scope == "file"
  return diff.marks(call.buf) or marks.between(call.buf, whole and 1 or call.first, whole and math.huge or call.last)
end

---A reason may begin with "all" or "file", so a word is a scope only alone or before a colon.
---@param call jarvis.Call
---@param default? string the scope, if the call names none
---@return string scope
---@return string rest of the call's text
local function scope_of(call, default)
  local word, rest = (call.text .. ":"):match("^(%a+):%s*(.-):?$")
  if call.ranged then
    return "", call.text
  elseif word == "all" or word == "file" then
    return word, rest
  end
  return default or "", call.text
end

---@param call jarvis.Call
---@param scope string
---@param unwanted? string text that the command has no use for
---@return jarvis.Mark[]? marks of one conversation
local function choose(call, scope, unwanted)
  if unwanted and unwanted ~= "" then
    return say("give a range, `file`, `all` or nothing")
  end
  local found = marks_in(call, scope)
  local known = vim.tbl_filter(function(mark)
    return seen.includes(call.seen, mark)
  end, found)
  if #found == 0 then
    local pending = #call.workspace.overview.marks > 0
    return say(pending and "no hunk here; try :Jarvis next, or add `all`" or "nothing is pending")
  elseif #known == 0 then
    return say("that hunk has just changed; look, and try again")
  end
  return vim.tbl_filter(function(mark)
    return mark.conversation == known[1].conversation
  end, known)
end

---@param chosen jarvis.Mark[]
---@param more? table
---@return table selection
local function selection(chosen, more)
  local ids = vim.tbl_map(function(mark)
    return mark.id
  end, chosen)
  return vim.tbl_extend("error", { conversation = chosen[1].conversation, hunks = ids }, more or {})
end

---@param did string
---@param out_of? integer how many were pending, to say how many remain
---@return fun(draft: { hunks: table[], notes: string[] })
local function report(did, out_of)
  return function(draft)
    local parts = { ("%s %d hunk%s"):format(did, #draft.hunks, #draft.hunks == 1 and "" or "s"), unpack(draft.notes) }
    local left = (out_of or 0) - #draft.hunks
    if left > 0 then
      table.insert(parts, 2, ("%d remain%s, see :Jarvis hunks"):format(left, left == 1 and "s" or ""))
    end
    say(table.concat(parts, "; "))
  end
end

---@param call jarvis.Call
function M.accept(call)
  local scope, rest = scope_of(call)
  local chosen = choose(call, scope, rest)
  if not chosen then
    return
  end
  local clean, conflicts = {}, {}
  for _, mark in ipairs(chosen) do
    table.insert(mark.conflict and conflicts or clean, mark)
  end
  local done = report("accepted", scope == "all" and #call.workspace.overview.marks or nil)
  if call.bang and conflicts[1] then
    local forced = { forced = selection(conflicts).hunks }
    call.workspace:request("jarvis/draft/accept", selection(chosen, forced), done)
  elseif clean[1] then
    call.workspace:request("jarvis/draft/accept", selection(clean), done)
  else
    say("you changed these lines too; use accept!, reject or retry")
  end
end

---@param call jarvis.Call
function M.reject(call)
  local scope, reason = scope_of(call)
  local chosen = choose(call, scope)
  if chosen then
    local done = report("rejected", scope == "all" and #call.workspace.overview.marks or nil)
    call.workspace:request("jarvis/draft/reject", selection(chosen, { reason = reason }), done)
  end
end

---@param call jarvis.Call
function M.retry(call)
  local chosen = choose(call, scope_of(call))
  if chosen then
    local more = { attended = true, overrides = call.workspace:picked() }
    call.workspace:request("jarvis/draft/retry", selection(chosen, more), function(turn)
      chat.began(call.workspace, turn)
    end)
  end
end

---@param call jarvis.Call
function M.verify(call)
  local chosen = choose(call, scope_of(call, "all"))
  if chosen then
    say("verifying…")
    call.workspace:request("jarvis/draft/verify", selection(chosen), function(result)
      local commands = vim.tbl_map(function(check)
        return check.command
      end, result.checks)
      say(standing(result.status) .. ": " .. (result.note or table.concat(commands, "; ")))
    end)
  end
end

---Shows the file that is named, or else this one, or else the draft's first.
---@param call jarvis.Call
function M.diff(call)
  local all = call.workspace.overview.marks
  local mark = vim.iter(all):find(function(each)
    return each.path == call.text
  end)
  if call.text == "" then
    mark = marks_in(call, "")[1] or marks_in(call, "file")[1] or all[1]
  end
  if mark then
    diff.open(call.workspace, mark)
  else
    say("nothing is pending" .. (call.text == "" and "" or " in " .. call.text))
  end
end

---@param call jarvis.Call
function M.undo(call)
  call.workspace:request("jarvis/landing/undo", { partial = call.bang }, report("undid"))
end

---@param call jarvis.Call
function M.redo(call)
  call.workspace:request("jarvis/landing/redo", { partial = call.bang }, report("redid"))
end

return M
