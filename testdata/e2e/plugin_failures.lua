-- Each failure gives one message with its remedy, and never a hit-enter prompt.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local function says_only(nvim, ...)
  nvim:sees(...)
  local said = nvim:eval("vim.fn.execute('messages') .. vim.fn.join(vim.fn.getbufline('jarvis://message', 1, '$'))")
  assert(select(2, said:gsub(vim.pesc((...)), "")) == 1 and not said:find("[Cc]lient"), said)
end

local nvim = Editor.start({ "-o", "cart.py", "prices.py" }, { PATH = "/nonexistent" })
says_only(nvim, "cannot run `jarvis`", "Put it on your PATH")
nvim:quit()

nvim = Editor.start({ "cart.py" }, { JARVIS_CONFIG = "missing.toml" })
nvim:sees("missing.toml")
nvim:quit()

nvim = Editor.start(
  { "cart.py" },
  { JARVIS_PROVIDER = "", JARVIS_MODEL = "", OPENAI_API_KEY = "", OPENAI_BASE_URL = "" }
)
nvim:press(":Jarvis chat<CR>")
nvim:sees("no model is connected", "jarvis init")
nvim:quit()

nvim = Editor.start({ "cart.py" })
nvim:press(":Jarvis status<CR>")
nvim:sees("files indexed")
nvim:press("ggO# still")
nvim:sees("# still")
assert(vim.uv.kill(vim.json.decode(Editor.jarvis("status", "--json")).daemon.pid, "sigkill"))
says_only(nvim, "the daemon stopped, and was restarted")
nvim:press(" typing<Esc>")
nvim:sees("# still typing")
nvim:await("the typing to be searchable", function() -- Neovim holds changes back briefly
  return Editor.jarvis("grep", "still typing"):find("cart.py:1") ~= nil
end)
nvim:press(":lua vim.lsp.get_clients()[1].rpc.terminate()<CR>")
nvim:sees("Jarvis: offline")
nvim:press(":Jarvis status<CR>")
nvim:sees("files indexed")
assert(vim.deep_equal(vim.json.decode(Editor.jarvis("status", "--json")).editors, { "Neovim" }))
assert(vim.deep_equal(vim.json.decode(Editor.jarvis("status", "--json")).unsaved, { "cart.py" }))
nvim:has("#vim.lsp.get_clients({ bufnr = 0 })", 1)
nvim:quit()

io.stdout:write("PASS\n")
