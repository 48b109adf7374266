-- The chat and plan windows. They show one conversation, read from its log.
local Transcript = require("jarvis.transcript")
local card = require("jarvis.card")
local config = require("jarvis.config")
local feedback = require("jarvis.feedback")
local highlight = require("jarvis.highlight")
local render = require("jarvis.render")
local say = require("jarvis.say")
local window = require("jarvis.window")

local M = {}

-- A fast stream is drawn in batches, which leaves Neovim free for typing.
local PAUSE_MS = 25
local PLAN_HEIGHT = 7

-- What a wrapped line hangs under, so that a team's tree keeps its shape.
local HANGING = [[^\s*\(- \[.\]\|[│↺]\) ]]

---@class jarvis.Chat
---@field workspace jarvis.Workspace
---@field conversation? string|false
---@field transcript jarvis.Transcript
---@field since? integer the event after which this editor last began a turn
---@field reader? vim.lsp.Client the connection that its log is being read on

local shown ---@type jarvis.Chat?

---Maps the keys that rate a turn: in the chat the one at the cursor, and elsewhere the last.
---@param buf integer
function M.map_buttons(buf)
  for key, rating in pairs({ ["+"] = "good", ["-"] = "bad" }) do
    vim.keymap.set("n", key, function()
      if shown then
        local row = vim.bo.filetype == "jarvis-chat" and vim.fn.line(".") - 1 or math.huge
        feedback.ask(shown, shown.transcript:turn_at(row), rating)
      end
    end, { buffer = buf, desc = "Rate the turn " .. rating })
  end
end

---@param name "chat"|"plan"
---@return integer buf
local function buffer(name)
  return window.buffer(name, function(buf)
    vim.bo[buf].filetype = "jarvis-" .. name
    vim.bo[buf].formatlistpat = HANGING
    if name == "chat" then
      M.map_buttons(buf)
    end
    if shown then
      shown.transcript.changed = 1
    end
  end)
end

---Makes room for a team's tree as it grows. A height that the user has chosen stays.
---@param win integer
local function fit_plan(win)
  local height = vim.api.nvim_win_get_height(win)
  if vim.w[win].jarvis_height == height then
    local needed = vim.api.nvim_win_text_height(win, {}).all + 1 -- with its title
    vim.api.nvim_win_set_height(win, math.max(height, math.min(needed, math.floor(vim.o.lines * 0.4))))
    vim.w[win].jarvis_height = vim.api.nvim_win_get_height(win)
    if vim.w[win].jarvis_height ~= height then
      card.draw(true)
    end
  end
end

---@param chat jarvis.Chat
local function draw(chat)
  local log, plan = buffer("chat"), buffer("plan")
  vim.b[log].jarvis_root, vim.b[plan].jarvis_root = chat.workspace.root, chat.workspace.root
  render(log, chat.transcript)
  window.write(plan, window.lines(chat.transcript.plan ~= "" and chat.transcript.plan or "There is no plan yet."))
  highlight(log, "markdown")
  highlight(plan, "markdown")
  vim.iter(vim.fn.win_findbuf(plan)):each(fit_plan)
end

---Says what the user's turn recalled and how it ended, if the chat is not there to show it.
---@param chat jarvis.Chat
---@param event jarvis.Event
local function announce(chat, event)
  if event.seq <= (chat.since or math.huge) or window.showing(buffer("chat")) then
    return
  elseif event.type == "error" then
    say(event.message, vim.log.levels.WARN)
  elseif event.type == "recalled" and (event.items or {})[1] and vim.fn.mode() == "n" then
    say(("recalled %d from earlier work; :Jarvis chat says what"):format(#event.items))
  elseif event.type == "done" and vim.fn.mode() == "n" then
    say(event.outcome:gsub("_", " ") .. "; :Jarvis chat has the reply")
  end
end

---@param chat jarvis.Chat
local function read(chat)
  if chat ~= shown or chat.reader ~= chat.workspace.client then
    return
  end
  local params = { conversation = chat.conversation, after = chat.transcript.seq }
  chat.workspace:request("jarvis/events/read", params, function(events)
    if chat ~= shown then
      return
    end
    for _, event in ipairs(events) do
      chat.transcript:take(event)
      announce(chat, event)
    end
    draw(chat)
    vim.defer_fn(function()
      read(chat)
    end, PAUSE_MS)
  end, function(message)
    if chat == shown then -- it was deleted, or cannot be read, so the next prompt begins another
      chat.workspace.conversation = false
      say(message, vim.log.levels.WARN)
    end
  end)
end

---Makes the chat that of a workspace's conversation, and reads on from where it stopped.
---@param workspace jarvis.Workspace
local function follow(workspace)
  if not shown or shown.workspace ~= workspace or shown.conversation ~= workspace.conversation then
    shown = { workspace = workspace, conversation = workspace.conversation, transcript = Transcript.new() }
  end
  draw(shown)
  if shown.conversation and workspace.client and shown.reader ~= workspace.client then
    shown.reader = workspace.client
    read(shown)
  end
end

---Goes on reading after a reconnection.
---@param workspace jarvis.Workspace
function M.resume(workspace)
  if shown and shown.workspace == workspace and shown.reader ~= workspace.client then
    follow(workspace)
  end
end

local warned = false

---Names the model over the chat, and says once if there is none.
---@param workspace jarvis.Workspace
function M.introduce(workspace)
  workspace:request("jarvis/daemon/status", {}, function(status)
    local chosen = vim.tbl_extend("keep", workspace.overrides, status)
    for _, win in ipairs(vim.fn.win_findbuf(buffer("chat"))) do
      local note = ("%s · %s · %s mode"):format(chosen.provider, chosen.model, chosen.approval)
      window.title(win, "Jarvis", note, true)
    end
    if chosen.provider == "demo" and not warned then
      warned = true
      say("no model is connected, so only the demo answers.\nRun `jarvis init` in a shell.", vim.log.levels.WARN)
    end
  end)
end

---Shows the chat, and leaves the focus where it is.
---@param workspace jarvis.Workspace
---@return integer win
function M.open(workspace)
  follow(workspace)
  local width = math.min(config.chat_width, math.floor(vim.o.columns / 2))
  local win = window.split(buffer("chat"), { split = "right", win = -1, width = width })
  window.to_end(win)
  M.introduce(workspace)
  return win
end

---@param workspace jarvis.Workspace
function M.open_plan(workspace)
  follow(workspace)
  local chat = window.showing(buffer("chat"))
  local place = { split = chat and "above" or "below", win = chat or -1, height = PLAN_HEIGHT }
  local win = window.split(buffer("plan"), place)
  window.title(win, "Plan")
  vim.w[win].jarvis_height = vim.api.nvim_win_get_height(win)
  fit_plan(win)
  card.draw(true) -- out of its way
  if chat then
    window.to_end(chat)
  end
end

---Shows a turn that this editor has begun.
---@param workspace jarvis.Workspace
---@param turn { conversation: string, after?: integer }
---@param quiet? boolean without opening a window
function M.began(workspace, turn, quiet)
  workspace.conversation = turn.conversation
  follow(workspace)
  assert(shown).since = turn.after
  if quiet then
    M.introduce(workspace)
  else
    M.open(workspace)
  end
end

return M
