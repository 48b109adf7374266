// Generated from lsp/wire and agent/event by `go generate ./lsp/wire`. Do not edit.

/** AgentMessage is what one agent tells another. It is in the user's conversation. */
export interface AgentMessage {
  from: string;
  to: string;
  /** one of the kinds below */
  kind: string;
  subtask: string;
  payload: Payload;
}

/** Answer is the user's, for a Question. */
export interface AnswerEvent {
  id: string;
  content: string;
}

/** ApprovalDecision answers an ApprovalRequest. */
export interface ApprovalDecision {
  id: string;
  /** Approve or Deny */
  decision: string;
  reason?: string;
  /** if it holds for more than this call */
  scope?: string;
  /** that then hold, or are ruled out */
  grants?: string[];
}

/** ApprovalRequest asks whether a call may go ahead. */
export interface ApprovalRequest {
  id: string;
  name: string;
  arguments: unknown;
  /** the command, the diff that would land, or the request */
  preview: string;
  /** why it asks */
  reason?: string;
  /** what approving it for longer would allow */
  grants?: string[];
}

/** AssistantMessage is one reply of the model. */
export interface AssistantMessage {
  content: string;
  reasoning?: string;
  tool_calls: Call[];
  /** only Jarvis reads it */
  layout?: Layout;
}

/** A Call asks for a tool. Its id is unique in the conversation. Arguments that were not a JSON object are kept as a JSON string. */
export interface Call {
  id: string;
  name: string;
  arguments: unknown;
}

/** A Capability is one thing that goes well or badly. */
export interface Capability {
  /** turns, tools, edits or checks */
  name: string;
  title: string;
  good: number;
  sample: number;
  /** from 0 to 100, if there is a sample */
  score?: number;
  /** the true score is between these two, 19 times in 20 */
  low: number;
  high: number;
  confidence: string;
  /** the latest failures, the last first */
  evidence: Evidence[];
}

/** A Check is one command's outcome. */
export interface Check {
  command: string;
  /** Passed, Failed, AlreadyFailing or NotChecked */
  status: string;
  /** why it gave no verdict */
  note?: string;
  failures?: Failure[];
  /** head and tail, if it did not pass */
  output?: string;
}

/** CheckResult says how some content fared in its checks. */
export interface CheckResult {
  /** as of a Check; of a draft, also OutOfDate */
  status: string;
  checks: Check[];
  /** why nothing was checked */
  note?: string;
  /** if only these of the draft were */
  hunks?: string[];
  /** the same for the same text of the whole workspace */
  fingerprint?: string;
}

/** CheckStart says that Jarvis runs a check. */
export interface CheckStart {
  command: string;
  /** without the changes, to see if it failed before */
  baseline?: boolean;
}

/** Choices are what a prompt's own flags said of where its text may go. A turn that goes on from it keeps them. */
export interface Choices {
  provider?: string;
  model?: string;
  reasoning_effort?: string;
  no_project_context?: boolean;
  no_git_read?: boolean;
}

/** Compaction shortens what the model is shown, in place of any before it. The log keeps everything. */
export interface Compaction {
  tokens_before: number;
  tokens_after: number;
  /** of the dropped events */
  summary?: string;
  /** what the user should know, such as why there is no new summary */
  note?: string;
  /** Only Jarvis reads the rest. tool output and images up to this number are left out */
  cleared?: number;
  /** so are all events up to this one, */
  dropped?: number;
  /** but for these, which state the task */
  kept?: number[];
  /** output, arguments and context before this event are cut to so many bytes */
  clip?: number;
  /** the same for the task's own context */
  context_clip?: number;
  /** stands in for the dropped events */
  content?: string;
  instructions?: string[];
}

/** CompactionStart says that a model is writing a summary. */
export interface CompactionStart {
  /** of the history, as estimated */
  tokens: number;
}

/** Context is what Jarvis told the model without being asked. */
export interface Context {
  content: string;
  /** the instruction files that it includes */
  instructions?: string[];
  /** the hunks that it reports as conflicts */
  conflicts?: string[];
  /** the number of the last DraftUpdate that it reports */
  reviews?: number;
}

/** Delta is a piece of the model's text. It is not stored: AssistantMessage has the whole. */
export interface Delta {
  content: string;
}

/** Done ends a turn that did not fail. */
export interface Done {
  /** Completed, Cancelled, StepLimit or Repeating */
  outcome: string;
  /** GoOn or CarryOut */
  offer?: string;
  /** the queued prompts that now run by themselves */
  waiting?: number;
}

/** DraftUpdate says that the draft changed. */
export interface DraftUpdate {
  /** one of the causes below */
  cause: string;
  /** the ids concerned */
  hunks: string[];
  /** their files */
  paths: string[];
  /** hunks in the draft afterwards */
  pending: number;
  /** Excerpts has a line for each of the first hunks: where it is, and how it starts. */
  excerpts?: string[];
  /** the user's, for rejecting */
  reason?: string;
  /** that a new draft is made on */
  branch?: string;
  /** whose work is proposed */
  subtask?: string;
  /** the hunks that proposed ones take the place of */
  replaces?: string[];
  /** the number of the event whose landing is undone or redone */
  reverses?: number;
  /** that proposed hunks add to the instruction file */
  rule?: string;
}

