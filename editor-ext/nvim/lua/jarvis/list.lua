-- A window that lists things to show or forget, and another for the one that is shown.
local highlight = require("jarvis.highlight")
local one_line = require("jarvis.one_line")
local window = require("jarvis.window")

local M = {}

local namespace = vim.api.nvim_create_namespace("jarvis.list")

---@class jarvis.Entry
---@field name string
---@field title string
---@field state? string
---@field source string
---@field note? string
---@field show fun()
---@field forget fun()

---@class jarvis.List
---@field workspace jarvis.Workspace
---@field title string
---@field entries jarvis.Entry[]
---@field notes string[] under the entries
---@field reload fun()

---@return integer buf
local function detail_buffer()
  return window.buffer("detail", function(buf)
    vim.bo[buf].filetype = "jarvis-detail"
  end)
end

function M.hide_detail()
  window.hide(detail_buffer())
end

local shown ---@type jarvis.List?
local entry_on = {} ---@type table<integer, jarvis.Entry> by line

---@param buf integer
local function prepare(buf)
  vim.bo[buf].filetype = "jarvis-list"
  for key, action in pairs({ ["<CR>"] = "show", d = "forget" }) do
    vim.keymap.set("n", key, function()
      local entry = entry_on[vim.fn.line(".")]
      if entry then
        entry[action]()
      end
    end, { buffer = buf, nowait = true, desc = "Jarvis: " .. action .. " this" })
  end
  vim.keymap.set("n", "r", function()
    if shown then
      shown.reload()
    end
  end, { buffer = buf, desc = "Jarvis: list again" })
  vim.keymap.set("n", "q", function()
    M.hide_detail()
    window.hide(buf)
  end, { buffer = buf, desc = "Close the list" })
end

---@param buf integer
---@param list jarvis.List
local function draw(buf, list)
  local lines, marks = {}, {}
  ---@param entry? jarvis.Entry
  ---@param indent string
  ---@param chunks [string, string?][]
  local function add(entry, indent, chunks)
    local line = indent
    for _, chunk in ipairs(chunks) do
      local from = #line
      line = line .. one_line(chunk[1])
      table.insert(marks, { #lines, from, { end_col = #line, hl_group = chunk[2] } })
    end
    table.insert(lines, line)
    entry_on[#lines] = entry
  end

  entry_on = {}
  for _, entry in ipairs(list.entries) do
    add(entry, "", { { entry.name .. ": ", "JarvisTitle" }, { entry.title } })
    local state = entry.state and entry.state .. " · " or ""
    local group = entry.state == "current" and "JarvisPassed" or "JarvisWaiting"
    add(entry, "  ", { { state, group }, { entry.source, "JarvisMuted" } })
    if entry.note then
      add(entry, "  ", { { entry.note, "JarvisWaiting" } })
    end
  end
  for _, note in ipairs(list.notes) do
    add(nil, "", { { note, "JarvisMuted" } })
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  window.write(buf, lines)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buf, namespace, unpack(mark))
  end
end

---Shows a list in place of the last, with the cursor in it.
---@param list jarvis.List
function M.open(list)
  local buf, another = window.buffer("list", prepare), not shown or shown.title ~= list.title
  shown, vim.b[buf].jarvis_root = list, list.workspace.root
  draw(buf, list)
  local win = window.split(buf, { split = "below", win = -1, height = math.floor(vim.o.lines / 3) })
  window.title(win, list.title, "<CR> shows · d forgets · r reloads · q closes")
  vim.wo[win][0].cursorline = list.entries[1] ~= nil
  vim.api.nvim_set_current_win(win)
  if another then
    M.hide_detail()
    vim.api.nvim_win_set_cursor(win, { 1, 0 })
  end
end

---Shows Markdown beside the list, if that is open. The focus stays where it is.
---@param workspace jarvis.Workspace
---@param title string
---@param source string
---@param text string
function M.detail(workspace, title, source, text)
  local buf = detail_buffer()
  vim.b[buf].jarvis_root = workspace.root
  window.write(buf, window.lines(text))
  highlight(buf, "markdown")
  local list = window.showing(window.buffer("list", prepare))
  local beside = { split = "right", win = list, width = math.floor(vim.o.columns / 2) }
  local win = window.split(buf, list and beside or { split = "below", win = -1, height = math.floor(vim.o.lines / 3) })
  window.title(win, title, source)
  vim.api.nvim_win_set_cursor(win, { 1, 0 })
end

return M
