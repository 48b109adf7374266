-- Rates a turn, so that Jarvis learns from it. The chat shows the rating once the daemon has stored it.
local say = require("jarvis.say")

local M = {}

M.ratings = { "good", "bad" }

---@param workspace jarvis.Workspace
---@param params { rating: string, content: string, conversation?: string, turn?: integer }
local function send(workspace, params)
  workspace:request("jarvis/turn/rate", params, function(memory)
    say(("remembered as %s %s"):format(memory.kind, memory.id))
  end)
end

---Rates the conversation's last turn.
---@param call jarvis.Call
function M.give(call)
  local rating, reason = call.text:match("^(%S*)%s*(.*)")
  if not vim.list_contains(M.ratings, rating) then
    return say("say good or bad first, and then why if you like")
  end
  send(call.workspace, { rating = rating, content = reason, conversation = call.workspace.conversation or nil })
end

---Asks why, and then rates that turn, whichever is the last by then.
---@param chat jarvis.Chat
---@param turn? jarvis.Turn
---@param rating string
function M.ask(chat, turn, rating)
  if not (turn and turn.buttons) then
    return say("only a finished turn with learning on can be rated")
  end
  vim.ui.input({ prompt = ("Why was it %s? (optional) "):format(rating) }, function(reason)
    if reason then
      send(chat.workspace, { rating = rating, content = reason, conversation = chat.conversation, turn = turn.seq })
    end
  end)
end

return M
