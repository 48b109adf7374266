-- Draws hunks in place. Marks are placed only in the version of a buffer that the daemon counted
-- them in. Until the next such overview, those already drawn move with the text.
local layout = require("jarvis.layout")
local standing = require("jarvis.standing")

local M = {}

local namespace = vim.api.nvim_create_namespace("jarvis.marks")
local additions = vim.api.nvim_create_namespace("jarvis.additions")

---A hunk's new text. It is slow to lay out and to place, so it is kept from one keystroke to the next.
---@class jarvis.Addition
---@field from table all that its lines depend on
---@field lines [string, string|string[]][][]
---@field extmark? integer

---@type table<integer, { mark: jarvis.Mark, extmark: integer, addition?: jarvis.Addition }[]> by buffer
local drawn = {}

---@param mark jarvis.Mark
---@return integer line the one that it is drawn on; an insertion hangs under the line before it
function M.line(mark)
  return mark.removed > 0 and mark.line or math.max(mark.line - 1, 1)
end

---@param buf integer
---@return integer columns for text, in the narrowest window on the buffer
local function text_width(buf)
  local width = vim.o.columns
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    local info = vim.fn.getwininfo(win)[1]
    width = math.min(width, info.width - info.textoff)
  end
  return math.max(width, 20)
end

---@param buf integer
---@param mark jarvis.Mark
local function draw_old_words(buf, mark)
  local row, column = mark.line - 1, 0
  for _, run in ipairs(mark.old) do
    local _, breaks = run.text:gsub("\n", "")
    local end_row, end_column = row + breaks, breaks > 0 and #run.text:match("\n([^\n]*)$") or column + #run.text
    if run.changed then
      local options = { end_row = end_row, end_col = end_column, hl_group = "JarvisRemovedWord", strict = false }
      vim.api.nvim_buf_set_extmark(buf, namespace, row, column, options)
    end
    row, column = end_row, end_column
  end
end

---@param mark jarvis.Mark
---@param conversation jarvis.Conversation
---@return [string, string][]
local function label(mark, conversation)
  if mark.conflict then
    return { { " conflict: accept!, reject or retry", "JarvisConflictSign" } }
  end
  local words, group = standing(conversation.check.status)
  return { { mark.kind == "edit" and "" or " " .. mark.title .. " ·", "JarvisMuted" }, { " " .. words, group } }
end

---Draws the old side of a hunk.
---@param buf integer
---@param mark jarvis.Mark
---@param conversation jarvis.Conversation
---@return integer extmark that spans its lines
local function draw_old(buf, mark, conversation)
  local row, removes = M.line(mark) - 1, mark.removed > 0
  local group = mark.conflict and "JarvisConflict" or removes and "JarvisRemoved" or "JarvisAdded"
  draw_old_words(buf, mark)
  return vim.api.nvim_buf_set_extmark(buf, namespace, row, 0, {
    end_row = row + math.max(mark.removed - 1, 0),
    strict = false,
    line_hl_group = removes and group or nil,
    sign_text = mark.conflict and "!" or removes and "-" or "+",
    sign_hl_group = group .. "Sign",
    virt_text = label(mark, conversation),
    hl_mode = "combine",
  })
end

---@param buf integer
---@param mark jarvis.Mark
---@param last? jarvis.Addition
---@return jarvis.Addition
local function draw_new(buf, mark, last)
  local before = mark.line + mark.removed - 1
  local row, above = math.max(before - 1, 0), before == 0 and mark.kind == "edit"
  local width, tabstop = text_width(buf), vim.bo[buf].tabstop
  local from = { mark.new, mark.cut, above, width, tabstop, vim.o.columns }
  local addition = last and vim.deep_equal(last.from, from) and last
  if not addition then
    addition = { from = from, lines = layout(mark.new, "JarvisAdded", width, tabstop) }
    if mark.cut then
      table.insert(addition.lines, { { "… :Jarvis diff shows the rest", "JarvisMuted" } })
    end
  end
  if not addition.extmark or vim.api.nvim_buf_get_extmark_by_id(buf, additions, addition.extmark, {})[1] ~= row then
    local options = { id = addition.extmark, virt_lines = addition.lines, virt_lines_above = above, strict = false }
    addition.extmark = vim.api.nvim_buf_set_extmark(buf, additions, row, 0, options)
  end
  for _, win in ipairs(above and vim.fn.win_findbuf(buf) or {}) do
    vim.api.nvim_win_call(win, function()
      if vim.fn.line("w0") == 1 then -- Neovim does not scroll above the first line by itself
        vim.fn.winrestview({ topfill = #addition.lines })
      end
    end)
  end
  return addition
end

---@param workspace jarvis.Workspace
---@param buf integer
---@param marks jarvis.Mark[]
local function draw_buffer(workspace, buf, marks)
  if marks[1].version ~= vim.lsp.util.buf_versions[buf] then
    return
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  local last, kept = {}, {}
  for _, each in ipairs(drawn[buf] or {}) do
    last[each.mark.id] = each.addition
  end
  drawn[buf] = {}
  for i, mark in ipairs(marks) do
    drawn[buf][i] = { mark = mark, extmark = draw_old(buf, mark, assert(workspace:find(mark.conversation))) }
  end
  for _, each in ipairs(drawn[buf]) do -- only now, since signs take room from the text
    each.addition = draw_new(buf, each.mark, last[each.mark.id])
    last[each.mark.id], kept[each.addition.extmark] = nil, true
  end
  for _, extmark in ipairs(vim.api.nvim_buf_get_extmarks(buf, additions, 0, -1, {})) do
    if not kept[extmark[1]] then
      vim.api.nvim_buf_del_extmark(buf, additions, extmark[1])
    end
  end
end

---@param workspaces table<string, jarvis.Workspace>
function M.draw(workspaces)
  local left = vim.tbl_extend("keep", {}, drawn)
  for _, workspace in pairs(workspaces) do
    local by_uri = {}
    for _, mark in ipairs(workspace.overview.marks) do
      by_uri[mark.uri] = by_uri[mark.uri] or {}
      table.insert(by_uri[mark.uri], mark)
    end
    for uri, marks in pairs(by_uri) do
      if vim.fn.bufloaded(vim.uri_to_fname(uri)) == 1 then
        local buf = vim.uri_to_bufnr(uri)
        left[buf] = nil
        draw_buffer(workspace, buf, marks)
      end
    end
  end
  for buf in pairs(left) do
    drawn[buf] = nil
    if vim.api.nvim_buf_is_valid(buf) then
      vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
      vim.api.nvim_buf_clear_namespace(buf, additions, 0, -1)
    end
  end
end

---@param buf integer
---@param first integer
---@param last number
---@return jarvis.Mark[] marks that the user now sees on those lines
function M.between(buf, first, last)
  local found = {}
  for _, each in ipairs(drawn[buf] or {}) do
    local row, _, details = unpack(vim.api.nvim_buf_get_extmark_by_id(buf, namespace, each.extmark, { details = true }))
    if details and row < last and first <= details.end_row + 1 then
      table.insert(found, each.mark)
    end
  end
  return found
end

return M
