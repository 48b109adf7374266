-- Highlights a model's text as a file type without setting it, since its plugins may fetch images or start servers.

-- Tree-sitter's cost for each change grows with the buffer, and that of a syntax file does not.
local MAX_PARSED_LINES = 500

---Call it again when the text has changed.
---@param buf integer
---@param filetype string
return function(buf, filetype)
  local short = vim.api.nvim_buf_line_count(buf) <= MAX_PARSED_LINES
  if vim.deep_equal(vim.b[buf].jarvis_highlight, { filetype, short }) then
    return
  end
  vim.b[buf].jarvis_highlight = { filetype, short }
  vim.treesitter.stop(buf)
  local language = short and filetype ~= "" and vim.treesitter.language.get_lang(filetype)
  local has_query = language and vim.treesitter.query.get_files(language, "highlights")[1]
  if not (has_query and pcall(vim.treesitter.start, buf, language)) then
    vim.bo[buf].syntax = filetype
  end
end
