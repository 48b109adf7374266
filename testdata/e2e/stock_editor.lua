-- A Neovim that has no plugin, and what a user does in it.

-- The whole set-up, as the README gives it.
vim.lsp.config("jarvis", { cmd = { "jarvis", "lsp" }, root_markers = { ".git" }, workspace_required = true })
vim.lsp.enable("jarvis")

local function await(what, test)
  assert(vim.wait(30000, test, 10), "gave up waiting for " .. what)
end

local function check(what, got, want)
  assert(vim.deep_equal(got, want), ("%s: got %s, want %s"):format(what, vim.inspect(got), vim.inspect(want)))
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function marked_lines(buffer)
  local found = vim.tbl_map(function(diagnostic)
    return diagnostic.lnum + 1
  end, vim.diagnostic.get(buffer))
  table.sort(found)
  return found
end

local function await_marks(buffer, want)
  await("marks on lines " .. vim.inspect(want), function()
    return vim.deep_equal(marked_lines(buffer), want)
  end)
end

-- Picks a code action as a user does. At a real prompt, headless Neovim would exit 0.
local function pick(line, title)
  local offered
  vim.ui.select = function(items, _, choose)
    offered = vim.tbl_map(function(item)
      return item.action.title
    end, items)
    choose(items[vim.fn.index(offered, title) + 1])
  end
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.lsp.buf.code_action()
  await("the code actions", function()
    return offered ~= nil
  end)
  assert(vim.list_contains(offered, title), title .. " is not among " .. vim.inspect(offered))
end

return { await = await, check = check, lines = lines, await_marks = await_marks, pick = pick }
