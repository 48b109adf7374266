-- A second Neovim, in a terminal of this one. Stories press its keys and read its screen.
local Editor = {}
Editor.__index = Editor

vim.o.columns, vim.o.lines = 170, 50

function Editor.start(arguments, env)
  vim.cmd.tabnew()
  local self = setmetatable({ terminal = vim.api.nvim_get_current_buf() }, Editor)
  local socket = vim.fn.tempname()
  self.job = vim.fn.jobstart({ vim.v.progpath, "--listen", socket, unpack(arguments) }, { term = true, env = env })
  self:await("Neovim to start", function()
    return self:screen():find("READY", 1, true)
  end)
  self.channel = vim.fn.sockconnect("pipe", socket, { rpc = true })
  return self
end

function Editor:screen()
  return table.concat(vim.api.nvim_buf_get_lines(self.terminal, 0, -1, true), "\n")
end

function Editor:await(what, test)
  local met = vim.wait(20000, function()
    return self:screen():find("Press ENTER") or test()
  end, 20)
  if not met or self:screen():find("Press ENTER") then
    error(("waiting for %s, the screen is:\n%s"):format(what, self:screen()), 3)
  end
end

function Editor:press(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

function Editor:eval(code)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", "return " .. code, {})
end

function Editor:sees(...)
  for _, text in ipairs({ ... }) do
    self:await(text, function()
      return self:screen():find(text, 1, true)
    end)
  end
end

function Editor:loses(text)
  self:await("the end of " .. text, function()
    return not self:screen():find(text, 1, true)
  end)
end

function Editor:has(code, want)
  self:await(code .. " to be " .. vim.inspect(want), function()
    return not vim.rpcrequest(self.channel, "nvim_get_mode").blocking and vim.deep_equal(self:eval(code), want)
  end)
end

function Editor:quit()
  local messages = self:eval("vim.fn.execute('messages')")
  assert(not messages:find("E%d+:") and not messages:find("traceback"), messages)
  vim.rpcnotify(self.channel, "nvim_command", "qall!")
  assert(vim.fn.jobwait({ self.job }, 30000)[1] == 0, "Neovim did not exit")
end

-- Runs jarvis as the user would in another terminal.
function Editor.jarvis(...)
  local ran = vim.system({ "jarvis", ... }):wait()
  assert(ran.code == 0, ran.stderr)
  return ran.stdout
end

return Editor
