-- Completes @ mentions from the index. It asks as the user types, so that no key waits for the answer.
local Workspace = require("jarvis.workspace")

local M = {}

---@param before string the text before the cursor
---@param done fun(mentions: { text: string, kind: string }[], word: string)
local function look_up(before, done)
  local word = (" " .. before):match("%s(@%S*)$")
  local workspace = word and Workspace.current()
  if workspace and workspace.client then
    workspace:request("jarvis/index/complete", { query = word:sub(2) }, function(mentions)
      done(mentions, word)
    end, function() end) -- a refusal is no reason to interrupt typing
  end
end

local function typed()
  return vim.api.nvim_get_current_line():sub(1, vim.fn.col(".") - 1)
end

---Opens the completion menu, if a mention is being typed in the buffer.
function M.offer()
  if vim.fn.complete_info({ "selected" }).selected >= 0 or next(vim.v.completed_item or {}) then
    return
  end
  local before = typed()
  look_up(before, function(mentions, word)
    if vim.fn.mode() == "i" and typed() == before then
      local items = vim.tbl_map(function(mention)
        return { word = mention.text, menu = mention.kind, equal = 1 }
      end, mentions)
      vim.fn.complete(#before - #word + 1, items)
    end
  end)
end

---For the mention last typed on the command line.
---@type string[]
M.ready = {}

function M.prepare()
  local line = vim.fn.getcmdline():sub(1, vim.fn.getcmdpos() - 1)
  if line:find("Jarvis ", 1, true) then
    look_up(line, function(mentions)
      M.ready = vim.tbl_map(function(mention)
        return mention.text
      end, mentions)
    end)
  end
end

return M
