-- What Jarvis is doing, in a few words and at length.
local Workspace = require("jarvis.workspace")
local say = require("jarvis.say")
local standing = require("jarvis.standing")

local M = {}

---@param workspace jarvis.Workspace
---@return string[]
local function activity(workspace)
  local parts, marks = {}, workspace.overview.marks
  local doing, queued = workspace.failed and "offline" or nil, 0
  for _, each in ipairs(workspace.overview.conversations) do
    doing = each.approval and "needs approval"
      or each.question and "has a question"
      or doing
      or each.running and "working"
      or nil
    queued = queued + #each.queue
  end
  table.insert(parts, doing)
  table.insert(parts, queued > 0 and queued .. " queued" or nil)
  if marks[1] then
    local check = standing(assert(workspace:find(marks[1].conversation)).check.status)
    table.insert(parts, ("%d hunk%s %s"):format(#marks, #marks == 1 and "" or "s", check))
  end
  return parts
end

---Made of fixed words and counts, so that a status line finds nothing in it to evaluate.
---@return string
function M.line()
  local workspace = Workspace.all[vim.b.jarvis_root] or Workspace.of(0) or select(2, next(Workspace.all))
  local parts = workspace and activity(workspace) or {}
  return parts[1] and "Jarvis: " .. table.concat(parts, " · ") or ""
end

---@param call jarvis.Call
function M.show(call)
  call.workspace:request("jarvis/daemon/status", {}, function(status)
    local chosen, parts = vim.tbl_extend("keep", call.workspace.overrides, status), activity(call.workspace)
    local lines = {
      vim.fn.fnamemodify(status.root, ":~"),
      ("%s %s · %s mode"):format(chosen.provider, chosen.model, chosen.approval),
      ("%d files indexed · sandbox: %s"):format(status.index.files, status.sandbox),
      parts[1] and table.concat(parts, " · ") or "nothing is running or pending",
    }
    say(table.concat(vim.list_extend(lines, status.problems), "\n"))
  end)
end

return M
