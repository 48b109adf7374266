-- A workspace's connection to its daemon, and what the daemon last said. No request ever blocks.
local config = require("jarvis.config")
local say = require("jarvis.say")
local transport = require("jarvis.transport")

---@class jarvis.Workspace
---@field root string
---@field overview jarvis.Overview
---@field overrides table<string, string> for the turns to come
---@field conversation? string|false the one that prompts continue; false for a new one
---@field client? vim.lsp.Client
---@field failed? boolean only a command tries again
---@field private waiting? fun()[] until the first overview
local Workspace = {}
Workspace.__index = Workspace

---@type table<string, jarvis.Workspace> by root
Workspace.all = {}

---What to do with the daemon's messages, by method.
---@type table<string, fun(workspace: jarvis.Workspace, params: any): any>
Workspace.handlers = {}

---@param buf integer
---@return string? path of an ordinary file
local function file_of(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  return vim.bo[buf].buftype == "" and vim.startswith(name, "/") and not name:find("/.git/", 1, true) and name or nil
end

---Opening one file must not index a whole home folder, so not every path has a root.
---@param path string
---@return string?
local function root_of(path)
  local known = vim.iter(vim.tbl_keys(Workspace.all)):find(function(root)
    return vim.fs.relpath(root, path) ~= nil
  end)
  return vim.iter({ vim.fs.root(path, ".git") or false, known or false, vim.fn.getcwd() }):find(function(root)
    return root and root ~= "/" and root ~= vim.uv.os_homedir() and vim.fs.relpath(root, path) ~= nil
  end)
end

---@param root string
---@return jarvis.Workspace
local function at(root)
  Workspace.all[root] = Workspace.all[root]
    or setmetatable({ root = root, overview = { conversations = {}, marks = {} }, overrides = {} }, Workspace)
  return Workspace.all[root]
end

---Returns the workspace that a command in this buffer is meant for.
---@return jarvis.Workspace
function Workspace.current()
  local file, cwd = file_of(0), vim.fn.getcwd()
  return at(vim.b.jarvis_root or root_of(file or cwd) or file and vim.fs.dirname(file) or cwd)
end

---@param buf integer
---@return jarvis.Workspace? workspace the one that it is attached to
function Workspace.of(buf)
  local client = vim.lsp.get_clients({ bufnr = buf, name = "jarvis" })[1]
  return client and Workspace.all[client.root_dir]
end

---Shows a buffer to its workspace's daemon, if it is a file in one.
---@param buf integer
function Workspace.attach(buf)
  local file = vim.api.nvim_buf_is_loaded(buf) and file_of(buf)
  local root = file and root_of(file)
  local self = root and at(root)
  if self and self.client then
    vim.lsp.buf_attach_client(buf, self.client.id)
  elseif self and not self.failed then
    self:connect()
  end
end

---A daemon takes a buffer for clean until it sees typing, and a new one has seen none.
---@param buf integer
function Workspace.declare_dirty(buf)
  local self = Workspace.of(buf)
  if self and self.client and vim.bo[buf].modified then
    ---@diagnostic disable-next-line: param-type-mismatch (Neovim lists only the standard methods)
    self.client:notify("jarvis/buffer/dirty", { uri = vim.uri_from_bufnr(buf) })
  end
end

---@private
---@param overview jarvis.Overview
function Workspace:update(overview)
  self.overview = overview
  if self.conversation == nil and overview.conversations[1] then
    self.conversation = overview.conversations[1].id
  end
  Workspace.handlers["jarvis/overview/changed"](self, overview)
  local waiting = self.waiting or {}
  self.waiting = nil
  for _, work in ipairs(waiting) do
    work()
  end
end

---@private
---@param problem? string
function Workspace:disconnect(problem)
  self.client, self.waiting, self.failed = nil, nil, true
  self:update({ conversations = {}, marks = {} })
  if problem and vim.v.exiting == vim.NIL then
    say(problem, vim.log.levels.WARN)
  end
end

---@return table<string, string>? overrides nil if there are none, since an empty table is sent as a list
function Workspace:picked()
  return next(self.overrides) and self.overrides or nil
end

---Gives the turns that code actions begin the picked model and mode too.
---@private
---@return table<string, fun(command: lsp.Command)>
function Workspace:commands()
  local commands = {}
  for _, name in ipairs({ "ask", "fix", "explain", "test", "document", "updateCallers" }) do
    commands["jarvis." .. name] = function(command)
      local argument = vim.tbl_extend("force", (command.arguments or {})[1] or {}, { overrides = self:picked() })
      self:request("workspace/executeCommand", { command = command.command, arguments = { argument } })
    end
  end
  return commands
end

---@private
function Workspace:connect()
  if vim.fn.executable(config.cmd) == 0 then
    return self:disconnect(("cannot run `%s`.\nPut it on your PATH, or set `cmd` in setup()."):format(config.cmd))
  end
  local handlers = {}
  for method, handle in pairs(Workspace.handlers) do
    handle = method == "jarvis/overview/changed" and self.update or handle
    handlers[method] = function(_, params)
      return handle(self, params)
    end
  end
  local id = vim.lsp.start({
    name = "jarvis",
    root_dir = self.root,
    init_options = { draws = true },
    handlers = handlers,
    commands = self:commands(),
    cmd = transport(self.root, function(problem)
      self:disconnect(problem)
    end),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  self.client, self.waiting = id and vim.lsp.get_client_by_id(id), {}
  self.failed = not self.client
  vim.iter(vim.api.nvim_list_bufs()):each(Workspace.attach)
end

---Does some work once the daemon is there, connecting if need be. If that fails, the user is told instead.
---@param work fun()
function Workspace:ready(work)
  if not self.client then
    self:connect()
  end
  if self.waiting then
    table.insert(self.waiting, work)
  elseif self.client then
    work()
  end
end

---@param method string
---@param params table
---@param done? fun(result: any)
---@param refused? fun(message: string) by default, the user is told
function Workspace:request(method, params, done, refused)
  self:ready(function()
    ---@diagnostic disable-next-line: param-type-mismatch (Neovim lists only the standard methods)
    self.client:request(method, next(params) and params or vim.empty_dict(), function(err, result)
      if err then
        (refused or say)(err.message, vim.log.levels.WARN)
      elseif done then
        done(result)
      end
    end)
  end)
end

---@param id? string|false
---@return jarvis.Conversation? conversation if it runs, or waits for the user
function Workspace:find(id)
  return vim.iter(self.overview.conversations):find(function(conversation)
    return conversation.id == id
  end)
end

return Workspace
