-- The main job with the plugin, as a user sees it. The model's side is in e2e_plugin_test.go.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local LINES = "table.concat(vim.fn.getbufline('cart.py', 1, '$'), '|')"
local MODIFIED = "vim.bo[vim.fn.bufnr('cart.py')].modified"
local SIGNS =
  [[vim.iter(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("jarvis.marks"), 0, -1, { type = "sign" }))
  :map(function(sign) return sign[2] + 1 end):totable()]]

local function disk(name)
  return table.concat(vim.fn.readfile(name), "|")
end

local nvim = Editor.start({ "cart.py" })

-- Another tool's diagnostic is fixed. The approval comes in mid-typing, and takes no key.
nvim:eval([[vim.diagnostic.set(vim.api.nvim_create_namespace("lint"), 0, {
  { lnum = 1, col = 4, message = "prices is never used", source = "lint" },
})]])
nvim:press("2G:Jarvis fix<CR>ggO# The")
nvim:sees("Approve shell.exec?", "echo approved", "Jarvis: needs approval  openai")
nvim:press(" cart<Esc>:Jarvis plan<CR>")
nvim:has("vim.fn.getline(1)", "# The cart")
nvim:has("vim.fn.getbufline('jarvis://plan', 1, '$')", { "- [>] Sum the prices", "- [ ] Count them" })
nvim:press(":Jarvis approve<CR>")
nvim:sees("│ approved")

-- The next one is answered elsewhere, and the question here.
nvim:sees("Approve shell.exec?", "echo second")
Editor.jarvis("deny")
nvim:loses("Approve shell.exec?")
nvim:sees("Which currency?", "2. pounds")
nvim:press(":Jarvis answer 2<CR>")
nvim:sees("The prices add up.", "■ completed", "Jarvis: 5 hunks")
nvim:loses("Jarvis asks")

-- Hunks follow typing above them, and the list follows the hunks.
nvim:sees("    return sum(prices)", "    return len(prices)")
nvim:has(SIGNS, { 3, 7, 11 })
nvim:press(":Jarvis hunks<CR><C-w>pggOimport math<Esc>")
nvim:has(SIGNS, { 4, 8, 12 })
nvim:sees("cart.py|4| Replace 1 line")

-- A dirty buffer is not saved. One hunk is accepted, another rejected, and the landing undone.
local saved, typed = disk("cart.py"), nvim:eval(LINES)
local summed = typed:gsub("return 0", "return sum(prices)")
nvim:press("]j,a")
nvim:sees("accepted 1 hunk")
nvim:has(LINES, summed)
nvim:has(SIGNS, { 8, 12 })
assert(disk("cart.py") == saved, "a dirty buffer was saved")
nvim:press("u")
nvim:has(LINES, typed)
nvim:press("<C-r>]j:Jarvis reject count them by hand<CR>")
nvim:has(SIGNS, { 12 })
nvim:loses("return len(prices)")
nvim:has("#vim.fn.getqflist()", 3)
nvim:press(":Jarvis undo<CR>")
nvim:sees("undid 1 hunk")
nvim:has(LINES, typed)
nvim:press(":write<CR>")
nvim:has(MODIFIED, false)
nvim:quit()

-- The draft and the chat outlive Neovim. Commands work from an empty buffer.
nvim = Editor.start({})
nvim:press(":Jarvis next<CR>")
nvim:sees("    return min(prices)")
nvim:press(":Jarvis chat<CR>")
nvim:sees("The prices add up.")
nvim:press("Explain @pri")
nvim:has("vim.fn.pumvisible()", 1)
nvim:press("<C-n><CR>in two lines<C-s>")
nvim:sees("It is a price list.")
nvim:press("<Esc>q")

-- Typing over a hunk is a conflict. A clean buffer is saved after a landing.
nvim:press("12GA  # mine<Esc>:write<CR>")
nvim:sees("conflict: accept!")
nvim:press(",a")
nvim:sees("you changed these lines too")
nvim:press(":Jarvis accept!<CR>")
nvim:await("the save", function()
  return disk("cart.py"):find("return min(prices)", 1, true)
end)
nvim:has(MODIFIED, false)

-- A new file is reviewed in the diff, where neither its name nor its modeline has any effect.
nvim:press(":Jarvis diff tax<Tab><CR>")
nvim:sees("RATE = 20", "current  tax %{1+1}.py")
nvim:press("<C-w>l:doautocmd BufEnter<CR>")
nvim:has("{ vim.fn.getline(1), vim.bo.shiftwidth == 13 }", { "RATE = 20", false })
nvim:has("{ vim.bo.filetype, vim.bo.syntax }", { "", "python" })
nvim:press(",a")
nvim:has("vim.fn.tabpagenr('$')", 1)
assert(disk("tax %{1+1}.py"):find("RATE = 20"))

-- A clean buffer reloads when another door lands on its file.
nvim:press(":set noautoread<CR>:Jarvis next<CR>")
nvim:sees("TEA = 4", "TEA = 5")
Editor.jarvis("accept")
nvim:has("vim.fn.getline(1, '$')", { "TEA = 5" })
nvim:has("{ vim.bo.modified, vim.o.autoread }", { false, false })

-- A code action's turn is followed. A prompt waits for it, another steers it, and tabs line up.
nvim:press(":Jarvis model picked<CR>")
nvim:sees("the next turns use picked")
nvim:press("O# jarvis: add coffee<Esc>")
nvim:press(":lua vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find('^Run') end })<CR>")
nvim:sees("Which roast?")
nvim:press(":Jarvis ask then milk<CR>")
nvim:sees("queued: then milk")
nvim:press(":Jarvis ask! in pence<CR>")
nvim:sees("2 queued")
nvim:press(":Jarvis answer dark<CR>")
nvim:sees("steered: in pence", "Milk is free.", "COFFEE = 300    # pence")
nvim:press(":only<CR>:Jarvis reject all<CR>")
nvim:loses("COFFEE")

-- An edit opens no window, so its failure is said.
nvim:press(":Jarvis edit add sugar<CR>")
nvim:sees("out of sugar")
nvim:loses("## You")

nvim:press(":help :Jarvis-accept<CR>")
nvim:sees("Land hunks, as one step")
nvim:press(":checkhealth jarvis<CR>")
nvim:sees("OK Daemon")
nvim:quit()

io.stdout:write("PASS\n")
