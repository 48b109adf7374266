-- Begins turns: from a command's text, or from the window under the chat, for prompts of many lines.
local Workspace = require("jarvis.workspace")
local chat = require("jarvis.chat")
local diagnostics = require("jarvis.diagnostics")
local mentions = require("jarvis.mentions")
local say = require("jarvis.say")
local window = require("jarvis.window")

local M = {}

---Prompts that wait to learn the conversation that an earlier one is making.
---@type table<vim.lsp.Client, fun()[]>
local behind = {}

---@param workspace jarvis.Workspace
---@param params table of jarvis/turn/start
---@param quiet? boolean without opening the chat
---@param refused? fun(message: string)
function M.send(workspace, params, quiet, refused)
  workspace:ready(function()
    local client = assert(workspace.client, "a ready workspace has a client")
    if behind[client] then
      return table.insert(behind[client], function()
        M.send(workspace, params, quiet, refused)
      end)
    end
    local waiting = {} ---@type fun()[]
    local function release()
      behind[client] = nil
      for _, send in ipairs(waiting) do
        send()
      end
    end
    params.conversation, params.attended = workspace.conversation or nil, true
    params.queue, params.overrides = params.prompt ~= "", workspace:picked()
    behind[client] = not params.conversation and waiting or nil
    workspace:request("jarvis/turn/start", params, function(turn)
      chat.began(workspace, turn, quiet)
      release()
    end, function(message)
      local tell = refused or say
      tell(message, vim.log.levels.WARN)
      release()
    end)
  end)
end

---@param call jarvis.Call
---@return jarvis.Focus?
local function focus_of(call)
  if Workspace.of(call.buf) == call.workspace then
    return { path = vim.uri_from_bufnr(call.buf), first_line = call.first, last_line = call.last }
  end
end

local selection ---@type jarvis.Focus? what the prompt being written is about

---@param buf integer
local function draw_title(buf)
  local about = selection and ("Lines %d-%d"):format(selection.first_line, selection.last_line)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    window.title(win, about or "Prompt", "<CR> sends · g<CR> steers · @ mentions")
  end
end

---@param buf integer
---@param steer boolean
local function submit(buf, steer)
  local lines, workspace = vim.api.nvim_buf_get_lines(buf, 0, -1, true), Workspace.current()
  local text = vim.trim(table.concat(lines, "\n"))
  if text == "" then
    return
  end
  workspace:ready(function()
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, {})
    M.send(workspace, { prompt = text, steer = steer, focus = selection }, false, function(message)
      vim.api.nvim_buf_set_lines(buf, 0, 0, true, lines) -- so that nothing has to be typed twice
      say(message, vim.log.levels.WARN)
    end)
    selection = nil
    draw_title(buf)
  end)
end

---@param buf integer
local function prepare(buf)
  local options = vim.bo[buf]
  options.modifiable, options.undolevels, options.completeopt = true, vim.go.undolevels, "menuone,noselect"
  local function map(mode, keys, steer)
    vim.keymap.set(mode, keys, function()
      submit(buf, steer)
    end, { buffer = buf, desc = steer and "Steer the running turn" or "Send the prompt" })
  end
  map("n", "<CR>", false)
  map("i", "<C-s>", false)
  map("n", "g<CR>", true)
  vim.keymap.set("n", "q", function()
    window.hide(buf)
    window.hide(window.buffer("chat"))
  end, { buffer = buf, desc = "Close the chat" })
  chat.map_buttons(buf)
  vim.api.nvim_create_autocmd({ "TextChangedI", "TextChangedP" }, { buffer = buf, callback = mentions.offer })
  options.filetype = "jarvis-prompt"
end

---Opens the chat, with the cursor in the prompt window.
---@param call jarvis.Call
local function compose(call)
  local buf = window.buffer("prompt", prepare)
  selection, vim.b[buf].jarvis_root = call.ranged and focus_of(call) or nil, call.workspace.root
  vim.api.nvim_set_current_win(window.split(buf, { split = "below", win = chat.open(call.workspace), height = 5 }))
  draw_title(buf)
  vim.cmd.startinsert({ bang = true })
end

---@param call jarvis.Call
function M.ask(call)
  if call.text == "" then
    return compose(call)
  end
  M.send(call.workspace, { prompt = call.text, focus = focus_of(call), steer = call.bang })
end

---@param kind "plan"|"team"
---@return fun(call: jarvis.Call) command that begins such a turn, or with no prompt shows the plan
local function planned(kind)
  return function(call)
    if call.text == "" then
      return chat.open_plan(call.workspace)
    end
    M.send(call.workspace, { prompt = call.text, focus = focus_of(call), [kind] = true })
  end
end

M.plan, M.team = planned("plan"), planned("team")

---Like ask, but it opens no window: the result shows as hunks.
---@param call jarvis.Call
function M.edit(call)
  local focus = focus_of(call)
  local function send(text)
    if text and text ~= "" then
      M.send(call.workspace, { prompt = text, focus = focus }, true)
      say("working…")
    end
  end
  if not focus then
    say("edit needs a file of the workspace")
  elseif call.text == "" then
    vim.ui.input({ prompt = "Edit: " }, send)
  else
    send(call.text)
  end
end

---@param call jarvis.Call
function M.fix(call)
  local found = diagnostics.between(call.buf, call.first, call.last)
  if #found == 0 then
    return say("no diagnostic here; :Jarvis edit takes an instruction")
  end
  local argument = {
    uri = vim.uri_from_bufnr(call.buf),
    range = diagnostics.range(call.first, call.last),
    diagnostics = found,
    overrides = call.workspace:picked(),
  }
  call.workspace:request("workspace/executeCommand", { command = "jarvis.fix", arguments = { argument } })
end

return M
