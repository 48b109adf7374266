local window = require("jarvis.window")

local LINGER_MS = 10000
local timer = assert(vim.uv.new_timer())

---Tells the user something. What would end in a hit-enter prompt, or disturb typing, floats instead.
---@param message string
---@param level? integer from vim.log.levels
return function(message, level)
  local buf, line = window.buffer("message"), "Jarvis: " .. message
  window.hide(buf)
  if vim.api.nvim_get_mode().mode == "n" and not line:find("%c") and vim.api.nvim_strwidth(line) < vim.v.echospace then
    vim.cmd.redraw() -- or it would stack under the last message
    return vim.notify(line, level)
  end
  window.write(buf, window.lines(message))
  window.float(buf, "Jarvis", "bottom")
  timer:start(LINGER_MS, 0, function()
    vim.schedule(function()
      window.hide(buf)
    end)
  end)
end
