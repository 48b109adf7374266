package wire

// EditorOptions are the initializationOptions of an editor.
type EditorOptions struct {
	Navigation bool `json:"navigation,omitzero"` // serve definitions, references and symbols
	// Draws says that it shows turns, hunks, approvals and questions itself. It then gets
	// the jarvis/* notifications, and none of that as diagnostics, progress or messages.
	Draws bool `json:"draws,omitzero"`
}

// An Overview is all that is running or waits for the user, laid out for one editor.
type Overview struct {
	Conversations []Conversation `json:"conversations"`     // the one prompted last first
	Marks         []Mark         `json:"marks"`             // by conversation, path and line
	Revision      string         `json:"revision,omitzero"` // from OverviewRead
}

// OverviewQuery asks for the overview.
type OverviewQuery struct {
	// After is a revision. The answer waits until the overview differs from it, or a conversation has been prompted, made or deleted.
	After string `json:"after,omitzero"`
}

// A Mark is a hunk, at its place in the editor's own text.
type Mark struct {
	ID           string `json:"id"`
	Conversation string `json:"conversation"`
	Path         string `json:"path"`             // of the file that it is shown in
	URI          string `json:"uri"`              // the same, as the editor spells it
	Version      *int32 `json:"version,omitzero"` // of the document that Line counts in, if it is open
	Kind         string `json:"kind"`             // edit, create, delete, rename, or for a mode, a link or a binary file: other
	Title        string `json:"title"`            // one line
	Conflict     bool   `json:"conflict"`
	Line         int    `json:"line"`    // the first that it replaces, or that it goes above; one past the last, to append
	Removed      int    `json:"removed"` // how many it replaces
	Added        int    `json:"added"`
	Old          []Run  `json:"old"` // of an edit, the text of those lines; every line ending is LF
	New          []Run  `json:"new"` // of an edit or a new file, what takes their place
	Cut          bool   `json:"cut"` // Old or New is not whole; DraftFile has all
}

// A Run is a stretch of one side of a hunk. It may span lines.
type Run struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitzero"` // these are words that the other side lacks
}

// Landed names the files that a landing or an undo has changed, through any door.
type Landed struct {
	URIs    []string          `json:"uris"`
	Renamed map[string]string `json:"renamed"` // new URIs, by old
}

// FileParams name a file of a draft, by default of the one that an agent changed last.
type FileParams struct {
	Conversation string `json:"conversation,omitzero"`
	Path         string `json:"path"`
}

// FileTexts are a file's text now, and as it would be with its hunks, conflicts too. A side that is absent or binary is "".
type FileTexts struct {
	Current  string `json:"current"`
	Proposed string `json:"proposed"`
}

// A Focus is the selection that a prompt is about.
type Focus struct {
	Path      string `json:"path"` // or a file: URI
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
}

// A Buffer names an open document.
type Buffer struct {
	URI string `json:"uri"`
}

// A BufferHolder is an editor that has to be asked for each file's text.
type BufferHolder struct {
	Name string `json:"name"`
}

// BufferText is all of a file, as that editor has it.
type BufferText struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Diagnostics are all that other tools now report in one file. They replace the last.
type Diagnostics struct {
	URI         string       `json:"uri"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// A Diagnostic is one of those.
type Diagnostic struct {
	Line     int    `json:"line"`
	Severity int    `json:"severity"` // as in LSP, from 1 for an error to 4 for a hint
	Message  string `json:"message"`
	Source   string `json:"source,omitzero"`
}

// CompleteParams are what the user has typed after an @.
type CompleteParams struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitzero"` // default 20
}

// A Mention is a file or a symbol that a prompt can name. The model is then shown it.
type Mention struct {
	Text string `json:"text"` // to put in the prompt, with its @
	Name string `json:"name"`
	Kind string `json:"kind"` // "file", or a symbol's
	Path string `json:"path"`
}

// A Provider is one that a turn can use.
type Provider struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Models      []string `json:"models"`       // those that Jarvis knows, the client's own choice first; any other may be named
	Ready       bool     `json:"ready"`        // it has the key, address and model that it needs
	KeyVariable string   `json:"key_variable"` // gives it a key, in the environment of `jarvis lsp`; "" if a key alone would not connect it
}
