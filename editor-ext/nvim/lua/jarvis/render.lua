-- Writes a transcript to a buffer, from its first changed block on.
local window = require("jarvis.window")

local namespace = vim.api.nvim_create_namespace("jarvis.chat")

local DETAIL_LINES = 6

---@param block jarvis.Block
---@return string[]
local function lines_of(block)
  local lines = window.lines(block.text)
  local _, fences = ("\n" .. block.text):gsub("\n```", "")
  if fences % 2 == 1 then -- or the rest of the chat would read as code
    table.insert(lines, "```")
  end
  local detail = vim.trim(((block.detail or ""):gsub("\27%[[%d;?]*%a", "")))
  local output = detail == "" and {} or window.lines(detail)
  for i = math.max(#output - DETAIL_LINES + 1, 1), #output do
    table.insert(lines, "  │ " .. output[i])
  end
  return lines
end

---@param buf integer
---@return integer[] windows whose reader is at the end, and so wants to see what comes
local function followers(buf)
  return vim.tbl_filter(function(win)
    -- A window scrolls to its cursor only when it is redrawn, so w$ alone may be behind.
    local last = vim.api.nvim_buf_line_count(buf)
    return vim.fn.line(".", win) == last or win ~= vim.api.nvim_get_current_win() and vim.fn.line("w$", win) == last
  end, vim.fn.win_findbuf(buf))
end

---Where each block ends, and whether what is drawn there is a step.
---@type { row: integer, step?: boolean }[]
local ends = { [0] = { row = 0 } }

---@param buf integer
---@param transcript jarvis.Transcript
return function(buf, transcript)
  if transcript.changed == math.huge then
    return
  end
  local last = ends[transcript.changed - 1]
  local from, lines, steps = last.row, {}, {}
  for i = transcript.changed, #transcript.blocks do
    local block = transcript.blocks[i]
    block.row = last.row
    if block.text ~= "" then
      if last.row > 0 and not (block.group and last.step) then
        table.insert(lines, "")
      end
      local row = from + #lines
      last = { row = from + #vim.list_extend(lines, lines_of(block)), step = block.group ~= nil }
      table.insert(steps, block.group and { row, last.row, block.group, block.keys })
    end
    ends[i] = last
  end
  transcript.changed = math.huge

  local following = followers(buf)
  vim.api.nvim_buf_clear_namespace(buf, namespace, from, -1)
  window.write(buf, lines, from)
  for _, step in ipairs(steps) do
    local row, end_row, group, keys = unpack(step)
    local text = lines[row - from + 1]
    local muted = { end_row = end_row - 1, end_col = #lines[end_row - from], hl_group = "JarvisMuted", priority = 200 }
    vim.api.nvim_buf_set_extmark(buf, namespace, row, 0, muted)
    vim.api.nvim_buf_set_extmark(buf, namespace, row, 0, { end_col = #text:match("^%S* ?%S*"), hl_group = group })
    for first, after in (keys and text or ""):gmatch("()%[.%]()") do
      vim.api.nvim_buf_set_extmark(buf, namespace, row, first - 1, { end_col = after - 1, hl_group = "JarvisKey" })
    end
  end
  for _, win in ipairs(following) do
    window.to_end(win)
  end
end