/** Error ends a turn that failed. It offers to GoOn, unless it is Unfit. */
export interface ErrorEvent {
  message: string;
  /** the model cannot take the prompt's length or images, so later requests leave those out */
  unfit?: boolean;
}

/** Evidence is a stored event that counts against a Capability. */
export interface Evidence {
  conversation: string;
  seq: number;
  time: string;
  summary: string;
}

/** A Failure is a compiler's error or a failed test. */
export interface Failure {
  path?: string;
  line?: number;
  test?: string;
  message: string;
  /** it fails without the changes too */
  already?: boolean;
}

/** Feedback is the user's rating of a turn. A later one replaces it. */
export interface Feedback {
  /** the number of its prompt's event */
  turn: number;
  /** Good or Bad */
  rating: string;
  content?: string;
}

/** GuardDecision says what one layer of the guard made of a call: each refusal, and each verdict on a command. */
export interface GuardDecision {
  id: string;
  layer: string;
  /** Allow, Ask or Deny */
  decision: string;
  reason?: string;
}

/** Health says how well Jarvis has done in a workspace, by its stored events. */
export interface Health {
  /** the mean of the capabilities that have one */
  score?: number;
  /** the least of theirs: none, low, medium or high */
  confidence: string;
  summary: string;
  capabilities: Capability[];
  actions: string[];
}

/** An Image goes with a prompt. */
export interface Image {
  /** image/png, image/jpeg, image/gif or image/webp */
  media_type?: string;
  data: string;
}

/** A Layout is what a service needs to be given its own reply back: the order of the parts, and the signatures on them. It repeats neither text nor arguments. */
export interface Layout {
  /** the provider and model; no other is sent the seals */
  source: string;
  parts?: Part[];
  /** the source refused the seals of its earlier replies, and is sent them no more */
  voids?: boolean;
}

/** A Message is a prompt, a reply or a result, as chat APIs write them. */
export interface Message {
  /** one of the roles below */
  role: string;
  content: string;
  /** of a reply */
  tool_calls?: Call[];
  /** of a result */
  tool_call_id?: string;
}

/** Opened begins a conversation that was made before its first turn. */
export interface Opened {
  system?: string;
  /** another agent, whose calls it is for */
  client?: string;
  worker?: Worker;
}

/** A Part is the next Text bytes of the content, or the next call, or with neither a seal alone. */
export interface Part {
  text?: number;
  call?: boolean;
  /** in the API's own form */
  seal?: unknown;
}

/** A Payload is the content of an AgentMessage. */
export interface Payload {
  text: string;
  /** that may be changed, or were */
  files?: string[];
  /** for sending work back, or giving it up */
  reasons?: string[];
  /** the worker's, which has its calls */
  conversation?: string;
}

/** A Place is a line of a file, counted from 1. */
export interface Place {
  path: string;
  line: number;
}

/** A PlanItem is one step of a plan. */
export interface PlanItem {
  id: string;
  title: string;
  status: string;
  /** In a team's plan, an item is a child of the nearest earlier one with less Depth. */
  depth?: number;
  /** whose item it is */
  agent?: string;
}

/** PlanUpdate replaces the plan. */
export interface PlanUpdate {
  items: PlanItem[];
}

/** Question is the model's, for the user. It waits until an Answer or a ToolEnd has its id. */
export interface Question {
  id: string;
  question: string;
  options: string[];
}

/** Queued is a prompt that came during a turn. It waits until a UserMessage, Steer or Unqueued names its number. */
export interface Queued {
  content: string;
  images?: Image[];
  approval: string;
  plan?: boolean;
  team?: boolean;
  choices?: Choices;
  /** it is for the running turn, if that takes another step */
  steer?: boolean;
}

/** ReasoningDelta is the same for its reasoning. */
export interface ReasoningDelta {
  content: string;
}

/** Recalled lists what the model is told of earlier work. */
export interface Recalled {
  items: Recollection[];
  /** why only words were compared */
  note?: string;
}

/** A Recollection is one memory, as the model is told it. */
export interface Recollection {
  id: string;
  /** one of the kinds below */
  kind: string;
  title: string;
  content: string;
  /** its code has changed much */
  doubtful?: boolean;
}

/** Reflection notes how a turn went, just before its end. No model writes it. */
export interface Reflection {
  /** as of Done, or Failed */
  outcome: string;
  /** those that it called, in order, with repeats run together */
  tools: string[];
  duration_ms: number;
  requests: number;
  rework: Rework;
}

/** Retry says that a request failed, and will be made again. What it streamed does not count. */
export interface Retry {
  /** counts the retries, from 1 */
  attempt: number;
  of: number;
  wait_ms: number;
  message: string;
}

/** Rewind takes a conversation back to before a prompt. The events from that one to this no longer count. */
export interface Rewind {
  /** the number of the prompt's event */
  to: number;
  /** the files in which landings were taken back */
  paths: string[];
  /** hunks in the draft afterwards */
  pending: number;
}

/** Rework counts what had to be done again. */
export interface Rework {
  failed_calls: number;
  /** edits that changed the turn's own earlier hunks */
  reedits: number;
  failed_checks: number;
  /** by the inspector */
  sent_back: number;
  steered: number;
}

/** Steer gives the running turn a queued prompt. */
export interface Steer {
  content: string;
  images?: Image[];
  queued: number;
}

/** A Todo is one item of a workspace's backlog, which outlives conversations. */
export interface Todo {
  id: string;
  title: string;
  /** as of a PlanItem */
  status: string;
  notes?: string;
  created: string;
  updated: string;
}

