local looks = {
  passed = { "✓", "JarvisPassed" },
  failed = { "✗", "JarvisFailed" },
}

---Words a check's status, or a draft's.
---@param status string
---@return string words
---@return string group
return function(status)
  local icon, group = unpack(looks[status] or { "○", "JarvisMuted" })
  return icon .. " " .. status:gsub("_", " "), group
end
