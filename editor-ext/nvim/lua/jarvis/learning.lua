-- :Jarvis memory and :Jarvis skills, which list what the commands of those names do.
local list = require("jarvis.list")
local one_line = require("jarvis.one_line")
local say = require("jarvis.say")

local M = {}

local MAX_MEMORIES = 10000
local MAX_ASKED = 40 -- characters of a title, so that the question fits on a line

---@param memory jarvis.Memory
---@return string
local function source_of(memory)
  local source = memory.source
  local from = source.memories and table.concat(source.memories, ", ") or "conversation " .. source.conversation
  local outcome = memory.outcome and memory.outcome:gsub("_", " ") .. " · " or ""
  return ("%sfrom %s, %s"):format(outcome, from, source.time:sub(1, 10))
end

---@param workspace jarvis.Workspace
---@param id string
local function show(workspace, id)
  workspace:request("jarvis/memory/get", { id = id }, function(memory)
    local title = ("%s %s, %s"):format(memory.kind, memory.id, memory.state)
    list.detail(workspace, title, source_of(memory), memory.detail)
  end)
end

---@param workspace jarvis.Workspace
---@param id string
---@param what string
---@param reload fun()
local function forget(workspace, id, what, reload)
  vim.cmd.redraw() -- or the question would stack under the last message
  if vim.fn.confirm(("Forget %s for good?"):format(what), "&Yes\n&No", 2) ~= 1 then
    return vim.cmd.redraw()
  end
  workspace:request("jarvis/memory/forget", { id = id }, function(memory)
    list.hide_detail()
    say(("forgot %s %s"):format(memory.kind, memory.id))
    reload()
  end)
end

---@param workspace jarvis.Workspace
---@param memory jarvis.Memory
---@param reload fun()
---@return jarvis.Entry
local function memory_entry(workspace, memory, reload)
  return {
    name = memory.kind .. " " .. memory.id,
    title = memory.title,
    state = memory.state,
    source = source_of(memory),
    note = memory.note,
    show = function()
      show(workspace, memory.id)
    end,
    forget = function()
      forget(workspace, memory.id, ("the %s “%s”"):format(memory.kind, one_line(memory.title, MAX_ASKED)), reload)
    end,
  }
end

---@param call jarvis.Call
function M.memory(call)
  local workspace = call.workspace
  if call.text ~= "" then
    return show(workspace, call.text)
  end
  local function reload()
    M.memory(call)
  end
  workspace:request("jarvis/memory/list", { limit = call.bang and MAX_MEMORIES or nil }, function(listed)
    local notes = {}
    if not listed.enabled then
      table.insert(notes, "Learning is off, so nothing is recorded or recalled. [learning].enabled turns it on.")
    elseif #listed.memories == 0 then
      table.insert(notes, "Nothing has been learnt yet. Jarvis learns when you accept, reject, undo or rate its work.")
    end
    if listed.omitted > 0 then
      table.insert(notes, ("%d more are older. :Jarvis memory! lists them."):format(listed.omitted))
    end
    local entries = vim.tbl_map(function(memory)
      return memory_entry(workspace, memory, reload)
    end, listed.memories)
    list.open({ workspace = workspace, title = "Memory", entries = entries, notes = notes, reload = reload })
  end)
end

---A written skill is a file, and a forged one a memory.
---@param workspace jarvis.Workspace
---@param skill jarvis.Skill
local function show_skill(workspace, skill)
  if skill.id then
    return show(workspace, skill.id)
  end
  local path = skill.path .. "/SKILL.md"
  local file, problem = io.open(path, "rb")
  if not file then
    return say("cannot read " .. problem, vim.log.levels.WARN)
  end
  local text = file:read("*a") or ""
  file:close()
  list.detail(workspace, "skill " .. skill.name, vim.fn.fnamemodify(path, ":~:."), text)
end

---@param workspace jarvis.Workspace
---@param skill jarvis.Skill
---@param reload fun()
---@return jarvis.Entry
local function skill_entry(workspace, skill, reload)
  local folder = vim.fn.fnamemodify(skill.path, ":~:.")
  return {
    name = skill.name,
    title = skill.description,
    state = skill.state,
    source = skill.id and "forged as " .. skill.id or skill.source .. " · " .. folder,
    show = function()
      show_skill(workspace, skill)
    end,
    forget = function()
      if not skill.id then
        return say(("%s was written, not learnt; remove %s, or its plugin"):format(skill.name, folder))
      end
      forget(workspace, skill.id, "the skill " .. skill.name, reload)
    end,
  }
end

---@param call jarvis.Call
function M.skills(call)
  local workspace = call.workspace
  local function reload()
    M.skills(call)
  end
  workspace:request("jarvis/skill/list", {}, function(listed)
    local entries = vim.tbl_map(function(skill)
      return skill_entry(workspace, skill, reload)
    end, vim.list_extend(listed.skills, listed.forged))
    if call.text ~= "" then
      local named = vim.iter(entries):find(function(entry)
        return entry.name == call.text
      end)
      if not named then
        return say(("there is no skill `%s`; :Jarvis skills lists them"):format(call.text))
      end
      return named.show()
    end
    local notes = listed.problems
    if #entries == 0 then
      table.insert(notes, 1, "No skills. Put one in .agents/skills/NAME/SKILL.md, here or in your home folder.")
    end
    list.open({ workspace = workspace, title = "Skills", entries = entries, notes = notes, reload = reload })
  end)
end

return M