/** ToolEnd is a call's result, as the model sees it. Every call gets exactly one. */
export interface ToolEnd {
  id: string;
  content: string;
  error: boolean;
  duration_ms: number;
  /** the turn was cancelled, or Jarvis stopped, before the call had finished */
  interrupted?: boolean;
  /** Seen notes, by path, which text the model has seen of a file. Only Jarvis reads the notes. */
  seen?: Record<string, string>;
  images?: Image[];
  /** tools that the model is offered from here on */
  found?: string[];
}

/** ToolProgress is a piece of a command's output. It is not stored. */
export interface ToolProgress {
  id: string;
  /** "stdout" or "stderr" */
  stream: string;
  content: string;
}

/** ToolStart says that a call is being handled. */
export interface ToolStart {
  id: string;
  name: string;
  arguments: unknown;
  /** the user's, even in a worker's log */
  conversation?: string;
  agent?: string;
  subtask?: string;
}

/** Unqueued withdraws prompts. */
export interface Unqueued {
  queued: number[];
}

/** Usage counts the tokens of one request, or of several. */
export interface Usage {
  input_tokens: number;
  /** the part of the input that was read from a cache */
  cached_tokens: number;
  /** the part that was written to one */
  cache_write_tokens?: number;
  /** with the reasoning */
  output_tokens: number;
  /** if the price is known */
  cost_usd?: number;
  /** Learning, or "" for the turn itself */
  for?: string;
}

/** UserMessage begins a turn. */
export interface UserMessage {
  content: string;
  images?: Image[];
  provider: string;
  model: string;
  approval: string;
  /** the turn only plans */
  plan?: boolean;
  /** it leads a team */
  team?: boolean;
  choices?: Choices;
  /** where in an editor the user asked */
  origin?: Place;
  /** the number of the event that queued it */
  queued?: number;
  /** it takes the last turn's offer, so the task is still that turn's */
  resumes?: boolean;
  /** the conflicts that it works out afresh, so the task is still theirs */
  retries?: string[];
  /** it and its replies came with the conversation, and did not run here */
  given?: boolean;
}

/** A Worker says whose work a conversation holds, if it is not the user's own. */
export interface Worker {
  /** the user's conversation */
  parent: string;
  role: string;
  subtask: string;
}

/** One entry of a conversation's log. A later version may add types. */
export type Event = { seq: number; time: string } & (
  | ({ type: "agent_message" } & AgentMessage)
  | ({ type: "answer" } & AnswerEvent)
  | ({ type: "approval_decision" } & ApprovalDecision)
  | ({ type: "approval_request" } & ApprovalRequest)
  | ({ type: "assistant_message" } & AssistantMessage)
  | ({ type: "check_result" } & CheckResult)
  | ({ type: "check_start" } & CheckStart)
  | ({ type: "compaction" } & Compaction)
  | ({ type: "compaction_start" } & CompactionStart)
  | ({ type: "context" } & Context)
  | ({ type: "delta" } & Delta)
  | ({ type: "done" } & Done)
  | ({ type: "draft_update" } & DraftUpdate)
  | ({ type: "error" } & ErrorEvent)
  | ({ type: "feedback" } & Feedback)
  | ({ type: "guard_decision" } & GuardDecision)
  | ({ type: "opened" } & Opened)
  | ({ type: "plan_update" } & PlanUpdate)
  | ({ type: "question" } & Question)
  | ({ type: "queued" } & Queued)
  | ({ type: "reasoning_delta" } & ReasoningDelta)
  | ({ type: "recalled" } & Recalled)
  | ({ type: "reflection" } & Reflection)
  | ({ type: "retry" } & Retry)
  | ({ type: "rewind" } & Rewind)
  | ({ type: "steer" } & Steer)
  | ({ type: "tool_end" } & ToolEnd)
  | ({ type: "tool_progress" } & ToolProgress)
  | ({ type: "tool_start" } & ToolStart)
  | ({ type: "unqueued" } & Unqueued)
  | ({ type: "usage" } & Usage)
  | ({ type: "user_message" } & UserMessage)
);

/** AcceptParams land the selected hunks. */
export interface AcceptParams {
  conversation?: string;
  hunks?: string[];
  /** files or folders */
  paths?: string[];
  /** a conflict replaces the user's lines */
  force?: boolean;
  /** the same, for only these of the hunks */
  forced?: string[];
}

/** An Answer answers a question. Conversation and ID may be left out while only one waits. */
export interface Answer {
  conversation?: string;
  id?: string;
  /** an option's number, from 1, stands for that option */
  content: string;
}

/** Answered is a question with its answer. */
export interface Answered {
  id: string;
  question: string;
  options: string[];
  content: string;
}

/** An Approval is a call that needs the user's consent. */
export interface Approval {
  id: string;
  name: string;
  preview: string;
  /** of the preview: command, diff or request */
  form: string;
  /** why it asks */
  reason?: string;
  /** what a wider scope would allow */
  grants?: string[];
}

/** A Branch is the one that a draft was made on. */
export interface Branch {
  name: string;
  /** the work tree is no longer on it */
  left: boolean;
}

/** A Buffer names an open document. */
export interface Buffer {
  uri: string;
}

/** A BufferHolder is an editor that has to be asked for each file's text. */
export interface BufferHolder {
  name: string;
}

