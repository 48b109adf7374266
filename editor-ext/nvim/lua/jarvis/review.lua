-- Decides hunks. Each request names the ids that were shown, so text that came later is never accepted.
local chat = require("jarvis.chat")
local diff = require("jarvis.diff")
local marks = require("jarvis.marks")
local say = require("jarvis.say")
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

---@param call jarvis.Call
---@param default? string the scope, if the call names none
---@return jarvis.Mark[]? marks of one conversation
---@return string rest of the call's text
local function choose(call, default)
  local scope, rest = call.text:match("^(%S*)%s*(.*)")
  if scope ~= "all" and scope ~= "file" then
    scope, rest = not call.ranged and default or "", call.text
  end
  local found = marks_in(call, scope)
  if #found == 0 then
    local pending = #call.workspace.overview.marks > 0
    say(pending and "no hunk here; try :Jarvis next, or add `all`" or "nothing is pending")
    return nil, rest
  end
  return vim.tbl_filter(function(mark)
    return mark.conversation == found[1].conversation
  end, found), rest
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
---@return fun(draft: { hunks: table[], notes: string[] })
local function report(did)
  return function(draft)
    local count = ("%s %d hunk%s"):format(did, #draft.hunks, #draft.hunks == 1 and "" or "s")
    say(table.concat({ count, unpack(draft.notes) }, "; "))
  end
end

---@param call jarvis.Call
function M.accept(call)
  local chosen, rest = choose(call)
  if not chosen then
    return
  elseif rest ~= "" then
    return say("accept takes `file`, `all` or nothing")
  end
  local clean, conflicts = {}, {}
  for _, mark in ipairs(chosen) do
    table.insert(mark.conflict and conflicts or clean, mark)
  end
  if call.bang and conflicts[1] then
    local forced = { forced = selection(conflicts).hunks }
    call.workspace:request("jarvis/draft/accept", selection(chosen, forced), report("accepted"))
  elseif clean[1] then
    call.workspace:request("jarvis/draft/accept", selection(clean), report("accepted"))
  else
    say("you changed these lines too; use accept!, reject or retry")
  end
end

---@param call jarvis.Call
function M.reject(call)
  local chosen, reason = choose(call)
  if chosen then
    call.workspace:request("jarvis/draft/reject", selection(chosen, { reason = reason }), report("rejected"))
  end
end

---@param call jarvis.Call
function M.retry(call)
  local chosen = choose(call)
  if chosen then
    call.workspace:request("jarvis/draft/retry", selection(chosen, { attended = true }), function(turn)
      chat.began(call.workspace, turn)
    end)
  end
end

---@param call jarvis.Call
function M.verify(call)
  local chosen = choose(call, "all")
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
