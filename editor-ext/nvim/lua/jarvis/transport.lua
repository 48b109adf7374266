-- Runs `jarvis lsp`. Neovim would report a refused initialize as a stack trace, and an exit
-- as a second message with no remedy, so both are kept from it and given to the caller.
local config = require("jarvis.config")

---@param root string
---@param ended fun(problem?: string)
---@return fun(dispatchers: vim.lsp.rpc.Dispatchers): vim.lsp.rpc.PublicClient
return function(root, ended)
  return function(dispatchers)
    local refusal ---@type string?
    local function on_exit(code, signal)
      dispatchers.on_exit(0, 0)
      vim.schedule(function()
        local crashed = code ~= 0 or signal ~= 0
        ended(refusal or crashed and "the connection has ended.\nAny :Jarvis command reconnects." or nil)
      end)
    end
    local watched = vim.tbl_extend("force", dispatchers, { on_exit = on_exit })
    local rpc = vim.lsp.rpc.start({ config.cmd, "lsp" }, watched, { cwd = root })
    local request = rpc.request
    rpc.request = function(method, params, callback, ...)
      return request(method, params, function(err, ...)
        if err and method == "initialize" then
          refusal = err.message:gsub("^Jarvis: ", "")
        else
          callback(err, ...)
        end
      end, ...)
    end
    return rpc
  end
end
