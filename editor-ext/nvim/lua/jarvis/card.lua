-- The approval or question that waits, in a float that takes neither the focus nor a key.
-- An answer names the card on the screen, so it cannot go to one that the user has not seen.
local Workspace = require("jarvis.workspace")
local say = require("jarvis.say")
local window = require("jarvis.window")

local M = {}

local namespace = vim.api.nvim_create_namespace("jarvis.card")

---@class jarvis.Card
---@field workspace jarvis.Workspace
---@field kind "approval"|"question"
---@field about { conversation: string, id: string }
---@field title string
---@field body string
---@field syntax string
---@field notes string

local shown ---@type jarvis.Card?

---@param approval jarvis.Approval
local function approval_card(approval)
  local notes = { ":Jarvis approve", ":Jarvis deny [reason]" }
  if approval.grants and approval.grants[1] then
    table.insert(notes, 2, ":Jarvis approve conversation|workspace, to keep allowing")
    table.insert(notes, 3, "  " .. table.concat(approval.grants, "\n  "))
  end
  return {
    kind = "approval",
    title = "Approve " .. approval.name .. "?",
    body = approval.preview,
    syntax = ({ command = "sh", diff = "diff" })[approval.form] or "text",
    notes = (approval.reason and "Why it asks: " .. approval.reason .. "\n\n" or "") .. table.concat(notes, "\n"),
  }
end

---@param question jarvis.Question
local function question_card(question)
  local body = question.question
  for i, option in ipairs(question.options) do
    body = ("%s\n  %d. %s"):format(body, i, option)
  end
  return {
    kind = "question",
    title = "Jarvis asks",
    body = body,
    syntax = "",
    notes = ":Jarvis answer {number or text}",
  }
end

---@param workspace jarvis.Workspace
---@param conversation jarvis.Conversation
---@return jarvis.Card?
local function card_of(workspace, conversation)
  local approval, question = conversation.approval, conversation.question
  local card = approval and approval_card(approval) or question and question_card(question)
  local about = card and { conversation = conversation.id, id = assert(approval or question).id }
  return card and vim.tbl_extend("error", card, { workspace = workspace, about = about })
end

---@return jarvis.Card? card the one that is shown while it waits, or else the first
local function waiting()
  local first
  for _, workspace in pairs(Workspace.all) do
    for _, conversation in ipairs(workspace.overview.conversations) do
      local card = card_of(workspace, conversation)
      if card and shown and workspace == shown.workspace and vim.deep_equal(card.about, shown.about) then
        return shown
      end
      first = first or card
    end
  end
  return first
end

---@param buf integer
---@param card jarvis.Card
local function show(buf, card)
  local body = window.lines(card.body)
  window.write(buf, body)
  window.write(buf, window.lines("\n" .. card.notes), #body)
  vim.bo[buf].syntax, vim.b[buf].jarvis_root = card.syntax, card.workspace.root
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  vim.api.nvim_buf_set_extmark(
    buf,
    namespace,
    #body,
    0,
    { end_row = vim.api.nvim_buf_line_count(buf), hl_group = "JarvisMuted" }
  )
  window.float(buf, card.title, "top")
end

---@param again? boolean even if the same card waits, since the screen has changed
function M.draw(again)
  local card = waiting()
  if card and (again or card ~= shown) then
    show(window.buffer("card"), card)
  elseif shown and not card then
    window.hide(window.buffer("card"))
  end
  shown = card
end

---@return jarvis.Card?
function M.shown()
  return shown
end

---@param call jarvis.Call
---@param kind "approval"|"question"
---@param method string
---@param params table
local function reply(call, kind, method, params)
  if not shown or shown.kind ~= kind then
    say("no " .. kind .. " is waiting")
  elseif shown ~= call.seen.card or not window.showing(window.buffer("card")) then
    M.draw(true)
    say("this is what waits; answer again")
  else
    shown.workspace:request(method, vim.tbl_extend("error", params, shown.about))
  end
end

---@param call jarvis.Call
function M.approve(call)
  reply(call, "approval", "jarvis/approval/decide", { approve = true, scope = call.text })
end

---@param call jarvis.Call
function M.deny(call)
  reply(call, "approval", "jarvis/approval/decide", { approve = false, reason = call.text })
end

---@param call jarvis.Call
function M.answer(call)
  reply(call, "question", "jarvis/question/answer", { content = call.text })
end

return M
