-- Turns a conversation's events into blocks of text. It knows no buffer.
local one_line = require("jarvis.one_line")
local standing = require("jarvis.standing")

---@class jarvis.Block
---@field text string a block with none is not shown
---@field group? string of a step; a block with none is Markdown
---@field detail? string of which the end is shown under a step
---@field keys? boolean its first line names keys, in brackets
---@field index? integer
---@field seq? integer
---@field row? integer where it was last drawn

---A prompt and its work, with any turns that went on with it: the daemon rates them as one.
---@class jarvis.Turn
---@field seq integer of its prompt
---@field first integer its first block
---@field learns? boolean
---@field closed? boolean by rewinding a later one, so that nothing goes on with it
---@field buttons? integer the block that offers to rate it, once it has ended
---@field feedback? jarvis.Event

---@class jarvis.Transcript
---@field blocks jarvis.Block[]
---@field turns jarvis.Turn[]
---@field named table<string, jarvis.Block> those that later events change
---@field changed number the first block that differs from what was drawn
---@field seq integer
---@field plan string
---@field usage { input: integer, output: integer, cost: number } of the turn
local Transcript = {}
Transcript.__index = Transcript

---@return jarvis.Transcript
function Transcript.new()
  local usage = { input = 0, output = 0, cost = 0 }
  local empty = { blocks = {}, turns = {}, named = {}, changed = 1, seq = 0, plan = "", usage = usage }
  return setmetatable(empty, Transcript)
end

