-- Commands on a conversation as a whole: which one it is, how its turns run, and whether they do.
local chat = require("jarvis.chat")
local prompt = require("jarvis.prompt")
local say = require("jarvis.say")

local M = {}

---@param call jarvis.Call
function M.new(call)
  call.workspace.conversation = false
  prompt.ask(call)
end

---@param call jarvis.Call
function M.continue(call)
  prompt.send(call.workspace, { prompt = "", continue = true })
end

---@param call jarvis.Call
function M.cancel(call)
  local current = call.workspace:find(call.workspace.conversation)
  call.workspace:request(
    "jarvis/turn/cancel",
    { conversation = current and current.running and current.id or nil },
    function()
      say("cancelled")
    end
  )
end

---@param title string
---@param items { label: string }[]
---@param chosen fun(item: table)
local function pick(title, items, chosen)
  if #items == 0 then
    return say("found no " .. title:lower())
  end
  local function label(item)
    return item.label
  end
  vim.ui.select(items, { prompt = title, format_item = label }, function(item)
    if item then
      chosen(item)
    end
  end)
end

---@param call jarvis.Call
function M.history(call)
  call.workspace:request("jarvis/conversation/list", { query = call.text, limit = 30 }, function(found)
    local items = vim.tbl_map(function(each)
      return { label = each.prompted:sub(1, 10) .. "  " .. each.title, conversation = each.id }
    end, found)
    pick("Conversation", items, function(item)
      chat.began(call.workspace, item)
    end)
  end)
end

---@param workspace jarvis.Workspace
---@param overrides table<string, string>
local function override(workspace, overrides)
  workspace.overrides = vim.tbl_extend("force", workspace.overrides, overrides)
  chat.introduce(workspace)
  say("the next turns use " .. (overrides.model or overrides.approval .. " mode"))
end

---@param call jarvis.Call
function M.model(call)
  if call.text ~= "" then
    return override(call.workspace, { model = call.text })
  end
  call.workspace:request("jarvis/provider/list", {}, function(providers)
    local items = {}
    for _, provider in ipairs(providers) do
      for _, model in ipairs(provider.ready and provider.models or {}) do
        table.insert(items, { label = provider.name .. "  " .. model, provider = provider.name, model = model })
      end
    end
    pick("Model", items, function(item)
      override(call.workspace, { provider = item.provider, model = item.model })
    end)
  end)
end

M.modes = { "review", "ask", "auto", "deny" }

---@param call jarvis.Call
function M.mode(call)
  if not vim.list_contains(M.modes, call.text) then
    return say("the modes are " .. table.concat(M.modes, ", "))
  end
  override(call.workspace, { approval = call.text })
end

return M
