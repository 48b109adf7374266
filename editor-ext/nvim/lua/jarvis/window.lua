-- The plugin's own buffers and windows. They hold a model's text, so nothing in them is evaluated.
local M = {}

---Returns the scratch buffer of that name, which it makes if need be.
---@param name string
---@param prepare? fun(buf: integer) called for a new one
---@return integer buf
function M.buffer(name, prepare)
  local buf = vim.fn.bufadd("jarvis://" .. name)
  if not (vim.api.nvim_buf_is_loaded(buf) and vim.b[buf].jarvis_prepared) then -- a session restores only the name
    vim.b[buf].jarvis_prepared, vim.b[buf].jarvis_highlight = true, nil
    local options = vim.bo[buf]
    options.buftype, options.bufhidden, options.swapfile, options.modeline = "nofile", "hide", false, false
    vim.fn.bufload(buf)
    options.modifiable, options.undolevels = false, -1
    vim.keymap.set("n", "q", "<C-w>c", { buffer = buf, desc = "Close" })
    if prepare then
      prepare(buf)
    end
  end
  return buf
end

---@param buf integer
---@param lines string[]
---@param from? integer the first row to replace, by default 0
function M.write(buf, lines, from)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, from or 0, -1, false, lines)
  vim.bo[buf].modifiable = false
end

---@param text string
---@return string[]
function M.lines(text)
  return vim.split(text:gsub("\r\n", "\n"):gsub("\n$", ""), "\n", { plain = true })
end

---@param buf integer
---@return integer? win the one that shows it in this tab
function M.showing(buf)
  local win = vim.fn.bufwinid(buf)
  return win > 0 and win or nil
end

---Closes every window on a buffer, but never Neovim's last.
---@param buf integer
function M.hide(buf)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    pcall(vim.api.nvim_win_close, win, true)
  end
end

---@param win integer
function M.to_end(win)
  local buf = vim.api.nvim_win_get_buf(win)
  local last = vim.api.nvim_buf_get_lines(buf, -2, -1, true)[1]
  vim.api.nvim_win_set_cursor(win, { vim.api.nvim_buf_line_count(buf), #last })
end

---@param win integer
---@param title string
---@param note? string
---@param live? boolean the status takes the title's place, while there is one
function M.title(win, title, note, live)
  local function literal(text)
    return (text:gsub("%c", " "):gsub("%%", "%%%%"))
  end
  local head = live and ("%%{v:lua.require'jarvis'.status() ?? '%s'}"):format(title) or literal(title)
  vim.wo[win][0].winbar = ("%%#JarvisTitle# %s %%<%%#JarvisMuted# %s"):format(head, literal(note or ""))
end

---Shows a buffer in a split, unless this tab already does. The focus stays where it is.
---@param buf integer
---@param config vim.api.keyset.win_config
---@return integer win
function M.split(buf, config)
  local win = M.showing(buf)
  if not win then
    win = vim.api.nvim_open_win(buf, false, config)
    local options = vim.wo[win][0]
    options.number, options.relativenumber, options.list, options.spell = false, false, false, false
    options.signcolumn, options.foldcolumn, options.statuscolumn, options.colorcolumn = "no", "0", " ", ""
    options.wrap, options.linebreak, options.breakindent, options.smoothscroll = true, true, true, true
    options.breakindentopt = "list:-1"
    options.foldenable, options.conceallevel, options.fillchars = false, 0, "eob: "
    options.winfixwidth, options.winfixheight, options.winfixbuf = true, config.height ~= nil, true
  end
  return win
end

---@param height integer
---@param bottom integer
---@return integer row for a float at the top: under the plan, if that is there and both fit
local function top_row(height, bottom)
  local plan = M.showing(vim.fn.bufadd("jarvis://plan"))
  local under = plan and vim.fn.win_screenpos(plan)[1] + vim.api.nvim_win_get_height(plan)
  return under and under + height + 2 <= bottom and under or 1
end

---Floats a buffer in a corner on the right, or in the other if it would cover the cursor. The focus stays.
---@param buf integer
---@param title string
---@param corner "top"|"bottom"
function M.float(buf, title, corner)
  M.hide(buf)
  local width = math.max(math.min(64, vim.o.columns - 4), 1)
  local config = { relative = "editor", row = 0, col = 0, width = width, height = 1, style = "minimal" }
  config.border, config.title = "rounded", " " .. title .. " "
  local win = vim.api.nvim_open_win(buf, false, config)
  local options = vim.wo[win][0]
  options.wrap, options.linebreak, options.breakindent = true, true, true
  options.foldenable, options.conceallevel, options.statuscolumn = false, 0, " "
  options.winhighlight = "NormalFloat:JarvisCard,FloatBorder:JarvisBorder,FloatTitle:JarvisBorder"

  local needed, bottom = vim.api.nvim_win_text_height(win, {}).all, vim.o.lines - vim.o.cmdheight - 1
  local height, col = math.max(math.min(needed, bottom - 4), 1), vim.o.columns - width - 2
  local row, other = top_row(height, bottom), bottom - height - 2
  if corner == "bottom" then
    row, other = other, row
  end
  local cursor = vim.fn.screenpos(0, vim.fn.line("."), vim.fn.col("."))
  local covers = cursor.col > col and row < cursor.row and cursor.row <= row + height + 2
  vim.api.nvim_win_set_config(win, { relative = "editor", row = covers and other or row, col = col, height = height })
  if needed > height then
    vim.api.nvim_win_set_config(
      win,
      { footer = " There is more: CTRL-W w comes here to scroll ", footer_pos = "right" }
    )
  end
end

return M
