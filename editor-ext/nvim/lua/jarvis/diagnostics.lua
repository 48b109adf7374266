-- Passes on what the user's other tools report, which LSP shows to no server but their own.
local Workspace = require("jarvis.workspace")

local M = {}

local PAUSE_MS = 300
local due = {} ---@type table<integer, true>

---@param buf integer
function M.report(buf)
  due[buf] = nil
  if not vim.api.nvim_buf_is_valid(buf) then
    return
  end
  local found = vim.tbl_map(function(d)
    return { line = d.lnum + 1, severity = d.severity, message = d.message, source = d.source }
  end, vim.diagnostic.get(buf))
  for root, workspace in pairs(Workspace.all) do
    if workspace.client and workspace.client.initialized and vim.fs.relpath(root, vim.api.nvim_buf_get_name(buf)) then
      ---@diagnostic disable-next-line: param-type-mismatch (Neovim lists only the standard methods)
      workspace.client:notify("jarvis/diagnostics/report", { uri = vim.uri_from_bufnr(buf), diagnostics = found })
    end
  end
end

---Reports a burst of changes once. Steady changes do not put it off.
---@param buf integer
function M.report_soon(buf)
  if not due[buf] then
    due[buf] = true
    vim.defer_fn(function()
      M.report(buf)
    end, PAUSE_MS)
  end
end

---Reports all that is due, so that a turn begins with what the user sees.
function M.flush()
  vim.iter(vim.tbl_keys(due)):each(M.report)
end

---Reports what was found before a daemon was there to hear of it.
function M.report_all()
  for _, d in ipairs(vim.diagnostic.get()) do
    M.report_soon(d.bufnr)
  end
end

---@param first integer
---@param last integer
---@return lsp.Range range of those whole lines
function M.range(first, last)
  return { start = { line = first - 1, character = 0 }, ["end"] = { line = last, character = 0 } }
end

---@param buf integer
---@param first integer
---@param last integer
---@return lsp.Diagnostic[] diagnostics from any source, that touch those lines
function M.between(buf, first, last)
  local found = {}
  for _, d in ipairs(vim.diagnostic.get(buf)) do
    if d.lnum < last and first <= d.end_lnum + 1 then
      table.insert(found, { range = M.range(d.lnum + 1, d.end_lnum + 1), message = d.message, source = d.source })
    end
  end
  return found
end

return M
