local window = require("jarvis.window")

local LINGER_MS = 10000
local timers = { message = assert(vim.uv.new_timer()), notice = assert(vim.uv.new_timer()) }

---Tells the user something. What would end in a hit-enter prompt, or disturb typing, floats instead.
---@param message string
---@param level? integer from vim.log.levels
---@param lasting? boolean in a float of its own, which the next message does not replace
return function(message, level, lasting)
  local name = lasting and "notice" or "message"
  local buf, line = window.buffer(name), "Jarvis: " .. message
  local fits = not line:find("%c") and vim.api.nvim_strwidth(line) < vim.v.echospace
  window.hide(buf)
  if fits and not lasting and vim.api.nvim_get_mode().mode == "n" then
    vim.cmd.redraw() -- or it would stack under the last message
    return vim.notify(line, level)
  end
  window.write(buf, window.lines(message))
  window.float(buf, "Jarvis", "bottom")
  timers[name]:start(LINGER_MS, 0, function()
    vim.schedule(function()
      window.hide(buf)
    end)
  end)
end