/** BufferText is all of a file, as that editor has it. */
export interface BufferText {
  path: string;
  text: string;
}

/** CallParams are one call of another agent's. */
export interface CallParams {
  /** whose draft it sees and changes */
  conversation: string;
  name: string;
  arguments?: unknown;
}

/** A CallResult is what it gave. */
export interface CallResult {
  content: string;
  error: boolean;
  images?: Image[];
  /** what the user has done since the last call: reviews, and changes to files that were read */
  news?: string;
}

/** CompactParams ask for the model's memory of a conversation to be shortened now. */
export interface CompactParams {
  conversation?: string;
  overrides?: Overrides;
}

/** A Compaction says how far it was. */
export interface Compaction {
  tokens_before: number;
  tokens_after: number;
  note?: string;
}

/** CompleteParams are what the user has typed after an @. */
export interface CompleteParams {
  query: string;
  /** default 20 */
  limit?: number;
}

/** A Conversation is one that is running, or waits for the user. */
export interface Conversation {
  id: string;
  title: string;
  running: boolean;
  approval?: Approval;
  question?: Question;
  queue: QueuedPrompt[];
  /** of its last turn, as in the done event */
  offer?: string;
  hunks: number;
  conflicts: number;
  paths: string[];
  branch?: Branch;
  check: CheckResult;
}

/** ConversationParams names a conversation. It may be left out where only one can be meant. */
export interface ConversationParams {
  conversation?: string;
}

/** CreateParams make a conversation before its first turn. */
export interface CreateParams {
  /** up to 64 of a-z, 0-9, - and _; by default one is made */
  id?: string;
  /** follows Jarvis's own system message in each turn */
  system?: string;
  /** the name of another agent, whose calls it is for */
  client?: string;
  /** what was said before, elsewhere */
  messages?: Message[];
}

/** Daemon is the process that serves a workspace. */
export interface Daemon {
  pid: number;
  version: string;
  rss_bytes: number;
}

/** A Decision answers an approval. Conversation and ID may be left out while only one waits. */
export interface Decision {
  conversation?: string;
  id?: string;
  approve: boolean;
  reason?: string;
  /** how long it holds: once (the default), conversation or workspace */
  scope?: string;
}

/** DeleteParams name a conversation to delete. */
export interface DeleteParams {
  conversation: string;
  /** even if it has pending hunks */
  force?: boolean;
}

/** A Dependency says that one module uses another. */
export interface Dependency {
  from: string;
  to: string;
  /** of From, that do */
  files: number;
}

/** A Diagnostic is one of those. */
export interface Diagnostic {
  line: number;
  /** as in LSP, from 1 for an error to 4 for a hint */
  severity: number;
  message: string;
  source?: string;
}

/** Diagnostics are all that other tools now report in one file. They replace the last. */
export interface Diagnostics {
  uri: string;
  diagnostics: Diagnostic[];
}

/** A Document is what was exported. */
export interface Document {
  /** base64 */
  content: string;
  notes?: string[];
}

/** A Draft is the hunks that a request was about. */
export interface Draft {
  conversation: string;
  hunks: Hunk[];
  /** for git apply, without conflicts; base64, since files need not be UTF-8 */
  patch: string;
  branch?: Branch;
  /** of the whole draft, from jarvis/draft/get */
  check?: CheckResult;
  /** after a landing: the files that changed only in a buffer */
  unsaved: string[];
  /** for the user: what was left out, or matched loosely */
  notes: string[];
}

/** EditorOptions are the initializationOptions of an editor. */
export interface EditorOptions {
  /** serve definitions, references and symbols */
  navigation?: boolean;
  /** Draws says that it shows turns, hunks, approvals and questions itself. It then gets the jarvis/* notifications, and none of that as diagnostics, progress or messages. */
  draws?: boolean;
}

/** ExportParams say what to write: a "patch", "changes", a "snapshot" or a "log". */
export interface ExportParams {
  conversation?: string;
  hunks?: string[];
  /** files or folders */
  paths?: string[];
  what: string;
}

/** FeedbackParams rate a turn. */
export interface FeedbackParams {
  /** by default the one prompted last */
  conversation?: string;
  /** the number of any of its events; by default it is the last turn */
  turn?: number;
  /** good or bad */
  rating: string;
  /** why */
  content?: string;
}

/** FileParams name a file of a draft, by default of the one that an agent changed last. */
export interface FileParams {
  conversation?: string;
  path: string;
}

/** FileTexts are a file's text now, and as it would be with its hunks, conflicts too. A side that is absent or binary is "". */
export interface FileTexts {
  current: string;
  proposed: string;
}

/** FixParams begin a turn on the failures in a file or folder, at one line of it, or by default on all. */
export interface FixParams {
  path?: string;
  line?: number;
  /** as in TurnParams */
  attended?: boolean;
}

/** A Focus is the selection that a prompt is about. */
export interface Focus {
  /** or a file: URI */
  path: string;
  first_line: number;
  last_line: number;
}

/** Grants are the answers that hold for the workspace. */
export interface Grants {
  /** what is approved */
  grants: string[];
  /** what is denied */
  denials: string[];
}

/** GrepParams asks for the lines that match an RE2 pattern. */
export interface GrepParams {
  pattern: string;
  literal?: boolean;
  ignore_case?: boolean;
  glob?: string;
}

