-- :checkhealth jarvis
local Workspace = require("jarvis.workspace")
local config = require("jarvis.config")

local M = {}

local TIMEOUT_MS = 10000

---@param root string
local function check_workspace(root)
  vim.health.start("Workspace " .. vim.fn.fnamemodify(root, ":~"))
  local ran = vim.system({ config.cmd, "status", "--json", "--workspace", root }):wait(TIMEOUT_MS)
  if ran.code ~= 0 then
    return vim.health.error("The daemon does not answer: " .. vim.trim(ran.stderr), "Run `jarvis doctor` in a shell.")
  end
  local status = vim.json.decode(ran.stdout)
  vim.health.ok(("Daemon %s, with %d files indexed"):format(status.daemon.version, status.index.files))
  if status.provider == "demo" then
    vim.health.warn("No model is connected", "Run `jarvis init` in a shell.")
  else
    vim.health.ok(("Model %s, from %s"):format(status.model, status.provider))
  end
  local confined = status.sandbox == "none" and vim.health.warn or vim.health.ok
  confined(vim.trim(("Sandbox: %s. %s"):format(status.sandbox, status.sandbox_reason)))
  for _, problem in ipairs(status.problems) do
    vim.health.warn(problem)
  end
end

function M.check()
  vim.health.start("Set-up")
  if vim.fn.exists(":Jarvis") ~= 2 then
    return vim.health.error("The plugin is not set up", "Call require('jarvis').setup({}), in Neovim 0.11 or later.")
  elseif vim.fn.executable(config.cmd) == 0 then
    return vim.health.error(("Cannot run `%s`"):format(config.cmd), "Put it on your PATH, or set `cmd` in setup().")
  end
  vim.health.ok("Program: " .. vim.fn.exepath(config.cmd))
  if not next(Workspace.all) then
    vim.health.info("Open a file of a project to check its daemon too.")
  end
  vim.iter(vim.spairs(Workspace.all)):each(check_workspace)
end

return M
