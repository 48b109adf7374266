package wire

// IndexState says how far indexing has come. Queries are answered in full in either state.
type IndexState struct {
	IndexProgress
	Symbols    int    `json:"symbols"`
	Watches    int    `json:"watches"`
	WatchFault string `json:"watch_fault,omitzero"` // why not every folder is watched, with the remedy
}

// IndexProgress is the part of the state that is cheap enough to poll.
type IndexProgress struct {
	State   string `json:"state"` // Indexing or Ready
	Files   int    `json:"files"`
	Pending int    `json:"pending"`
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

// Matches is what a search found.
type Matches struct {
	Matches []Match  `json:"matches"`
	Skipped []string `json:"skipped"` // files past the limit on size
}

// ImpactParams names a file or, if there is no such file, a symbol.
type ImpactParams struct {
	Subject string `json:"subject"`
}

// Impact is what a change can affect, nearest first.
type Impact struct {
	Files []string `json:"files"`
	Tests []string `json:"tests"`
}

// LocateParams asks for the files that a task needs.
type LocateParams struct {
	Task  string `json:"task"`
	Limit int    `json:"limit,omitzero"` // default 10
}

// Located is a ranked file. Scores are comparable only within one list.
type Located struct {
	Path    string   `json:"path"`
	Score   float64  `json:"score"`
	Symbols []Symbol `json:"symbols"`
}

// MapParams asks for an outline of the workspace.
type MapParams struct {
	Tokens int `json:"tokens,omitzero"` // default 2000
}

// A Map is the most used definitions, by file, the most important file first.
type Map struct {
	Files   []Located `json:"files"`
	Omitted int       `json:"omitted"` // source files that did not fit
}

// ModuleParams ask for a picture of the workspace, or of one folder.
type ModuleParams struct {
	Within string   `json:"within,omitzero"`
	Limit  int      `json:"limit,omitzero"` // on modules; default 24
	Focus  []string `json:"focus,omitzero"` // files, whose folders are opened first
}

// Modules are folders of source files, grouped to fit a limit, and how they depend on each other. Tests' dependencies are left out.
type Modules struct {
	Modules      []Module     `json:"modules"` // in path order
	Dependencies []Dependency `json:"dependencies"`
	Omitted      int          `json:"omitted"` // source files in the smallest modules, which did not fit
}

// A Module is the source files in and under a folder, less those of the modules inside it. Where a folder has no others, each file is one.
type Module struct {
	Path    string `json:"path"` // "." for the root
	Files   int    `json:"files"`
	Touched int    `json:"touched"` // how many files of the focus it holds
	Opens   bool   `json:"opens"`   // asking within it shows more
}

// A Dependency says that one module uses another.
type Dependency struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Files int    `json:"files"` // of From, that do
}
