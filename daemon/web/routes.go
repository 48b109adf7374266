package web

import "jarvis/lsp/wire"

// routes is the whole API. A route is kept for ever once it is released.
func routes() []route {
	return []route{
		answer("GET /health", (*server).health, "Say that the server is up").open(),
		answer("GET /v1/openapi.json", (*server).openAPI, "Describe this API"),
		answer("GET /v1/workspace", (*server).workspace, "Give the root and its git state"),
		forward("GET /v1/status", wire.DaemonStatus, "Give the index, model, sandbox, settings and jobs"),
		forward("GET /v1/overview", wire.OverviewRead, "List all that runs or waits: turns, approvals, questions and hunks"),
		forward("GET /v1/providers", wire.ProviderList, "List the providers and their models"),

		answer("POST /v1/chat/completions", converse[completion], "Run a turn on some messages, in a new conversation"),
		streaming[completion]("POST /v1/chat/completions/stream", streamTurn[completion], "Run such a turn, and stream its events"),
		upgrading("GET /v1/chat/ws", (*server).serveChatSocket, "Chat over a WebSocket"),

		forward("POST /v1/conversations", wire.ConversationCreate, "Make a conversation"),
		answer("GET /v1/conversations", (*server).listConversations, "List conversations, the latest first").offering(relayOf(wire.ConversationList)),
		answer("GET /v1/conversations/{id}", (*server).readConversation, "Give a conversation with its messages").offering(relayOf(wire.ConversationGet)),
		forward("DELETE /v1/conversations/{id}", wire.ConversationDelete, "Delete a conversation"),
		forward("GET /v1/conversations/{id}/messages", wire.ConversationMessages, "List its messages"),
		forward("GET /v1/conversations/{id}/prompts", wire.ConversationPrompts, "List the prompts that it can be rewound to"),
		forward("POST /v1/conversations/{id}/rewind", wire.ConversationRewind, "Take it back to just before a prompt"),
		forward("POST /v1/conversations/{id}/compact", wire.ConversationCompact, "Shorten the model's memory of it"),

		answer("POST /v1/conversations/{id}/messages", converse[message], "Run a turn in a conversation"),
		streaming[message]("POST /v1/conversations/{id}/messages/stream", streamTurn[message], "Run such a turn, and stream its events"),
		streaming[subscription]("GET /v1/conversations/{id}/events", (*server).streamEvents, "Stream all of a conversation's events"),
		forward("POST /v1/turns", wire.TurnStart, "Begin a turn, and return at once"),
		forward("POST /v1/conversations/{id}/cancel", wire.TurnCancel, "Stop its turn"),
		forward("DELETE /v1/conversations/{id}/queue", wire.QueueDrop, "Withdraw queued prompts"),
		forward("POST /v1/conversations/{id}/approvals/{approval}", wire.ApprovalDecide, "Approve or deny a call"),
		forward("POST /v1/conversations/{id}/questions/{question}", wire.QuestionAnswer, "Answer the model's question"),
		forward("GET /v1/grants", wire.GrantsList, "List what is approved or denied for the workspace"),
		forward("DELETE /v1/jobs/{id}", wire.JobStop, "Stop a background command"),

		forward("GET /v1/conversations/{id}/draft", wire.DraftGet, "Give the pending hunks, and their patch"),
		forward("GET /v1/conversations/{id}/draft/file", wire.DraftFile, "Give a file's current and proposed text"),
		forward("POST /v1/conversations/{id}/draft/accept", wire.DraftAccept, "Land hunks"),
		forward("POST /v1/conversations/{id}/draft/reject", wire.DraftReject, "Drop hunks"),
		forward("POST /v1/conversations/{id}/draft/verify", wire.DraftVerify, "Run the checks on hunks"),
		forward("POST /v1/conversations/{id}/draft/retry", wire.DraftRetry, "Begin a turn that works conflicts out afresh"),
		forward("POST /v1/undo", wire.LandingUndo, "Take back the last landing"),
		forward("POST /v1/redo", wire.LandingRedo, "Take back the last undo"),
		forward("POST /v1/check", wire.ProjectCheck, "Run the project's checks"),
		forward("POST /v1/fix", wire.ProjectFix, "Begin a turn on their failures"),
		forward("GET /v1/export", wire.DocumentExport, "Write a patch, a change set, a snapshot or a log"),
		forward("POST /v1/import", wire.DocumentImport, "Make a draft from a patch, a change set or a snapshot"),

		answer("GET /v1/todos", (*server).listTodos, "List the backlog"),
		answer("POST /v1/todos", (*server).addTodo, "Add a todo").offering(relayOf(wire.TodoAdd)),
		answer("PATCH /v1/todos/{id}", (*server).updateTodo, "Change a todo").offering(relayOf(wire.TodoUpdate)),
		answer("DELETE /v1/todos/{id}", (*server).deleteTodo, "Delete a todo").offering(relayOf(wire.TodoDelete)),

		forward("POST /v1/conversations/{id}/feedback", wire.TurnRate, "Rate a turn"),
		forward("GET /v1/memories", wire.MemoryList, "List what Jarvis has learnt"),
		forward("GET /v1/memories/{id}", wire.MemoryGet, "Give one memory"),
		forward("DELETE /v1/memories/{id}", wire.MemoryForget, "Erase one"),
		forward("GET /v1/skills", wire.SkillList, "List the skills, written and forged"),

		forward("GET /v1/index", wire.IndexStatus, "Say how far indexing has come"),
		forward("GET /v1/index/definitions", wire.IndexDefinitions, "Find where a name is defined"),
		forward("GET /v1/index/references", wire.IndexReferences, "Find where a name is used"),
		forward("GET /v1/index/unparsed", wire.IndexUnparsed, "List the files that have a name, but could not be parsed"),
		forward("GET /v1/index/symbols", wire.IndexSymbols, "Find symbols by a part of their name"),
		forward("GET /v1/index/outline", wire.IndexOutline, "List a file's symbols"),
		forward("GET /v1/index/grep", wire.IndexGrep, "Find the lines that match a pattern"),
		forward("GET /v1/index/impact", wire.IndexImpact, "List what depends on a file or a name, and its tests"),
		forward("GET /v1/index/locate", wire.IndexLocate, "Rank the files that a task likely needs"),
		forward("GET /v1/index/map", wire.IndexMap, "Give a ranked outline of the workspace"),
	}
}