/** Hello opens a connection. The client's turns use its environment and settings, not the daemon's. */
export interface Hello {
  version: string;
  /** NAME=value */
  environ: string[];
  config_file?: string;
  /** Restricted says that the client speaks for others, who may tighten its settings and never loosen them. */
  restricted?: boolean;
  /** MCPServers, by prefix, are for its turns, besides those of its settings. */
  mcp_servers?: Record<string, MCPServer>;
}

/** A Hunk is one difference between the user's text and the proposed one. */
export interface Hunk {
  id: string;
  path: string;
  /** the first changed line in the current text */
  line: number;
  diff: string;
  conflict: boolean;
}

/** Impact is what a change can affect, nearest first. */
export interface Impact {
  files: string[];
  tests: string[];
}

/** ImpactParams names a file or, if there is no such file, a symbol. */
export interface ImpactParams {
  subject: string;
}

/** ImportParams make a draft of a patch, a change set or a snapshot. */
export interface ImportParams {
  /** what to call it */
  name?: string;
  /** base64 */
  content: string;
}

/** IndexProgress is the part of the state that is cheap enough to poll. */
export interface IndexProgress {
  /** Indexing or Ready */
  state: string;
  files: number;
  pending: number;
}

/** IndexState says how far indexing has come. Queries are answered in full in either state. */
export interface IndexState {
  /** Indexing or Ready */
  state: string;
  files: number;
  pending: number;
  symbols: number;
  watches: number;
  /** why not every folder is watched, with the remedy */
  watch_fault?: string;
}

/** A Job is a command that runs in the background. */
export interface Job {
  id: number;
  conversation: string;
  command: string;
  /** on loopback */
  ports: number[];
}

/** JobParams names a job. */
export interface JobParams {
  id: number;
}

/** Landed names the files that a landing or an undo has changed, through any door. */
export interface Landed {
  uris: string[];
  /** new URIs, by old */
  renamed: Record<string, string>;
}

/** ListParams choose conversations. */
export interface ListParams {
  /** words that its prompts and replies must all have */
  query?: string;
  /** default all */
  limit?: number;
}

/** A Listed conversation is a stored one. */
export interface Listed {
  id: string;
  title: string;
  prompted: string;
  turns: number;
  /** of the latest */
  model: string;
  running: boolean;
  hunks: number;
  usage: Usage;
  /** of its last stored event */
  seq: number;
  /** a line that the query found */
  excerpt?: string;
}

/** LocateParams asks for the files that a task needs. */
export interface LocateParams {
  task: string;
  /** default 10 */
  limit?: number;
}

/** Located is a ranked file. Scores are comparable only within one list. */
export interface Located {
  path: string;
  score: number;
  symbols: Symbol[];
}

/** An MCPServer is a command to run, or else an address. In its texts, ${NAME} stands for a variable of the client's. */
export interface MCPServer {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
}

/** An MCPStatus says how one stands. */
export interface MCPStatus {
  name: string;
  /** a file, a variable, a plugin or the client */
  source: string;
  /** Starting, Ready or Failed */
  state: string;
  tools: number;
  /** the version that it speaks */
  protocol?: string;
  restarts: number;
  /** the last thing that went wrong, even if it has recovered */
  fault?: string;
}

/** A Map is the most used definitions, by file, the most important file first. */
export interface Map {
  files: Located[];
  /** source files that did not fit */
  omitted: number;
}

/** MapParams asks for an outline of the workspace. */
export interface MapParams {
  /** default 2000 */
  tokens?: number;
}

/** A Mark is a hunk, at its place in the editor's own text. */
export interface Mark {
  id: string;
  conversation: string;
  /** of the file that it is shown in */
  path: string;
  /** the same, as the editor spells it */
  uri: string;
  /** of the document that Line counts in, if it is open */
  version?: number;
  /** edit, create, delete, rename, or for a mode, a link or a binary file: other */
  kind: string;
  /** one line */
  title: string;
  conflict: boolean;
  /** the first that it replaces, or that it goes above; one past the last, to append */
  line: number;
  /** how many it replaces */
  removed: number;
  added: number;
  /** of an edit, the text of those lines; every line ending is LF */
  old: Run[];
  /** of an edit or a new file, what takes their place */
  new: Run[];
  /** Old or New is not whole; DraftFile has all */
  cut: boolean;
}

/** MarkdownParams are texts to lay out, for a client that has no parser. Each gives one Markup of the kind document. */
export interface MarkdownParams {
  texts: string[];
}

/** Markup is a node of a parsed text. All that it holds is text to show: raw HTML comes as it was typed, and an image as its description. Blocks: document, paragraph, heading, quote, list, item, code_block, rule, table, row, header, cell. Within a line: text, break, strong, emphasis, strike, code, link. Within a code_block: text, keyword, string, number, comment, type, function. Of a kind that it does not know, a client shows the text and the children. */
export interface Markup {
  kind: string;
  /** of a node with no children */
  text?: string;
  children?: Markup[];
  /** of a heading */
  level?: number;
  /** of a list, if it is numbered */
  start?: number;
  /** of a header or a cell: left, center or right */
  align?: string;
  /** of a code_block */
  language?: string;
  /** of a link: always http or https */
  url?: string;
}

/** A Match is a line that a search found. */
export interface Match {
  path: string;
  line: number;
  text: string;
}

