-- A turn with the plugin and the program that came in the archive. The model's side is in e2e_dist_test.go.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local nvim = Editor.start({ "cart.py" })
nvim:press(":Jarvis ask add the prices up<CR>")
nvim:sees("The prices add up.", "Jarvis: 1 hunk")
nvim:press(":Jarvis accept all<CR>")
nvim:has("vim.fn.getbufoneline('cart.py', 2)", "    return sum(prices)")
nvim:press(":help :Jarvis-accept<CR>")
nvim:sees("Land hunks, as one step")
nvim:quit()

io.stdout:write("PASS\n")
