-- A decision takes only what the user saw and meant, and a landing leaves buffers as the user would.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local OVERVIEW = "vim.inspect(require('jarvis.workspace').current().overview)"
local ADDITIONS =
  [[vim.iter(vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("jarvis.additions"), 0, -1, {}))
  :map(function(mark) return mark[2] + 1 end):totable()]]

local function disk(name)
  return table.concat(vim.fn.readfile(name, "b"), "\n")
end

vim.fn.writefile(vim.list_extend(vim.fn.readfile("cart.py"), { "", "", "# no final newline" }), "cart.py", "b")
local nvim = Editor.start({ "-o", "cart.py", "prices.py" })

---@param text string that the plugin has from the daemon, whether or not it is on the screen
local function hears(text)
  nvim:has(("%s:find(%q, 1, true) ~= nil"):format(OVERVIEW, text), true)
end

-- What comes while a command is typed is not decided by it.
nvim:press(":Jarvis edit go<CR>")
nvim:sees("echo first")
nvim:press(":Jarvis approve")
nvim:has("vim.fn.getcmdline()", "Jarvis approve")
Editor.jarvis("deny")
hears("echo second")
nvim:press("<CR>")
nvim:sees("answer again", "echo second")
nvim:press(":Jarvis deny<CR>")
nvim:sees("Go on?", "return 'seen'")
nvim:press("2G:Jarvis accept")
nvim:has("vim.fn.getcmdline()", "Jarvis accept")
Editor.jarvis("answer", "yes")
hears("later")
-- The turn must be over, or its last message would replace those below.
nvim:has("vim.fn.match(vim.fn.getbufline('jarvis://chat', 1, '$'), '■ completed') >= 0", true)
nvim:press("<CR>")
nvim:sees("has just changed", "return 'later'")

-- New text stays under its hunk as lines come and go.
nvim:press("ggO# top<Esc>")
nvim:has(ADDITIONS, { 3, 7, 11 })
nvim:press("dd")
nvim:has(ADDITIONS, { 2, 6, 10 })

-- A reason may begin with a scope's word.
nvim:press("6G:Jarvis reject all caps is wrong here<CR>")
nvim:sees("rejected 1 hunk")
nvim:has(ADDITIONS, { 2, 10 })
nvim:press(":2Jarvis accept all<CR>")
nvim:sees("give a range")

-- A conflict remains. What a formatter does is undone with the landing, and no final newline is added.
nvim:press("10GA  # mine<Esc>:setlocal nofixeol | silent write | setlocal fixeol<CR>")
nvim:sees("conflict: accept!")
local before = nvim:eval("vim.fn.getline(1, '$')")
nvim:press(":autocmd BufWritePre * ++once call setline(3, '# formatted')<CR>:Jarvis accept all<CR>")
nvim:sees("accepted 1 hunk; 1 remains")
nvim:await("the save", function()
  return disk("cart.py"):find("'later'\n# formatted")
end)
assert(vim.endswith(disk("cart.py"), "# no final newline"), "a final newline was added")
nvim:press("u")
nvim:has("{ vim.fn.getline(1, '$'), vim.bo.fixendofline }", { before, true })
nvim:press("<C-r>gg:Jarvis reject file: not the least<CR>")
nvim:loses("return 'least'")

-- A buffer follows its file's rename, and goes with its deletion. The windows stay.
nvim:press("5G:Jarvis edit move<CR>")
nvim:sees("Rename this file to basket.py", "Delete prices.py")
nvim:press(":Jarvis accept all<CR>")
nvim:sees("cart.py is now basket.py", "prices.py is gone")
nvim:has("{ vim.fn.expand('%:t'), vim.fn.line('.'), vim.fn.bufname(vim.fn.winbufnr(2)) }", { "basket.py", 5, "" })
nvim:has("{ vim.fn.bufexists('cart.py'), vim.fn.bufexists('prices.py'), vim.fn.winlayout()[1] }", { 0, 0, "col" })

-- So does one that Neovim counts as modified, although its text is the disk's.
nvim:press("Ax<BS><Esc>:Jarvis undo<CR>")
nvim:sees("basket.py is now cart.py, with your unsaved changes")
nvim:has("{ vim.fn.expand('%:t'), vim.bo.modified, vim.fn.bufexists('basket.py') }", { "cart.py", true, 0 })
nvim:press(":edit!<CR>")

-- A long chat is highlighted without Tree-sitter.
nvim:press(":Jarvis ask at length<CR>")
nvim:sees("The end.")
nvim:has("vim.fn.getbufvar('jarvis://chat', '&syntax')", "markdown")
nvim:has("vim.treesitter.highlighter.active[vim.fn.bufnr('jarvis://chat')] == nil", true)
nvim:quit()

io.stdout:write("PASS\n")
