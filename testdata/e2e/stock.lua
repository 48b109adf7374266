-- The main job in a Neovim that has no plugin. The scripted model holds its
-- edit back until this script has typed on, and says so on standard output.

local editor = dofile(vim.fs.dirname(arg[0]) .. "/stock_editor.lua")
local await, check, lines, await_marks, pick = editor.await, editor.check, editor.lines, editor.await_marks, editor.pick

local progress = {}
vim.api.nvim_create_autocmd("LspProgress", {
  callback = function(event)
    table.insert(progress, event.data.params.value.message or event.data.params.value.kind)
  end,
})

vim.cmd.edit("empty.py")
local empty = vim.api.nvim_get_current_buf()
vim.cmd.edit("cart.py")
await("the client", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
local saved = vim.fn.readfile("cart.py")

vim.cmd.normal("ggOCURRENCY = '€'  # unsaved")
vim.api.nvim_buf_set_lines(0, 2, 2, true, { "    # jarvis: add the prices up" })
pick(3, "Run this instruction")
await("the plan", function()
  return vim.list_contains(progress, "1/2 Sum the prices")
end)
await_marks(0, { 3 })
pick(3, "Approve")
await_marks(0, {})

vim.api.nvim_buf_set_lines(0, 0, 0, true, { "import math" })
local typed = lines()
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
client:request_sync("jarvis/index/status", vim.empty_dict(), 30000) -- sends the typing ahead of it
io.stdout:write("TYPED\n")
io.stdout:flush()

await("the end of the turn, with its usage", function()
  return progress[#progress] == "300 tokens in, 30 out"
end)
await_marks(0, { 1, 4, 9 })
await_marks(vim.fn.bufadd("prices.py"), { 1 })
check("the buffer before accepting", lines(), typed)
check("the closed file before accepting", vim.fn.readfile("prices.py"), { "TEA = 4" })

vim.api.nvim_win_set_cursor(0, { 4, 0 })
local hover = client:request_sync("textDocument/hover", vim.lsp.util.make_position_params(0, client.offset_encoding))
assert(hover.result.contents.value:find("\n+    return sum(prices)\n", 1, true), vim.inspect(hover))

pick(4, "Accept")
await_marks(0, { 1, 8 })
pick(8, "Accept all")
await_marks(0, {})
await_marks(vim.fn.bufadd("prices.py"), {})
check("the empty file", vim.api.nvim_buf_get_lines(empty, 0, -1, true), { "x = 1" })
check("the buffer", lines(), {
  "import cmath",
  "CURRENCY = '€'  # unsaved",
  "def total(prices):",
  "    return sum(prices)",
  "",
  "",
  "def count(prices):",
  "    return len(prices)",
})
check("the disk under the dirty buffer", vim.fn.readfile("cart.py"), saved)
await("the closed file", function()
  return vim.fn.readfile("prices.py")[1] == "TEA = 5"
end)

pick(3, "Explain with Jarvis")
await("the answer", function()
  local answer = vim.fn.bufnr("answer.md")
  return answer > 0 and vim.fn.getbufoneline(answer, 1) == "It adds them up." and vim.fn.bufwinid(answer) > 0
end)
check("the current file", vim.fn.expand("%:t"), "cart.py")

io.stdout:write("PASS\n")
vim.cmd.qall({ bang = true })
