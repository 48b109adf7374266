-- A team, feedback and the memory in a Neovim that has no plugin. The model's side is in e2e_nvim_test.go.

local editor = dofile(vim.fs.dirname(arg[0]) .. "/stock_editor.lua")
local await, check, await_marks, pick = editor.await, editor.check, editor.await_marks, editor.pick

local said = {}
vim.api.nvim_create_autocmd("LspProgress", {
  callback = function(event)
    table.insert(said, event.data.params.value.message)
  end,
})
vim.lsp.handlers["window/showMessage"] = function(_, params)
  table.insert(said, params.message)
end

local function await_said(text)
  await(text, function()
    return table.concat(said, "\n"):find(text, 1, true) ~= nil
  end)
end

vim.cmd.edit("cart.py")
await("the client", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
local client = vim.lsp.get_clients({ name = "jarvis" })[1]

vim.api.nvim_buf_set_lines(0, 0, 0, true, { "# jarvis: add the prices up" })
pick(1, "Give this instruction to a team")
await_said("tokens in")
await_marks(0, { 1, 3 })
pick(3, "Accept all")
await_marks(0, {})
check("the buffer", vim.fn.getline(1, 2), { "def total(prices):", "    return sum(prices)" })

-- As docs/editors.md gives them.
client:exec_cmd({ title = "", command = "jarvis.feedback", arguments = { { rating = "bad", content = "use cents" } } })
await_said("remembered as lesson")
client:exec_cmd({ title = "", command = "jarvis.showMemory" })
await("the memory", function()
  local page = vim.fn.bufnr("memory.md")
  return page > 0 and vim.fn.bufwinid(page) > 0 and vim.fn.join(vim.fn.getbufline(page, 1, "$")):find("use cents")
end)
check("the current file", vim.fn.expand("%:t"), "cart.py")

io.stdout:write("PASS\n")
vim.cmd.qall({ bang = true })