---Changes the block of that name, or else adds one.
---@param fields table
---@param name? string
function Transcript:put(fields, name)
  local block = self.named[name] or { index = #self.blocks + 1, seq = self.seq, text = "" }
  block = vim.tbl_extend("force", block, fields)
  self.blocks[block.index], self.changed = block, math.min(self.changed, block.index)
  if name then
    self.named[name] = block
  end
end

---Gives a block its last text, if it exists or has any.
---@param name string
---@param fields table
function Transcript:finish(name, fields)
  if self.named[name] or fields.text ~= "" then
    self:put(fields, name)
  end
  self.named[name] = nil
end

---@param name string
---@param field string
---@return string
function Transcript:so_far(name, field)
  return vim.tbl_get(self.named, name, field) or ""
end

---@param text string
---@param group? string
---@param detail? string
function Transcript:step(text, group, detail)
  self:put({ text = text, group = group or "JarvisMuted", detail = detail })
end

---@param row number
---@return jarvis.Turn? turn the one that is drawn there
function Transcript:turn_at(row)
  return vim.iter(self.turns):rfind(function(turn)
    return self.blocks[turn.first].row <= row
  end)
end

---Changes a turn's buttons where they stand, however much has come since.
---@param t jarvis.Transcript
---@param turn jarvis.Turn
---@param fields table
local function change_buttons(t, turn, fields)
  if turn.buttons then
    t.blocks[turn.buttons] = vim.tbl_extend("force", t.blocks[turn.buttons], fields)
    t.changed = math.min(t.changed, turn.buttons)
  end
end

---@param feedback? jarvis.Event
---@return jarvis.Block
local function buttons(feedback)
  local rating = feedback and feedback.rating
  return {
    text = (rating and "★ " .. rating .. " · change it:" or "☆ rate this turn:") .. " [+] good  [-] bad",
    group = ({ good = "JarvisPassed", bad = "JarvisFailed" })[rating] or "JarvisMuted",
    detail = one_line(feedback and feedback.content or ""),
    keys = true,
  }
end

---@param t jarvis.Transcript
local function offer_rating(t)
  local turn = t.turns[#t.turns]
  if turn and turn.learns then
    t:put(buttons(turn.feedback))
    turn.buttons = #t.blocks
  end
end

-- Far more than the lines of a detail that are shown, so that endless output costs nothing.
local MAX_DETAIL = 4000
local MAX_SUBJECT = 100

local function subject(arguments)
  for _, key in ipairs({ "command", "pattern", "name", "query", "path", "revision", "title", "question" }) do
    if type(arguments) == "table" and type(arguments[key]) == "string" then
      return " " .. one_line(arguments[key], MAX_SUBJECT)
    end
  end
  return ""
end

---@type table<string, fun(t: jarvis.Transcript, e: jarvis.Event)>
local on = {}

function on.user_message(t, e)
  t.named, t.usage = {}, { input = 0, output = 0, cost = 0 }
  local last = t.turns[#t.turns]
  if e.resumes and last and not last.closed then
    change_buttons(t, last, { text = "" }) -- they move to its new end
    last.buttons, last.learns = nil, nil
  else
    table.insert(t.turns, { seq = e.seq, first = #t.blocks + 1 })
  end
  t:put({ text = e.content ~= "" and "## You\n\n" .. e.content or "" })
  t:put({ text = "## Jarvis" })
end

function on.queued(t, e)
  t:step("… queued: " .. e.content)
end

function on.steer(t, e)
  t:step("↪ steered: " .. e.content)
end

function on.recalled(t, e)
  for _, item in ipairs(e.items or {}) do
    local title = one_line(item.title, MAX_SUBJECT) .. (item.doubtful and " (doubtful)" or "")
    t:step(("↺ recalled %s %s: %s"):format(item.kind, item.id, title), item.doubtful and "JarvisWaiting" or nil)
  end
  if e.note then
    t:step("↺ recall: " .. one_line(e.note), "JarvisWaiting")
  end
end

function on.reflection(t)
  if t.turns[1] then
    t.turns[#t.turns].learns = true
  end
end

function on.feedback(t, e)
  local turn = vim.iter(t.turns):rfind(function(each)
    return each.seq <= e.turn
  end)
  if turn then
    turn.feedback = e
    change_buttons(t, turn, buttons(e))
  end
end

function on.reasoning_delta(t, e)
  local detail = (t:so_far("thought", "detail") .. e.content):sub(-MAX_DETAIL)
  t:put({ text = "… thinking", group = "JarvisMuted", detail = detail }, "thought")
end

function on.delta(t, e)
  t:put({ text = t:so_far("reply", "text") .. e.content }, "reply")
end

function on.assistant_message(t, e)
  t:finish("thought", { text = "" })
  t:finish("reply", { text = e.content })
end

function on.retry(t, e)
  t:finish("thought", { text = "" })
  t:finish("reply", { text = "" })
  t:step(("↻ retry %d of %d in %.1f s"):format(e.attempt, e.of, e.wait_ms / 1000), "JarvisWaiting", e.message)
end

function on.tool_start(t, e)
  if e.name ~= "plan.update" then
    t:put({ text = "● " .. e.name .. subject(e.arguments), group = "JarvisWaiting" }, "call " .. e.id)
  end
end

function on.tool_progress(t, e)
  t:put({ detail = (t:so_far("call " .. e.id, "detail") .. e.content):sub(-MAX_DETAIL) }, "call " .. e.id)
end

function on.tool_end(t, e)
  local text = t:so_far("call " .. e.id, "text")
  local telling = e.error or vim.startswith(text, "● shell.") or vim.startswith(text, "● user.")
  t:finish("call " .. e.id, {
    text = text:gsub("^●", e.error and "✗" or "✓"),
    group = e.error and "JarvisFailed" or "JarvisPassed",
    detail = telling and e.content:sub(-MAX_DETAIL) or "",
  })
end

function on.plan_update(t, e)
  local boxes = { completed = "x", in_progress = ">", cancelled = "-", blocked = "!" }
  local lines = vim.tbl_map(function(item)
    local label = one_line((item.agent and item.agent .. ": " or "") .. item.title)
    return ("%s- [%s] %s"):format(("  "):rep(item.depth or 0), boxes[item.status] or " ", label)
  end, e.items or {})
  t.plan = table.concat(lines, "\n")
  t:put({ text = t.plan }, "plan")
end

function on.check_start(t, e)
  t:put({ text = "● verify " .. e.command, group = "JarvisWaiting" }, "check")
end

function on.check_result(t, e)
  t:finish("check", { text = "" })
  for _, check in ipairs(e.checks and e.checks[1] and e.checks or { e }) do
    local words, group = standing(check.status)
    local failures = vim.tbl_map(function(failure)
      return failure.message
    end, check.failures or {})
    t:step(words .. (check.command and ": " .. check.command or ""), group, check.note or table.concat(failures, "\n"))
  end
end

function on.draft_update(t, e)
  if e.cause ~= "proposed" then -- its tool call says that
    t:step(("± %s: %s"):format(e.cause, table.concat(e.paths or {}, ", ")))
  end
end

function on.compaction(t, e)
  t:step(("≡ compacted about %d tokens to %d"):format(e.tokens_before, e.tokens_after), nil, e.note)
end

function on.usage(t, e)
  if e["for"] == "learning" then -- an earlier turn's, though it may come during this one
    return
  end
  local sum = t.usage
  sum.input, sum.output, sum.cost =
    sum.input + e.input_tokens, sum.output + e.output_tokens, sum.cost + (e.cost_usd or 0)
end

function on.rewind(t, e)
  while t.blocks[1] and t.blocks[#t.blocks].seq >= e.to do
    table.remove(t.blocks)
  end
  local closed = false
  while t.turns[1] and t.turns[#t.turns].seq >= e.to do
    table.remove(t.turns)
    closed = true
  end
  local last = t.turns[#t.turns]
  if last then
    last.buttons, last.closed = t.blocks[last.buttons] and last.buttons, last.closed or closed
  end
  t.named, t.plan, t.changed = {}, "", 1
end

function on.done(t, e)
  local cost = t.usage.cost > 0 and (", $%.4f"):format(t.usage.cost) or ""
  local offer = ({ go_on = "goes on", carry_out = "carries out the plan" })[e.offer]
  local text = ("■ %s · %d tokens in, %d out%s"):format(
    e.outcome:gsub("_", " "),
    t.usage.input,
    t.usage.output,
    cost
  )
  t:step(text, nil, offer and ":Jarvis continue " .. offer)
  offer_rating(t)
end

function on.error(t, e)
  t:step("✗ " .. e.message, "JarvisFailed")
  offer_rating(t)
end

---@param event jarvis.Event
function Transcript:take(event)
  self.seq = event.seq
  for field, value in pairs(event) do
    if value == vim.NIL then -- an empty list may come as null
      event[field] = nil
    end
  end
  if on[event.type] then
    on[event.type](self, event)
  end
end

return Transcript
