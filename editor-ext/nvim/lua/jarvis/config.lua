---@class jarvis.Config
---@field cmd? string the jarvis program
---@field chat_width? integer in columns; never more than half of the screen

return { cmd = "jarvis", chat_width = 64 }
