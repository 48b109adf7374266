---@meta
-- The parts of docs/protocol.md that the plugin reads.

---@class jarvis.Overview
---@field conversations jarvis.Conversation[]
---@field marks jarvis.Mark[]

---@class jarvis.Conversation
---@field id string
---@field running boolean
---@field approval? jarvis.Approval
---@field question? jarvis.Question
---@field queue table[]
---@field check jarvis.CheckResult

---@class jarvis.Approval
---@field id string
---@field name string
---@field preview string
---@field form "command"|"diff"|"request"
---@field reason? string
---@field grants? string[]

---@class jarvis.Question
---@field id string
---@field question string
---@field options string[]

---@class jarvis.CheckResult
---@field status string
---@field note? string
---@field checks { command: string, status: string, note?: string, failures?: { message: string }[] }[]

---@class jarvis.Mark
---@field id string
---@field conversation string
---@field path string
---@field uri string
---@field version? integer
---@field kind "edit"|"create"|"delete"|"rename"|"other"
---@field title string
---@field conflict boolean
---@field line integer
---@field removed integer
---@field old jarvis.Run[]
---@field new jarvis.Run[]
---@field cut boolean

---@class jarvis.Run
---@field text string
---@field changed? boolean

---@class jarvis.Focus
---@field path string
---@field first_line integer
---@field last_line integer

---@class jarvis.Memory
---@field id string
---@field kind "experience"|"lesson"|"preference"|"skill"
---@field title string
---@field state "current"|"doubtful"|"expired"|"withdrawn"
---@field outcome? string
---@field note? string
---@field detail string
---@field source { conversation: string, time: string, memories?: string[] }

---@class jarvis.Skill
---@field name string
---@field description string
---@field source string
---@field path string
---@field id? string of a forged one, as is the state
---@field state? string

---@class jarvis.Event
---@field type string
---@field seq integer
---@field [string] any
