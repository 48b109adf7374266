package event

// CheckStart says that Jarvis runs a check.
type CheckStart struct {
	Command  string `json:"command"`
	Baseline bool   `json:"baseline,omitempty"` // without the changes, to see if it failed before
}

// CheckResult says how some content fared in its checks.
type CheckResult struct {
	Status      string   `json:"status"` // as of a Check; of a draft, also OutOfDate
	Checks      []Check  `json:"checks"`
	Note        string   `json:"note,omitempty"`        // why nothing was checked
	Hunks       []string `json:"hunks,omitempty"`       // if only these of the draft were
	Fingerprint string   `json:"fingerprint,omitempty"` // the same for the same text of the whole workspace
}

// A Check is one command's outcome.
type Check struct {
	Command  string    `json:"command"`
	Status   string    `json:"status"`         // Passed, Failed, AlreadyFailing or NotChecked
	Note     string    `json:"note,omitempty"` // why it gave no verdict
	Failures []Failure `json:"failures,omitempty"`
	Output   string    `json:"output,omitempty"` // head and tail, if it did not pass
}

// A Failure is a compiler's error or a failed test.
type Failure struct {
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Test    string `json:"test,omitempty"`
	Message string `json:"message"`
	Already bool   `json:"already,omitempty"` // it fails without the changes too
}

// The statuses of checks.
const (
	Passed         = "passed"
	Failed         = "failed"
	AlreadyFailing = "already_failing" // all that fails does so without the changes too
	NotChecked     = "not_checked"
	OutOfDate      = "out_of_date"
)

// Type implements Data.
func (CheckStart) Type() string { return "check_start" }

// Type implements Data.
func (CheckResult) Type() string { return "check_result" }
