-- Lays a hunk's new text out as virtual lines, which Neovim neither wraps nor aligns to tab stops.

local CHARACTER = "[^\128-\191][\128-\191]*"

---@param runs jarvis.Run[]
---@param group string
---@param width integer
---@param tabstop integer
---@return [string, string|string[]][][]
return function(runs, group, width, tabstop)
  local lines, line, text, column = {}, {}, "", 0
  local function end_chunk(run)
    table.insert(line, { text, run.changed and { group, "JarvisAddedWord" } or group })
    text = ""
  end
  local function end_line(run)
    end_chunk(run)
    table.insert(line, { (" "):rep(vim.o.columns - column), group })
    table.insert(lines, line)
    line, column = {}, 0
  end

  for _, run in ipairs(runs) do
    for character in run.text:gmatch(CHARACTER) do
      if character == "\n" then
        end_line(run)
      else
        local cells = 1
        if character == "\t" then
          cells = tabstop - column % tabstop
          character = (" "):rep(cells)
        elseif character:find("[^ -~]") then
          cells = vim.fn.strdisplaywidth("x" .. character:gsub("%z", "\n")) - 1 -- a combining mark needs a base
        end
        if column + cells > width then
          end_line(run)
        end
        text, column = text .. character, column + cells
      end
    end
    end_chunk(run)
  end
  if column > 0 then
    end_line({})
  end
  return lines
end
