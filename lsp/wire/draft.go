package wire

import "time"

// A Selection picks the hunks that it names, and those in its paths.
// With both left out, it is all of the draft that an agent changed last.
type Selection struct {
	Conversation string   `json:"conversation,omitzero"`
	Hunks        []string `json:"hunks,omitzero"`
	Paths        []string `json:"paths,omitzero"` // files or folders
}

// AcceptParams land the selected hunks.
type AcceptParams struct {
	Selection
	Force  bool     `json:"force,omitzero"`  // a conflict replaces the user's lines
	Forced []string `json:"forced,omitzero"` // the same, for only these of the hunks
}

// RejectParams drop the selected hunks.
type RejectParams struct {
	Selection
	Reason string `json:"reason,omitzero"` // for the model
}

// A Draft is the hunks that a request was about.
type Draft struct {
	Conversation string       `json:"conversation"`
	Hunks        []Hunk       `json:"hunks"`
	Patch        []byte       `json:"patch"` // for git apply, without conflicts; base64, since files need not be UTF-8
	Branch       *Branch      `json:"branch,omitzero"`
	Check        *CheckResult `json:"check,omitzero"` // of the whole draft, from jarvis/draft/get
	Unsaved      []string     `json:"unsaved"`        // after a landing: the files that changed only in a buffer
	Notes        []string     `json:"notes"`          // for the user: what was left out, or matched loosely
}

// A Branch is the one that a draft was made on.
type Branch struct {
	Name string `json:"name"`
	Left bool   `json:"left"` // the work tree is no longer on it
}

// A Hunk is one difference between the user's text and the proposed one.
type Hunk struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Line     int    `json:"line"` // the first changed line in the current text
	Diff     string `json:"diff"`
	Conflict bool   `json:"conflict"`
}

// RetryParams begin a turn that works the selected conflicts out afresh.
type RetryParams struct {
	Selection
	Attended  bool      `json:"attended,omitzero"` // as in TurnParams
	Overrides Overrides `json:"overrides,omitzero"`
}

// UndoParams ask for the last landing to be taken back, or the last undo.
type UndoParams struct {
	Conversation string `json:"conversation,omitzero"` // only this one's
	Partial      bool   `json:"partial,omitzero"`      // lines that were changed since stay, and do not stop the rest
}

// Prompts are those that a conversation can be rewound to, in order.
type Prompts struct {
	Conversation string   `json:"conversation"`
	Prompts      []Prompt `json:"prompts"`
}

// A Prompt is what began a turn.
type Prompt struct {
	Number  int       `json:"number"` // from 1
	Seq     int64     `json:"seq"`    // of its user_message
	Content string    `json:"content"`
	Time    time.Time `json:"time"`
}

// RewindParams take a conversation, by default the one prompted last, back to just before a prompt.
type RewindParams struct {
	UndoParams
	Number int `json:"number"` // of the prompt
}

// Rewound is what a rewind took back.
type Rewound struct {
	Draft
	Prompt string `json:"prompt"` // its content, to edit and send again
}

// ExportParams say what to write: a "patch", "changes", a "snapshot" or a "log".
type ExportParams struct {
	Selection
	What string `json:"what"`
}

// A Document is what was exported.
type Document struct {
	Content []byte   `json:"content"` // base64
	Notes   []string `json:"notes,omitzero"`
}

// ImportParams make a draft of a patch, a change set or a snapshot.
type ImportParams struct {
	Name    string `json:"name,omitzero"` // what to call it
	Content []byte `json:"content"`       // base64
}
