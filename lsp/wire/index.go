package wire

// IndexState says how far indexing has come. Queries are answered in full in either state.
type IndexState struct {
	State   string `json:"state"` // Indexing or Ready
	Files   int    `json:"files"`
	Pending int    `json:"pending"`
	Symbols int    `json:"symbols"`
	Watches int    `json:"watches"`
}

// The states of the index.
const (
	Indexing = "indexing"
	Ready    = "ready"
)

// NameParams names a symbol, plainly or as Server.Close.
type NameParams struct {
	Name string `json:"name"`
}

// PathParams names a file, relative to the workspace or absolutely.
type PathParams struct {
	Path string `json:"path"`
}

// GrepParams asks for the lines that match an RE2 pattern.
type GrepParams struct {
	Pattern    string `json:"pattern"`
	Literal    bool   `json:"literal,omitzero"`
	IgnoreCase bool   `json:"ignore_case,omitzero"`
	Glob       string `json:"glob,omitzero"`
}

// A Symbol is a definition.
type Symbol struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Container string `json:"container"`
	Signature string `json:"signature"`
}

// A Reference is a line that uses a name.
type Reference struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Certain bool   `json:"certain"` // false if it may mean another thing of the same name
	Text    string `json:"text"`
}

// A Match is a line that a search found.
type Match struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}
