package event

// kinds has every type of event, so that each can be read back.
var kinds = []Data{
	Opened{}, UserMessage{}, Context{}, Delta{}, ReasoningDelta{}, AssistantMessage{}, Usage{},
	ToolStart{}, ToolProgress{}, ToolEnd{}, PlanUpdate{},
	ApprovalRequest{}, ApprovalDecision{}, DraftUpdate{}, Rewind{}, Done{}, Error{},
	GuardDecision{}, CheckStart{}, CheckResult{},
	Queued{}, Unqueued{}, Steer{}, Question{}, Answer{}, Retry{}, CompactionStart{}, Compaction{},
	AgentMessage{}, Recalled{}, Reflection{}, Feedback{},
}
