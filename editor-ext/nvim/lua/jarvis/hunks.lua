-- Ways to get to a hunk: the next, the previous, and the quickfix list of all.
local marks = require("jarvis.marks")
local say = require("jarvis.say")

local M = {}

---@class jarvis.Place
---@field filename string
---@field lnum integer

---@param a jarvis.Place
---@param b jarvis.Place
local function before(a, b)
  return a.filename < b.filename or a.filename == b.filename and a.lnum < b.lnum
end

---@param workspace jarvis.Workspace
---@return jarvis.Place[] places which are also quickfix items
local function places(workspace)
  local all = vim.tbl_map(function(mark)
    return { filename = vim.uri_to_fname(mark.uri), lnum = marks.line(mark), text = mark.title }
  end, workspace.overview.marks)
  table.sort(all, before)
  return all
end

---Goes to a window that files may be opened in, from the chat or a list.
local function leave_panels()
  for _, win in ipairs({ 0, vim.fn.win_getid(vim.fn.winnr("#")), unpack(vim.api.nvim_tabpage_list_wins(0)) }) do
    if vim.bo[vim.api.nvim_win_get_buf(win)].buftype == "" then
      return vim.api.nvim_set_current_win(win)
    end
  end
  vim.cmd("topleft vnew")
end

---Moves to the next hunk or the previous, across files and round the end.
---@param workspace jarvis.Workspace
---@param step 1|-1
local function move(workspace, step)
  local all = places(workspace)
  if #all == 0 then
    return say("nothing is pending")
  end
  leave_panels()
  local here = { filename = vim.api.nvim_buf_get_name(0), lnum = vim.fn.line(".") }
  all = step == 1 and all or vim.iter(all):rev():totable()
  local to = vim.iter(all):find(function(place)
    return step == 1 and before(here, place) or step == -1 and before(place, here)
  end) or all[1]
  local buf = vim.fn.bufadd(to.filename)
  vim.cmd("normal! m'")
  vim.bo[buf].buflisted = true
  vim.cmd("silent hide buffer " .. buf)
  vim.fn.cursor(to.lnum, 1)
  vim.cmd("normal! ^zvzz")
end

---@param call jarvis.Call
function M.next(call)
  move(call.workspace, 1)
end

---@param call jarvis.Call
function M.prev(call)
  move(call.workspace, -1)
end

---@type { id: integer, workspace: jarvis.Workspace, items: jarvis.Place[] }?
local list

---@param call jarvis.Call
function M.open_list(call)
  local items = places(call.workspace)
  vim.fn.setqflist({}, " ", { title = "Jarvis hunks", items = items })
  list = { id = vim.fn.getqflist({ id = 0 }).id, workspace = call.workspace, items = items }
  vim.cmd("botright copen")
end

---Keeps the list current, wherever it now is in the quickfix stack.
function M.refresh_list()
  local items = list and places(list.workspace) or {}
  if list and not vim.deep_equal(items, list.items) then
    list.items = items
    vim.fn.setqflist({}, "u", { id = list.id, items = items })
  end
end

return M
