-- A team's turn with the plugin. The model's side is in e2e_nvim_test.go.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local PLAN = "vim.fn.getbufline('jarvis://plan', 1, '$')"
local function count(text)
  return ("vim.fn.count(vim.fn.join(vim.fn.getbufline('jarvis://chat', 1, '$')), %q)"):format(text)
end

local nvim = Editor.start({ "cart.py" })
nvim:press(":Jarvis mode ask<CR>")
nvim:sees("the next turns use ask mode")

-- A worker's command asks here, and holds the team still.
nvim:press(":Jarvis team add tax<CR>")
nvim:sees("Approve shell.exec?", "echo rates")
nvim:press(":Jarvis team<CR>")
nvim:has(PLAN, {
  "- [>] orchestrator: add tax",
  "  - [>] backend: The rate %{1+1}",
  "    - [>] Look it up",
  "  - [ ] test: Its test, after rate",
})
nvim:sees("Approve shell.exec?", "the backend worker", "- [>] orchestrator", "Look it up")
nvim:has(count("│ rate: shell.exec echo rates"), 1)
nvim:press(":Jarvis approve<CR>")

-- Each result asks to join, with its diff.
nvim:sees("Approve team.join?", "+RATE = 20")
nvim:press(":Jarvis approve<CR>")
nvim:sees("Approve team.join?", "+assert RATE")
nvim:press(":Jarvis approve<CR>")
nvim:sees("Tax is in.", "■ completed", "☆ rate this turn")

-- The tree was changed in place, and its window has grown to hold it.
local plan = table.concat(nvim:eval(PLAN), "\n")
assert(plan:find("^%- %[x%] orchestrator: add tax\n  %- %[x%] backend: .*\n    %- %[x%] inspector: Sent back"), plan)
nvim:has(count("orchestrator: add tax"), 1)
nvim:has("vim.fn.line('w$', vim.fn.bufwinid('jarvis://plan')) == #" .. PLAN, true)
assert(vim.fn.readfile("tax.py")[1] == "RATE = 20", "what was approved did not land")
nvim:quit()

io.stdout:write("PASS\n")
vim.cmd.qall({ bang = true })
