-- Landings in a Neovim whose user types at the worst moment.

local function check(what, got, want)
  assert(vim.deep_equal(got, want), ("%s: got %s, want %s"):format(what, vim.inspect(got), vim.inspect(want)))
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "|")
end

local function insert(buffer, line, text)
  vim.api.nvim_buf_set_lines(buffer, line, line, true, { text })
end

vim.lsp.config("jarvis", { cmd = { "jarvis", "lsp" }, root_markers = { ".git" }, workspace_required = true })
vim.lsp.enable("jarvis")

local function open(name, content)
  vim.fn.writefile(vim.split(content, "|"), name)
  vim.cmd.edit(name)
  assert(vim.wait(30000, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end))
  return vim.api.nvim_get_current_buf()
end

-- Runs `before` or `after` once, around the edit that Jarvis sends for a buffer.
local apply, races = vim.lsp.handlers["workspace/applyEdit"], {}
vim.lsp.handlers["workspace/applyEdit"] = function(err, params, ...)
  local changes = params.edit.documentChanges
  local buffer = vim.uri_to_bufnr(changes[#changes].textDocument.uri)
  local race = races[buffer] or {}
  races[buffer] = nil
  if race.before then
    race.before()
  end
  local result = apply(err, params, ...)
  if race.after then
    race.after()
  end
  return result
end

local function land(hunk, ...)
  local patch = ""
  for _, name in ipairs({ ... }) do
    patch = patch .. ("--- a/%s\n+++ b/%s\n@@\n%s"):format(name, name, hunk)
  end
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  for _, request in ipairs({
    { "jarvis/document/import", { content = vim.base64.encode(patch) } },
    { "jarvis/draft/accept", vim.empty_dict() },
  }) do
    check(request[1], client:request_sync(request[1], request[2], 30000).err, nil)
  end
end

local two = "-two\n+TWO\n"

local fresh = open("fresh.txt", "one|two|three")
races[fresh] = {
  before = function()
    insert(fresh, 1, "mine")
  end,
}
land(two, "fresh.txt")
check("a buffer that was never changed", text_of(fresh), "one|mine|TWO|three")

open("first.txt", "one|two|three")
local second = open("second.txt", "one|two|three")
insert(second, 3, "four")
races[second] = {
  before = function()
    insert(second, 1, "mine")
  end,
}
land(two, "first.txt", "second.txt")
check("the second of two files", text_of(second), "one|mine|TWO|three|four")

local onward = open("onward.txt", "one|two|three")
races[onward] = {
  after = function()
    vim.api.nvim_buf_set_text(onward, 1, 3, 1, 3, { "!" })
  end,
}
land(two, "onward.txt")
check("typing on the line that just landed", text_of(onward), "one|TWO!|three")

local mixed = open("mixed.txt", "one\r|other|two\r|three")
land(two, "mixed.txt")
check("mixed line endings", text_of(mixed), "one\r|other|TWO\r|three")

local emptied = open("emptied.txt", "two")
land("-two\n", "emptied.txt")
check("an emptied file", text_of(emptied), "")

io.stdout:write("PASS\n")
vim.cmd.qall({ bang = true })