/** Matches is what a search found. */
export interface Matches {
  matches: Match[];
  /** files past the limit on size */
  skipped: string[];
}

/** Memories are the newest first. */
export interface Memories {
  memories: Memory[];
  omitted: number;
  /** learning is on */
  enabled: boolean;
}

/** A Memory is one thing that Jarvis has learnt. */
export interface Memory {
  id: string;
  /** experience, lesson, preference or skill */
  kind: string;
  /** a task, a preference, or a skill's name */
  title: string;
  /** current, doubtful, expired or withdrawn; the last two are not recalled */
  state: string;
  outcome?: string;
  files?: string[];
  /** of a skill */
  description?: string;
  /** why it is withdrawn, or why no model has worded it */
  note?: string;
  /** Markdown; of a skill, its SKILL.md */
  detail: string;
  source: MemorySource;
}

/** MemoryParams name a memory, or a forged skill. */
export interface MemoryParams {
  id: string;
}

/** A MemoryQuery asks for the newest memories. */
export interface MemoryQuery {
  kind?: string;
  /** by default 50 */
  limit?: number;
  /** for the background work to end first */
  wait?: boolean;
}

/** A MemorySource is the prompt that a memory comes from. */
export interface MemorySource {
  /** which may be deleted, or another clone's */
  conversation: string;
  seq: number;
  time: string;
  /** that a skill or a preference was made of; the prompt is the last one's */
  memories?: string[];
}

/** A Mention is a file or a symbol that a prompt can name. The model is then shown it. */
export interface Mention {
  /** to put in the prompt, with its @ */
  text: string;
  name: string;
  /** "file", or a symbol's */
  kind: string;
  path: string;
}

/** Messages are those of a conversation, less what was rewound. They can begin another. */
export interface Messages {
  conversation: string;
  messages: Message[];
}

/** A Module is the source files in and under a folder, less those of the modules inside it. Where a folder has no others, each file is one. */
export interface Module {
  /** "." for the root */
  path: string;
  files: number;
  /** how many files of the focus it holds */
  touched: number;
  /** asking within it shows more */
  opens: boolean;
}

/** ModuleParams ask for a picture of the workspace, or of one folder. */
export interface ModuleParams {
  within?: string;
  /** on modules; default 24 */
  limit?: number;
  /** files, whose folders are opened first */
  focus?: string[];
}

/** Modules are folders of source files, grouped to fit a limit, and how they depend on each other. Tests' dependencies are left out. */
export interface Modules {
  /** in path order */
  modules: Module[];
  dependencies: Dependency[];
  /** source files in the smallest modules, which did not fit */
  omitted: number;
}

/** NameParams names a symbol, plainly or as Server.Close. */
export interface NameParams {
  name: string;
}

/** None stands for no parameters. */
export type None = Record<string, never>;

/** Overrides beat every other source of settings, for one turn. */
export interface Overrides {
  approval?: string;
  provider?: string;
  model?: string;
  reasoning_effort?: string;
  max_iterations?: number;
  no_project_context?: boolean;
  no_git_read?: boolean;
  allow_shell?: boolean;
  allow_fs_write?: boolean;
}

/** An Overview is all that is running or waits for the user, laid out for one editor. */
export interface Overview {
  /** the one prompted last first */
  conversations: Conversation[];
  /** by conversation, path and line */
  marks: Mark[];
  /** from OverviewRead */
  revision?: string;
}

/** OverviewQuery asks for the overview. */
export interface OverviewQuery {
  /** After is a revision. The answer waits until the overview differs from it, or a conversation has been prompted, made or deleted. */
  after?: string;
}

/** PathParams names a file, relative to the workspace or absolutely. */
export interface PathParams {
  path: string;
}

/** A Prompt is what began a turn. */
export interface Prompt {
  /** from 1 */
  number: number;
  /** of its user_message */
  seq: number;
  content: string;
  time: string;
}

/** Prompts are those that a conversation can be rewound to, in order. */
export interface Prompts {
  conversation: string;
  prompts: Prompt[];
}

/** A Provider is one that a turn can use. */
export interface Provider {
  name: string;
  description: string;
  /** those that Jarvis knows, the client's own choice first; any other may be named */
  models: string[];
  /** it has the key, address and model that it needs */
  ready: boolean;
  /** gives it a key, in the environment of `jarvis lsp`; "" if a key alone would not connect it */
  key_variable: string;
}

/** QueueParams name some of a conversation's queued prompts, by default all. */
export interface QueueParams {
  conversation?: string;
  queued?: number[];
}

/** A QueuedPrompt waits for a turn to end, or to take a step. */
export interface QueuedPrompt {
  queued: number;
  title: string;
  steer: boolean;
  /** until the user goes on */
  held?: boolean;
}

/** RecallParams give a task. */
export interface RecallParams {
  task: string;
}

/** A Reference is a line that uses a name. */
export interface Reference {
  path: string;
  line: number;
  name: string;
  kind: string;
  /** false if it may mean another thing of the same name */
  certain: boolean;
  text: string;
}

/** A Refusal is the data of such an error. */
export interface Refusal {
  /** one of those below, if any fits */
  kind?: string;
}

/** RejectParams drop the selected hunks. */
export interface RejectParams {
  conversation?: string;
  hunks?: string[];
  /** files or folders */
  paths?: string[];
  /** for the model */
  reason?: string;
}

