-- What the user can have seen when giving a command. The daemon's news keeps coming while the command line is
-- open, but the screen is not repainted. Elsewhere news is painted at once, or, as in a half-typed mapping, waits.
local Workspace = require("jarvis.workspace")
local card = require("jarvis.card")

local M = {}

---@class jarvis.Seen
---@field card? jarvis.Card
---@field marks table<string, jarvis.Mark> by conversation and id

local frozen ---@type jarvis.Seen?

---@param mark jarvis.Mark
---@return string
local function key(mark)
  return mark.conversation .. " " .. mark.id
end

---@return jarvis.Seen
function M.now()
  if frozen then
    return frozen
  end
  local seen = { card = card.shown(), marks = {} }
  for _, workspace in pairs(Workspace.all) do
    for _, mark in ipairs(workspace.overview.marks) do
      seen.marks[key(mark)] = mark
    end
  end
  return seen
end

---@param seen jarvis.Seen
---@param mark jarvis.Mark
---@return boolean
function M.includes(seen, mark)
  local before = seen.marks[key(mark)]
  return before ~= nil and (before.conflict or not mark.conflict) -- or accept! would force an unseen conflict
end

function M.freeze()
  frozen = M.now()
end

---Called when Neovim is idle. Leaving the command line is too early: its command has yet to run.
function M.idle()
  frozen = vim.fn.mode() == "c" and M.now() or nil
end

return M
