-- Two prompts from one macro. The model's side is in e2e_plugin_test.go.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local nvim = Editor.start({ "cart.py" })
nvim:press(":lua vim.cmd('Jarvis ask first') vim.cmd('Jarvis ask second')<CR>")
nvim:sees("One.", "Two.")
nvim:quit()

io.stdout:write("PASS\n")
