---Puts a user's or a model's text on one line, where it cannot pass for another entry.
---@param text string
---@param limit? integer in characters
---@return string
return function(text, limit)
  local whole = text:gsub("[%s%z]+", " ")
  local start = limit and vim.fn.strcharpart(whole, 0, limit) or whole
  return start .. (start == whole and "" or "…")
end