/** RetryParams begin a turn that works the selected conflicts out afresh. */
export interface RetryParams {
  conversation?: string;
  hunks?: string[];
  /** files or folders */
  paths?: string[];
  /** as in TurnParams */
  attended?: boolean;
  overrides?: Overrides;
}

/** RewindParams take a conversation, by default the one prompted last, back to just before a prompt. */
export interface RewindParams {
  /** only this one's */
  conversation?: string;
  /** lines that were changed since stay, and do not stop the rest */
  partial?: boolean;
  /** of the prompt */
  number: number;
}

/** Rewound is what a rewind took back. */
export interface Rewound {
  conversation: string;
  hunks: Hunk[];
  /** for git apply, without conflicts; base64, since files need not be UTF-8 */
  patch: string;
  branch?: Branch;
  /** of the whole draft, from jarvis/draft/get */
  check?: CheckResult;
  /** after a landing: the files that changed only in a buffer */
  unsaved: string[];
  /** for the user: what was left out, or matched loosely */
  notes: string[];
  /** its content, to edit and send again */
  prompt: string;
}

/** A Run is a stretch of one side of a hunk. It may span lines. */
export interface Run {
  text: string;
  /** these are words that the other side lacks */
  changed?: boolean;
}

/** A Selection picks the hunks that it names, and those in its paths. With both left out, it is all of the draft that an agent changed last. */
export interface Selection {
  conversation?: string;
  hunks?: string[];
  /** files or folders */
  paths?: string[];
}

/** A Setting is one that is in effect for the client. */
export interface Setting {
  key: string;
  value: string;
  /** "default", a file or a variable */
  source: string;
}

/** A Skill holds instructions for one kind of task. A prompt calls for a written one as $NAME; a forged one is recalled. */
export interface Skill {
  name: string;
  description: string;
  /** workspace, user, "plugin NAME", or forged */
  source: string;
  /** of its folder, absolute; "" if it is forged */
  path: string;
  /** of a forged one's memory, as is the state */
  id?: string;
  state?: string;
}

/** Skills are those in effect. */
export interface Skills {
  skills: Skill[];
  forged: Skill[];
  /** why others are skipped */
  problems: string[];
}

/** Status is what Jarvis sees, and what waits for the user. */
export interface Status {
  root: string;
  /** "git" or "none" */
  vcs: string;
  branch: string;
  head: string;
  dirty: boolean;
  daemon: Daemon;
  index: IndexState;
  provider: string;
  model: string;
  settings: Setting[];
  /** about the provider */
  notice?: string;
  approval: string;
  /** overlay, mirror or none */
  sandbox: string;
  sandbox_reason: string;
  /** the guarantees that it cannot keep here */
  sandbox_gaps: string[];
  /** that are running */
  jobs: Job[];
  mcp_servers: MCPStatus[];
  editors: string[];
  unsaved: string[];
  /** those that are running, or wait for the user */
  conversations: Conversation[];
  /** each with its remedy */
  problems: string[];
}

/** StopParams asks the daemon to exit. */
export interface StopParams {
  /** only if it has no turn and no job */
  if_idle?: boolean;
}

/** Stopping says whether it will. */
export interface Stopping {
  stopping: boolean;
}

/** A Symbol is a definition. */
export interface Symbol {
  path: string;
  line: number;
  name: string;
  kind: string;
  container: string;
  signature: string;
}

/** TodoFields are what can be set of a todo. */
export interface TodoFields {
  title?: string;
  status?: string;
  notes?: string;
}

/** TodoIDs name todos. */
export interface TodoIDs {
  ids: string[];
}

/** TodoParams change a todo. What is left out stays as it is. */
export interface TodoParams {
  id: string;
  title?: string;
  status?: string;
  notes?: string;
}

/** TodoQuery chooses todos. */
export interface TodoQuery {
  status?: string;
  /** a revision; the answer waits until the list differs from it */
  after?: string;
}

/** Todos are a list of them, the open ones first. */
export interface Todos {
  todos: Todo[];
  /** past the limit */
  omitted: number;
  revision: string;
}

/** A Tool is one that another agent can call. */
export interface Tool {
  name: string;
  description: string;
  schema: unknown;
  /** reads, edits (the draft), runs, reaches (beyond the sandbox) or notes (todos) */
  effect: string;
}

/** A Turn is a place in a conversation's log: the events numbered above After. */
export interface Turn {
  conversation: string;
  after: number;
  /** if its prompt was queued instead, that event's number; TurnAwait gives its place */
  queued?: number;
}

/** TurnParams begins a turn. */
export interface TurnParams {
  /** Prompt may be "" in a conversation that continues: the turn then takes the last one's offer, or else the first queued prompt. */
  prompt: string;
  images?: Image[];
  focus?: Focus;
  /** continues this one */
  conversation?: string;
  /** continues the latest */
  continue?: boolean;
  /** only plans */
  plan?: boolean;
  /** an orchestrator hands the work to workers */
  team?: boolean;
  /** If a turn is running there, Queue waits for its end, and Steer for its next step. */
  queue?: boolean;
  steer?: boolean;
  /** Attended says that somebody can answer approvals and questions for as long as this connection lasts. */
  attended?: boolean;
  overrides?: Overrides;
}

/** UndoParams ask for the last landing to be taken back, or the last undo. */
export interface UndoParams {
  /** only this one's */
  conversation?: string;
  /** lines that were changed since stay, and do not stop the rest */
  partial?: boolean;
}

