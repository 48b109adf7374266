-- Keeps buffers in step with landings: one undo step each, and a buffer that was clean stays clean.
local diagnostics = require("jarvis.diagnostics")
local say = require("jarvis.say")

local M = {}

---The changedtick at which a buffer's only unsaved changes are a landing's.
---@type table<integer, integer>
local only_landed = {}

---@param buf integer
local function has_only_landed(buf)
  return only_landed[buf] == vim.b[buf].changedtick
end

---@param buf integer
---@param command string
local function run_in(buf, command)
  vim.api.nvim_buf_call(buf, function()
    local ok, err = pcall(vim.api.nvim_command, command)
    if not ok then
      say(tostring(err), vim.log.levels.WARN)
    end
  end)
end

local END_UNDO_STEP = "let &l:undolevels = &l:undolevels"

---Answers workspace/applyEdit, in which the daemon sends one file.
---@param workspace jarvis.Workspace
---@param params lsp.ApplyWorkspaceEditParams
---@return lsp.ApplyWorkspaceEditResult
function M.apply(workspace, params)
  local change = params.edit.documentChanges[1] --[[@as lsp.TextDocumentEdit]]
  local buf = vim.uri_to_bufnr(change.textDocument.uri)
  if vim.lsp.util.buf_versions[buf] > change.textDocument.version then
    diagnostics.report(buf) -- any notification sends the typing ahead of it, and the daemon merges again
    return { applied = false, failureReason = "the buffer has changed" }
  elseif not vim.bo[buf].modifiable then
    return { applied = false, failureReason = "the buffer is not modifiable" }
  end
  local clean = not vim.bo[buf].modified or has_only_landed(buf)
  run_in(buf, END_UNDO_STEP)
  vim.lsp.util.apply_text_edits(change.edits, buf, workspace.client.offset_encoding)
  run_in(buf, END_UNDO_STEP)
  only_landed[buf] = clean and vim.b[buf].changedtick or nil
  return { applied = true }
end

---@param buf integer
local function reload(buf)
  if vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= 1 then
    return run_in(buf, "silent edit") -- :checktime would ask about a file that has just come to exist
  end
  local autoread = vim.api.nvim_get_option_value("autoread", { buf = buf })
  vim.bo[buf].autoread = true
  run_in(buf, "silent checktime " .. buf)
  run_in(buf, autoread == nil and "set autoread<" or autoread and "setlocal autoread" or "setlocal noautoread")
end

---@param buf integer
local function save(buf)
  local fixes = vim.bo[buf].fixendofline
  vim.bo[buf].fixendofline = false
  run_in(buf, "silent! undojoin") -- what a formatter does on saving belongs to the landing
  -- The daemon has compared the text with the disk's. Without the !, a mere new mtime would prompt.
  run_in(buf, "silent write! ++p")
  run_in(buf, END_UNDO_STEP)
  vim.bo[buf].fixendofline, only_landed[buf] = fixes, nil
end

---Closes the buffer of a file that is gone, which :write would bring back. Its windows stay.
---@param buf integer
---@param successor? string the path that the file has now
---@return string news
local function retire(buf, successor)
  local name, windows = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buf), ":."), vim.fn.win_findbuf(buf)
  local other = successor and vim.fn.bufadd(successor) or windows[1] and vim.api.nvim_create_buf(true, false)
  if other then
    vim.bo[other].buflisted = true
  end
  for _, win in ipairs(windows) do
    vim.api.nvim_win_call(win, function()
      local view = vim.fn.winsaveview()
      vim.cmd("silent keepalt buffer! " .. other)
      vim.fn.winrestview(view)
    end)
  end
  vim.api.nvim_buf_delete(buf, {})
  return name .. (successor and " is now " .. successor or " is gone, so its buffer is closed")
end

---Gives a buffer its file's new path. The daemon renames no file whose buffer differs from the disk,
---but typing may overtake it, and Neovim also counts a change that was typed back as unsaved.
---@param buf integer
---@param successor? string
---@return string news
local function move_unsaved(buf, successor)
  local name = vim.api.nvim_buf_get_name(buf)
  vim.api.nvim_buf_set_name(buf, (assert(successor, "it was deleted")))
  vim.api.nvim_buf_delete(vim.fn.bufadd(name), {}) -- Neovim keeps the old name as another buffer
  local news = "%s is now %s, with your unsaved changes.\n:edit! drops them, and :write! replaces what has landed."
  return news:format(vim.fn.fnamemodify(name, ":."), successor)
end

---Saves, reloads or closes the buffers of a landing, now that all of it has succeeded.
---@param _ jarvis.Workspace
---@param params { uris: string[], renamed: table<string, string> }
function M.settle(_, params)
  local news = {}
  for _, uri in ipairs(params.uris) do
    local path = vim.uri_to_fname(uri)
    local buf = vim.fn.bufloaded(path) == 1 and vim.fn.bufadd(path)
    local clean = buf and not vim.bo[buf].modified
    if buf and has_only_landed(buf) and not vim.bo[buf].readonly then
      save(buf)
    elseif buf and clean and vim.uv.fs_stat(path) then
      reload(buf)
    elseif buf and not vim.uv.fs_stat(path) then
      local successor = params.renamed[uri] and vim.fn.fnamemodify(vim.uri_to_fname(params.renamed[uri]), ":.")
      -- The command-line window, for one, forbids a change of buffers.
      local ok, said = pcall(clean and retire or move_unsaved, buf, successor)
      table.insert(news, ok and said or vim.fn.fnamemodify(path, ":.") .. " is gone; :write would bring it back")
    end
  end
  if news[1] then
    say(table.concat(news, "\n"), nil, true)
  end
end

return M
