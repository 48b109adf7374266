// Package wire names the jarvis/* methods, and gives their parameters and results.
//
// Editors and the command line share it. Paths are relative to the workspace,
// with slashes, and lines count from 1. Fields are added and never renamed.
package wire

//go:generate go run ./internal/typescript ../../editor-ext/vscode/src/protocol.ts

// A Method is the name of a request whose parameters are P and whose result is R.
type Method[P, R any] string

// A Notification is the name of a message whose parameters are P, and which has no answer.
type Notification[P any] string

// None stands for no parameters.
type None struct{}

// The methods. docs/protocol.md describes each.
const (
	DaemonHello  Method[Hello, Welcome]       = "jarvis/daemon/hello"
	DaemonStatus Method[None, Status]         = "jarvis/daemon/status"
	DaemonStop   Method[StopParams, Stopping] = "jarvis/daemon/stop"
	ProviderList Method[None, []Provider]     = "jarvis/provider/list"

	IndexStatus      Method[None, IndexProgress]       = "jarvis/index/status"
	IndexDefinitions Method[NameParams, []Symbol]      = "jarvis/index/definitions"
	IndexReferences  Method[NameParams, []Reference]   = "jarvis/index/references"
	IndexUnparsed    Method[NameParams, []string]      = "jarvis/index/unparsed"
	IndexSymbols     Method[NameParams, []Symbol]      = "jarvis/index/symbols"
	IndexOutline     Method[PathParams, []Symbol]      = "jarvis/index/outline"
	IndexGrep        Method[GrepParams, Matches]       = "jarvis/index/grep"
	IndexImpact      Method[ImpactParams, Impact]      = "jarvis/index/impact"
	IndexLocate      Method[LocateParams, []Located]   = "jarvis/index/locate"
	IndexComplete    Method[CompleteParams, []Mention] = "jarvis/index/complete"
	IndexMap         Method[MapParams, Map]            = "jarvis/index/map"
	IndexModules     Method[ModuleParams, Modules]     = "jarvis/index/modules"

	OverviewRead  Method[OverviewQuery, Overview]  = "jarvis/overview/read"
	MarkdownParse Method[MarkdownParams, []Markup] = "jarvis/markdown/parse"

	TurnStart      Method[TurnParams, Turn]                       = "jarvis/turn/start"
	TurnAwait      Method[Turn, Turn]                             = "jarvis/turn/await"
	TurnCancel     Method[ConversationParams, ConversationParams] = "jarvis/turn/cancel"
	EventsRead     Method[Turn, []Event]                          = "jarvis/events/read"
	ApprovalDecide Method[Decision, Approval]                     = "jarvis/approval/decide"
	QuestionAnswer Method[Answer, Answered]                       = "jarvis/question/answer"
	QueueDrop      Method[QueueParams, []QueuedPrompt]            = "jarvis/queue/drop"

	ToolList  Method[None, []Tool]           = "jarvis/tool/list"
	ToolCall  Method[CallParams, CallResult] = "jarvis/tool/call"
	SkillList Method[None, Skills]           = "jarvis/skill/list"
	HealthGet Method[None, Health]           = "jarvis/health/get"

	TurnRate     Method[FeedbackParams, Memory] = "jarvis/turn/rate"
	MemoryList   Method[MemoryQuery, Memories]  = "jarvis/memory/list"
	MemoryGet    Method[MemoryParams, Memory]   = "jarvis/memory/get"
	MemoryForget Method[MemoryParams, Memory]   = "jarvis/memory/forget"
	MemoryRecall Method[RecallParams, Recalled] = "jarvis/memory/recall"

	GrantsList   Method[None, Grants]   = "jarvis/grants/list"
	GrantsForget Method[None, Grants]   = "jarvis/grants/forget"
	JobStop      Method[JobParams, Job] = "jarvis/job/stop"

	ProjectCheck Method[None, CheckResult] = "jarvis/project/check"
	ProjectFix   Method[FixParams, Turn]   = "jarvis/project/fix"

	TodoList   Method[TodoQuery, Todos] = "jarvis/todo/list"
	TodoAdd    Method[TodoFields, Todo] = "jarvis/todo/add"
	TodoUpdate Method[TodoParams, Todo] = "jarvis/todo/update"
	TodoDelete Method[TodoIDs, TodoIDs] = "jarvis/todo/delete"

	ConversationList     Method[ListParams, []Listed]         = "jarvis/conversation/list"
	ConversationCreate   Method[CreateParams, Listed]         = "jarvis/conversation/create"
	ConversationMessages Method[ConversationParams, Messages] = "jarvis/conversation/messages"
	ConversationCompact  Method[CompactParams, Compaction]    = "jarvis/conversation/compact"
	ConversationGet      Method[ConversationParams, Listed]   = "jarvis/conversation/get"
	ConversationDelete   Method[DeleteParams, Listed]         = "jarvis/conversation/delete"
	ConversationPrompts  Method[ConversationParams, Prompts]  = "jarvis/conversation/prompts"
	ConversationRewind   Method[RewindParams, Rewound]        = "jarvis/conversation/rewind"

	DraftGet    Method[Selection, Draft]       = "jarvis/draft/get"
	DraftFile   Method[FileParams, FileTexts]  = "jarvis/draft/file"
	DraftAccept Method[AcceptParams, Draft]    = "jarvis/draft/accept"
	DraftReject Method[RejectParams, Draft]    = "jarvis/draft/reject"
	DraftRetry  Method[RetryParams, Turn]      = "jarvis/draft/retry"
	DraftVerify Method[Selection, CheckResult] = "jarvis/draft/verify"
	LandingUndo Method[UndoParams, Draft]      = "jarvis/landing/undo"
	LandingRedo Method[UndoParams, Draft]      = "jarvis/landing/redo"

	DocumentExport Method[ExportParams, Document] = "jarvis/document/export"
	DocumentImport Method[ImportParams, Draft]    = "jarvis/document/import"
)

// An editor that cannot report typing sends the first of these, and is then sent the others.
const (
	BufferOffer Method[BufferHolder, None]     = "jarvis/buffer/offer"
	BufferRead  Method[PathParams, BufferText] = "jarvis/buffer/read"
	BufferWrite Method[BufferText, None]       = "jarvis/buffer/write"
)

// The notifications. An editor sends the first two, and one that draws receives the others.
const (
	DiagnosticsReport Notification[Diagnostics] = "jarvis/diagnostics/report"
	BufferDirty       Notification[Buffer]      = "jarvis/buffer/dirty"

	OverviewChanged Notification[Overview] = "jarvis/overview/changed"
	TurnBegan       Notification[Turn]     = "jarvis/turn/began"
	FilesLanded     Notification[Landed]   = "jarvis/files/landed"
)
