-- Another agent works, over MCP, on what is only in this Neovim's buffer. The argument is the protocol's version.

local editor = dofile(vim.fs.dirname(arg[0]) .. "/stock_editor.lua")
local await, check, lines, await_marks, pick = editor.await, editor.check, editor.lines, editor.await_marks, editor.pick

local function agent(...)
  local command = { "node", vim.fs.dirname(arg[0]) .. "/peers/mcp-client.mjs", arg[1], vim.json.encode({ ... }) }
  local ended
  vim.system(command, { text = true }, function(result)
    ended = result
  end)
  await("the MCP client", function()
    return ended ~= nil
  end)
  assert(ended.code == 0, ended.stderr)
  return vim.json.decode(ended.stdout)
end

vim.cmd.edit("cart.py")
await("the client", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
local saved = vim.fn.readfile("cart.py")
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "def discount(price):", "    return price" })
local typed = lines()
vim.lsp.get_clients({ bufnr = 0 })[1]:request_sync("jarvis/index/status", vim.empty_dict(), 30000) -- sends the typing

local said = agent(
  { name = "code.symbol", arguments = { name = "discount" } },
  { name = "fs.edit", arguments = { path = "cart.py", old_string = "return price", new_string = "return price / 2" } },
  { name = "shell.exec", arguments = { command = "python3 -B -c 'import cart; print(cart.discount(9))'" } }
)
check("the protocol", said.version, arg[1])
assert(said.results[1]:find("def discount(price):", 1, true), said.results[1])
assert(said.results[3]:find("4.5", 1, true), said.results[3])

await_marks(0, { 3 })
check("the buffer before accepting", lines(), typed)
pick(3, "Accept")
await_marks(0, {})
check("the buffer after accepting", lines()[3], "    return price / 2")
check("the file on disk", vim.fn.readfile("cart.py"), saved)
io.stdout:write("DONE\n")
