-- Jarvis for Neovim. The daemon decides, and this draws. See :help jarvis.
local Workspace = require("jarvis.workspace")
local card = require("jarvis.card")
local chat = require("jarvis.chat")
local commands = require("jarvis.commands")
local config = require("jarvis.config")
local diagnostics = require("jarvis.diagnostics")
local diff = require("jarvis.diff")
local hunks = require("jarvis.hunks")
local landing = require("jarvis.landing")
local marks = require("jarvis.marks")
local mentions = require("jarvis.mentions")
local say = require("jarvis.say")
local seen = require("jarvis.seen")

local M = {}

M.status = require("jarvis.status").line

local links = {
  JarvisAdded = "DiffAdd",
  JarvisAddedWord = "DiffText",
  JarvisAddedSign = "Added",
  JarvisRemoved = "DiffDelete",
  JarvisRemovedWord = "@markup.strikethrough",
  JarvisRemovedSign = "Removed",
  JarvisConflict = "DiagnosticVirtualTextWarn",
  JarvisConflictSign = "DiagnosticWarn",
  JarvisPassed = "DiagnosticOk",
  JarvisFailed = "DiagnosticError",
  JarvisWaiting = "DiagnosticWarn",
  JarvisMuted = "Comment",
  JarvisTitle = "Title",
  JarvisKey = "Special",
  JarvisCard = "Normal",
  JarvisBorder = "DiagnosticWarn",
}

Workspace.handlers = {
  ["workspace/applyEdit"] = landing.apply,
  ["jarvis/files/landed"] = landing.settle,
  ["jarvis/turn/began"] = chat.began,
  ["jarvis/overview/changed"] = function(workspace)
    marks.draw(Workspace.all)
    hunks.refresh_list()
    diff.refresh()
    card.draw()
    chat.resume(workspace)
    vim.api.nvim_exec_autocmds("User", { pattern = "JarvisChanged", modeline = false })
    vim.cmd.redrawstatus({ bang = true })
  end,
  ["window/showMessage"] = function(_, params)
    say((params.message:gsub("^Jarvis: ", "")))
  end,
}

local function listen()
  local group = vim.api.nvim_create_augroup("jarvis", {})
  ---@param events string[]
  ---@param react fun(buf: integer)
  local function on(events, react)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        react(event.buf)
      end,
    })
  end
  on({ "BufReadPost", "BufNewFile", "BufFilePost", "BufWritePost" }, vim.schedule_wrap(Workspace.attach))
  on({ "DiagnosticChanged" }, diagnostics.report_soon)
  on({ "LspAttach" }, diagnostics.report_all)
  on({ "LspAttach" }, Workspace.declare_dirty)
  on({ "CmdlineEnter" }, seen.freeze)
  on({ "SafeState" }, seen.idle)
  on({ "CmdlineChanged" }, mentions.prepare)
  on({ "WinResized", "BufWinEnter" }, function()
    marks.draw(Workspace.all)
  end)
  on(
    { "TabEnter", "VimResized" },
    vim.schedule_wrap(function()
      card.draw(true)
    end)
  )
end

---@param options? jarvis.Config
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.notify("Jarvis needs Neovim 0.11 or later", vim.log.levels.WARN)
  end
  for name, value in pairs(options or {}) do
    assert(config[name], "jarvis.setup: there is no option " .. name)
    vim.validate(name, value, type(config[name]))
    config[name] = value
  end
  for name, link in pairs(links) do
    vim.api.nvim_set_hl(0, name, { link = link, default = true })
  end
  commands.define()
  listen()
  vim.iter(vim.api.nvim_list_bufs()):each(vim.schedule_wrap(Workspace.attach))
end

return M