/** Welcome answers Hello. */
export interface Welcome {
  version: string;
  pid: number;
  /** FrameBytes is the most that a frame to it may hold. */
  frame_bytes: number;
}

/** Workspace is a root and its git state. */
export interface Workspace {
  root: string;
  /** "git" or "none" */
  vcs: string;
  branch: string;
  head: string;
  dirty: boolean;
}

export interface Methods {
  "jarvis/approval/decide": { params: Decision; result: Approval };
  "jarvis/buffer/offer": { params: BufferHolder; result: None };
  "jarvis/buffer/read": { params: PathParams; result: BufferText };
  "jarvis/buffer/write": { params: BufferText; result: None };
  "jarvis/conversation/compact": { params: CompactParams; result: Compaction };
  "jarvis/conversation/create": { params: CreateParams; result: Listed };
  "jarvis/conversation/delete": { params: DeleteParams; result: Listed };
  "jarvis/conversation/get": { params: ConversationParams; result: Listed };
  "jarvis/conversation/list": { params: ListParams; result: Listed[] };
  "jarvis/conversation/messages": { params: ConversationParams; result: Messages };
  "jarvis/conversation/prompts": { params: ConversationParams; result: Prompts };
  "jarvis/conversation/rewind": { params: RewindParams; result: Rewound };
  "jarvis/daemon/hello": { params: Hello; result: Welcome };
  "jarvis/daemon/status": { params: None; result: Status };
  "jarvis/daemon/stop": { params: StopParams; result: Stopping };
  "jarvis/document/export": { params: ExportParams; result: Document };
  "jarvis/document/import": { params: ImportParams; result: Draft };
  "jarvis/draft/accept": { params: AcceptParams; result: Draft };
  "jarvis/draft/file": { params: FileParams; result: FileTexts };
  "jarvis/draft/get": { params: Selection; result: Draft };
  "jarvis/draft/reject": { params: RejectParams; result: Draft };
  "jarvis/draft/retry": { params: RetryParams; result: Turn };
  "jarvis/draft/verify": { params: Selection; result: CheckResult };
  "jarvis/events/read": { params: Turn; result: Event[] };
  "jarvis/grants/forget": { params: None; result: Grants };
  "jarvis/grants/list": { params: None; result: Grants };
  "jarvis/health/get": { params: None; result: Health };
  "jarvis/index/complete": { params: CompleteParams; result: Mention[] };
  "jarvis/index/definitions": { params: NameParams; result: Symbol[] };
  "jarvis/index/grep": { params: GrepParams; result: Matches };
  "jarvis/index/impact": { params: ImpactParams; result: Impact };
  "jarvis/index/locate": { params: LocateParams; result: Located[] };
  "jarvis/index/map": { params: MapParams; result: Map };
  "jarvis/index/modules": { params: ModuleParams; result: Modules };
  "jarvis/index/outline": { params: PathParams; result: Symbol[] };
  "jarvis/index/references": { params: NameParams; result: Reference[] };
  "jarvis/index/status": { params: None; result: IndexProgress };
  "jarvis/index/symbols": { params: NameParams; result: Symbol[] };
  "jarvis/index/unparsed": { params: NameParams; result: string[] };
  "jarvis/job/stop": { params: JobParams; result: Job };
  "jarvis/landing/redo": { params: UndoParams; result: Draft };
  "jarvis/landing/undo": { params: UndoParams; result: Draft };
  "jarvis/markdown/parse": { params: MarkdownParams; result: Markup[] };
  "jarvis/memory/forget": { params: MemoryParams; result: Memory };
  "jarvis/memory/get": { params: MemoryParams; result: Memory };
  "jarvis/memory/list": { params: MemoryQuery; result: Memories };
  "jarvis/memory/recall": { params: RecallParams; result: Recalled };
  "jarvis/overview/read": { params: OverviewQuery; result: Overview };
  "jarvis/project/check": { params: None; result: CheckResult };
  "jarvis/project/fix": { params: FixParams; result: Turn };
  "jarvis/provider/list": { params: None; result: Provider[] };
  "jarvis/question/answer": { params: Answer; result: Answered };
  "jarvis/queue/drop": { params: QueueParams; result: QueuedPrompt[] };
  "jarvis/skill/list": { params: None; result: Skills };
  "jarvis/todo/add": { params: TodoFields; result: Todo };
  "jarvis/todo/delete": { params: TodoIDs; result: TodoIDs };
  "jarvis/todo/list": { params: TodoQuery; result: Todos };
  "jarvis/todo/update": { params: TodoParams; result: Todo };
  "jarvis/tool/call": { params: CallParams; result: CallResult };
  "jarvis/tool/list": { params: None; result: Tool[] };
  "jarvis/turn/await": { params: Turn; result: Turn };
  "jarvis/turn/cancel": { params: ConversationParams; result: ConversationParams };
  "jarvis/turn/rate": { params: FeedbackParams; result: Memory };
  "jarvis/turn/start": { params: TurnParams; result: Turn };
}

export interface Notifications {
  "jarvis/buffer/dirty": { params: Buffer };
  "jarvis/diagnostics/report": { params: Diagnostics };
  "jarvis/files/landed": { params: Landed };
  "jarvis/overview/changed": { params: Overview };
  "jarvis/turn/began": { params: Turn };
}
