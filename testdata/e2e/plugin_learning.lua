-- Feedback, recall and the lists, with the plugin. The model's side is in e2e_nvim_test.go.
local Editor = dofile(vim.fs.dirname(arg[0]) .. "/plugin_editor.lua")

local CHAT = "vim.fn.getbufline('jarvis://chat', 1, '$')"
local RATINGS = [[vim.tbl_map(function(line) return line:match("^%S+ %S+") end,
  vim.tbl_filter(function(line) return line:find("[+] good", 1, true) end, ]] .. CHAT .. "))"

---Returns the memories once a model has worded them.
local function memories()
  return vim.json.decode(Editor.jarvis("memory", "--wait", "--json"))
end

local nvim = Editor.start({ "cart.py" })
nvim:press(":Jarvis memory<CR>")
nvim:sees("Nothing has been learnt yet")
nvim:press("q:Jarvis feedback fine<CR>")
nvim:sees("say good or bad first")

-- The command rates the last turn. Wording the memory adds nothing to the chat.
nvim:press(":Jarvis ask Add a CSV export for orders<CR>")
nvim:sees("☆ rate this turn: [+] good  [-] bad")
nvim:press(":Jarvis accept all<CR>")
nvim:sees("± accepted: orders.py")
local length = #nvim:eval(CHAT)
nvim:press(":Jarvis feedback good just %{1+1} <lt>b>so<CR>")
nvim:sees("remembered as experience", "★ good", "│ just %{1+1} <b>so")
local first = memories()[1]
nvim:has("#" .. CHAT, length + 1)

-- A like task recalls it. While that turn waits, the first is rated again, and its wording is not counted here.
nvim:press(":Jarvis ask Add a CSV export for customers<CR>")
nvim:sees("↺ recalled experience " .. first.id, "Which columns?")
nvim:press(":call win_gotoid(bufwinid('jarvis://chat'))<CR>G+")
nvim:sees("only a finished turn")
nvim:press("gg-")
nvim:sees("Why was it bad?")
nvim:press("no header<CR>")
nvim:sees("★ bad", "│ no header", "remembered as lesson")
nvim:has("vim.fn.line('.')", 1)
memories()
nvim:press(":Jarvis answer all<CR>")
nvim:sees("■ completed · 300 tokens in, 30 out")
nvim:has(RATINGS, { "★ bad", "☆ rate" })

-- Escape rates nothing, and the reason may be left out. Under the chat, the keys are for the last turn.
nvim:press("G-")
nvim:sees("Why was it bad?")
nvim:press("<Esc>gg+")
nvim:sees("Why was it good?")
nvim:press("<CR>")
nvim:has(RATINGS, { "★ good", "☆ rate" })
nvim:loses("│ no header")
nvim:press(":Jarvis accept all<CR>")
nvim:sees("± accepted: customers.py")
nvim:press(":Jarvis chat<CR>")
nvim:sees("<CR> sends")
nvim:press("<Esc>+")
nvim:sees("Why was it good?")
nvim:press("<CR>")
nvim:has(RATINGS, { "★ good", "★ good" })
nvim:press("q")

-- Two good tasks have made a skill. A written one is shown too, but cannot be forgotten.
memories()
nvim:press(":Jarvis skills<CR>")
nvim:sees("release: Cut a release", "workspace · .agents/skills/release", "csv-export: ", "current · forged as")
nvim:press("<CR>")
nvim:sees("Tag it first.")
nvim:press("d")
nvim:sees("release was written, not learnt")
nvim:press("G<CR>")
nvim:sees("Use csv.writer.")
nvim:press("d")
nvim:sees("Forget the skill csv-export for good?")
nvim:press("y")
nvim:sees("forgot skill")
nvim:loses("csv-export")

-- A memory says where it is from, and whether its code is still there. Only a yes forgets it.
nvim:press(":Jarvis memory<CR>")
nvim:sees(first.id .. ": Add a CSV export for orders", "from conversation " .. first.source.conversation)
vim.fn.delete("orders.py")
nvim:press("r")
nvim:sees("expired · ")
nvim:press("G<CR>")
nvim:sees("Exports get a module each.")
nvim:press("d")
nvim:sees("Forget the experience “Add a CSV export for orders")
nvim:press("<CR>")
nvim:loses("Forget the")
assert(#memories() == 2, "it was forgotten without a yes")
nvim:press("d")
nvim:sees("Forget the")
nvim:press("y")
nvim:loses("export for orders")
nvim:press("q:Jarvis memory " .. memories()[1].id .. "<CR>")
nvim:sees("Task: Add a CSV export for customers")

-- A turn that goes on after an error has one pair of buttons.
nvim:press(":Jarvis ask Tidy up<CR>")
nvim:has(RATINGS, { "★ good", "★ good", "☆ rate" })
nvim:press(":Jarvis continue<CR>")
nvim:sees("Tidied.")
nvim:has(CHAT .. "[#" .. CHAT .. "]", "☆ rate this turn: [+] good  [-] bad")
nvim:press(":Jarvis feedback bad<CR>")
nvim:has(RATINGS, { "★ good", "★ good", "★ bad" })
nvim:quit()

-- The ratings come back from the log. With learning off, a turn offers none.
nvim = Editor.start({ "cart.py" }, { JARVIS_LEARNING = "off" })
nvim:press(":Jarvis history<CR>")
nvim:sees("Type number")
nvim:press("1<CR>")
nvim:sees("Tidied.")
nvim:press(":Jarvis ask Hello<CR>")
nvim:sees("Hello to you.")
nvim:has("vim.startswith(" .. CHAT .. "[#" .. CHAT .. "], '■ completed')", true)
nvim:has(RATINGS, { "★ good", "★ good", "★ bad" })

-- After a rewind, the keys are for the last turn that is left.
Editor.jarvis("rewind", "3")
nvim:has(RATINGS, { "★ good", "★ good" })
nvim:press(":call win_gotoid(bufwinid('jarvis://chat'))<CR>G-")
nvim:sees("Why was it bad?")
nvim:press("<Esc>:Jarvis memory<CR>")
nvim:sees("Learning is off")
nvim:quit()

-- With no chat on the screen, a message tells of the recall.
nvim = Editor.start({ "cart.py" })
nvim:press(":Jarvis edit Add a CSV export for refunds<CR>")
nvim:sees(":Jarvis chat has the reply")
nvim:has("vim.fn.execute('messages'):match('recalled %d')", "recalled 1")
nvim:quit()

io.stdout:write("PASS\n")
vim.cmd.qall({ bang = true })
