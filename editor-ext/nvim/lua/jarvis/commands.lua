-- :Jarvis, its completion, and the <Plug> mappings that stand for it.
local Workspace = require("jarvis.workspace")
local card = require("jarvis.card")
local conversation = require("jarvis.conversation")
local diagnostics = require("jarvis.diagnostics")
local feedback = require("jarvis.feedback")
local hunks = require("jarvis.hunks")
local learning = require("jarvis.learning")
local mentions = require("jarvis.mentions")
local prompt = require("jarvis.prompt")
local review = require("jarvis.review")
local say = require("jarvis.say")
local seen = require("jarvis.seen")
local status = require("jarvis.status")

local M = {}

---A command as it was given, since it may run only once the daemon has started.
---@class jarvis.Call
---@field workspace jarvis.Workspace
---@field buf integer
---@field first integer
---@field last integer
---@field ranged boolean
---@field bang boolean
---@field text string
---@field seen jarvis.Seen

---@return string[]
local function pending_paths()
  local paths = {}
  for _, mark in ipairs(Workspace.current().overview.marks) do
    paths[mark.path] = true
  end
  return vim.tbl_keys(paths)
end

local scopes = { "file", "all" }

---@type table<string, { [1]: fun(call: jarvis.Call), words?: string[]|fun(): string[] }>
local commands = {
  ask = { prompt.ask },
  chat = { prompt.ask },
  edit = { prompt.edit },
  fix = { prompt.fix },
  plan = { prompt.plan },
  team = { prompt.team },
  new = { conversation.new },
  continue = { conversation.continue },
  cancel = { conversation.cancel },
  history = { conversation.history },
  model = { conversation.model },
  mode = { conversation.mode, words = conversation.modes },
  approve = { card.approve, words = { "conversation", "workspace" } },
  deny = { card.deny },
  answer = { card.answer },
  next = { hunks.next },
  prev = { hunks.prev },
  hunks = { hunks.open_list },
  diff = { review.diff, words = pending_paths },
  accept = { review.accept, words = scopes },
  reject = { review.reject, words = scopes },
  retry = { review.retry, words = scopes },
  verify = { review.verify, words = scopes },
  undo = { review.undo },
  redo = { review.redo },
  feedback = { feedback.give, words = feedback.ratings },
  memory = { learning.memory },
  skills = { learning.skills },
  status = { status.show },
}

---@param given vim.api.keyset.create_user_command.command_args
local function run(given)
  local name, bang, text = vim.trim(given.args):match("^([^%s!]*)(!?)%s*(.*)")
  local command = commands[name == "" and "chat" or name]
  if not command then
    return say(("there is no `%s`; a prompt follows :Jarvis ask"):format(name), vim.log.levels.WARN)
  end
  local call = {
    workspace = Workspace.current(),
    buf = vim.api.nvim_get_current_buf(),
    first = given.line1,
    last = given.line2,
    ranged = given.range > 0,
    bang = bang == "!",
    text = text,
    seen = seen.now(),
  }
  call.workspace:ready(function()
    diagnostics.flush()
    command[1](call)
  end)
end

---@param lead string
---@param line string
---@param cursor integer
---@return string[]
local function complete(lead, line, cursor)
  if vim.startswith(lead, "@") then
    return mentions.ready
  end
  local name = line:sub(1, cursor):match("J%a*%s+(%a+)!?%s")
  local words = name and (vim.tbl_get(commands, name, "words") or {}) or vim.tbl_keys(commands)
  return vim.fn.sort(vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, type(words) == "function" and words() or words))
end

function M.define()
  vim.api.nvim_create_user_command(
    "Jarvis",
    run,
    { nargs = "*", range = true, complete = complete, desc = "Ask Jarvis, or review its work" }
  )
  local mapped = vim.list_extend(vim.tbl_keys(commands), { "accept file", "accept all", "reject file", "reject all" })
  vim.list_extend(mapped, { "feedback good", "feedback bad" })
  for _, command in ipairs(mapped) do
    local plug, options =
      ("<Plug>(jarvis-%s)"):format((command:gsub(" ", "-"))), { silent = true, desc = "Jarvis " .. command }
    vim.keymap.set("n", plug, "<Cmd>Jarvis " .. command .. "<CR>", options)
    local line = command:find(" ") and ":<C-u>" or ":" -- a scope takes no range
    vim.keymap.set("x", plug, line .. "Jarvis " .. command .. "<CR>", options)
  end
end

return M
