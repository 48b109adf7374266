-- One file of a draft, side by side in a tab of its own. It follows the draft, and closes with its last hunk.
local highlight = require("jarvis.highlight")
local window = require("jarvis.window")

local M = {}

---@type { workspace: jarvis.Workspace, marks: jarvis.Mark[], current: integer, proposed: integer }?
local shown

---@param workspace jarvis.Workspace
---@param like jarvis.Mark
---@return jarvis.Mark[] marks of the same file and conversation
local function siblings(workspace, like)
  return vim.tbl_filter(function(mark)
    return mark.path == like.path and mark.conversation == like.conversation
  end, workspace.overview.marks)
end

local function close()
  local last = shown
  shown = nil
  if last then
    window.hide(last.current)
    window.hide(last.proposed)
  end
end

---@param workspace jarvis.Workspace
---@param like jarvis.Mark
---@param show fun(marks: jarvis.Mark[], texts: { current: string, proposed: string })
---@param refused? fun()
local function fetch(workspace, like, show, refused)
  local marks = siblings(workspace, like)
  workspace:request("jarvis/draft/file", { conversation = like.conversation, path = like.path }, function(texts)
    show(marks, texts)
  end, refused)
end

---@param marks jarvis.Mark[]
---@param texts { current: string, proposed: string }
local function fill(marks, texts)
  if shown and shown.marks[1].uri == marks[1].uri then
    shown.marks = marks
    window.write(shown.current, window.lines(texts.current))
    window.write(shown.proposed, window.lines(texts.proposed))
    local filetype = vim.filetype.match({ filename = marks[1].path }) or ""
    highlight(shown.current, filetype)
    highlight(shown.proposed, filetype)
  end
end

---@param workspace jarvis.Workspace
---@param like jarvis.Mark
function M.open(workspace, like)
  fetch(workspace, like, function(marks, texts)
    close()
    local function side(name, split, note)
      local buf = window.buffer(name)
      vim.b[buf].jarvis_root = workspace.root
      vim.keymap.set("n", "q", close, { buffer = buf, desc = "Close the diff" })
      vim.cmd(split .. " sbuffer " .. buf)
      window.title(0, name, note)
      vim.cmd.diffthis()
      return buf
    end
    local current = side("current", "tab", like.path)
    local proposed = side("proposed", "vertical rightbelow", ":Jarvis accept or reject decides this file")
    shown = { workspace = workspace, marks = marks, current = current, proposed = proposed }
    fill(marks, texts)
    vim.cmd("diffupdate | wincmd h")
    vim.fn.cursor(like.line, 1)
  end)
end

function M.refresh()
  if not shown or #vim.fn.win_findbuf(shown.proposed) == 0 then
    return
  end
  local marks = siblings(shown.workspace, shown.marks[1])
  if #marks == 0 then
    close()
  elseif not vim.deep_equal(marks, shown.marks) then
    fetch(shown.workspace, marks[1], fill, close)
  end
end

---@param buf integer
---@return jarvis.Mark[]? marks that it shows, if it is a side of the diff
function M.marks(buf)
  return shown and (buf == shown.current or buf == shown.proposed) and shown.marks or nil
end

return M
