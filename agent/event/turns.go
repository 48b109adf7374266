package event

// UserMessage begins a turn.
type UserMessage struct {
	Content  string   `json:"content"`
	Images   []Image  `json:"images,omitempty"`
	Provider string   `json:"provider"`
	Model    string   `json:"model"`
	Approval string   `json:"approval"`
	Plan     bool     `json:"plan,omitempty"` // the turn only plans
	Team     bool     `json:"team,omitempty"` // it leads a team
	Choices  Choices  `json:"choices,omitzero"`
	Origin   Place    `json:"origin,omitzero"`   // where in an editor the user asked
	Queued   int64    `json:"queued,omitempty"`  // the number of the event that queued it
	Resumes  bool     `json:"resumes,omitempty"` // it takes the last turn's offer, so the task is still that turn's
	Retries  []string `json:"retries,omitempty"` // the conflicts that it works out afresh, so the task is still theirs
	Given    bool     `json:"given,omitempty"`   // it and its replies came with the conversation, and did not run here
}

// Choices are what a prompt's own flags said of where its text may go. A turn that goes on from it keeps them.
type Choices struct {
	Provider         string `json:"provider,omitempty"`
	Model            string `json:"model,omitempty"`
	ReasoningEffort  string `json:"reasoning_effort,omitempty"`
	NoProjectContext bool   `json:"no_project_context,omitempty"`
	NoGitRead        bool   `json:"no_git_read,omitempty"`
}

// An Image goes with a prompt.
type Image struct {
	MediaType string `json:"media_type,omitempty"` // image/png, image/jpeg, image/gif or image/webp
	Data      []byte `json:"data"`
}

// A Place is a line of a file, counted from 1.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Queued is a prompt that came during a turn. It waits until a UserMessage, Steer or Unqueued names its number.
type Queued struct {
	Content  string  `json:"content"`
	Images   []Image `json:"images,omitempty"`
	Approval string  `json:"approval"`
	Plan     bool    `json:"plan,omitempty"`
	Team     bool    `json:"team,omitempty"`
	Choices  Choices `json:"choices,omitzero"`
	Steer    bool    `json:"steer,omitempty"` // it is for the running turn, if that takes another step
}

// Unqueued withdraws prompts.
type Unqueued struct {
	Queued []int64 `json:"queued"`
}

// Steer gives the running turn a queued prompt.
type Steer struct {
	Content string  `json:"content"`
	Images  []Image `json:"images,omitempty"`
	Queued  int64   `json:"queued"`
}

// Question is the model's, for the user. It waits until an Answer or a ToolEnd has its id.
type Question struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Options  []string `json:"options"`
}

// Answer is the user's, for a Question.
type Answer struct {
	ID      string `json:"id"`
	Content string `json:"content"`
}

// Retry says that a request failed, and will be made again. What it streamed does not count.
type Retry struct {
	Attempt int    `json:"attempt"` // counts the retries, from 1
	Of      int    `json:"of"`
	WaitMS  int64  `json:"wait_ms"`
	Message string `json:"message"`
}

// Done ends a turn that did not fail.
type Done struct {
	Outcome string `json:"outcome"`           // Completed, Cancelled, StepLimit or Repeating
	Offer   string `json:"offer,omitempty"`   // GoOn or CarryOut
	Waiting int    `json:"waiting,omitempty"` // the queued prompts that now run by themselves
}

// The outcomes of a turn that Jarvis stopped.
const (
	StepLimit = "step_limit"
	Repeating = "repeating"
)

// The offers with which a turn may end. Continuing with no prompt takes one.
const (
	GoOn     = "go_on"
	CarryOut = "carry_out"
)

// Error ends a turn that failed. It offers to GoOn, unless it is Unfit.
type Error struct {
	Message string `json:"message"`
	Unfit   bool   `json:"unfit,omitempty"` // the model cannot take the prompt's length or images, so later requests leave those out
}

// Type implements Data.
func (UserMessage) Type() string { return "user_message" }

// Type implements Data.
func (Queued) Type() string { return "queued" }

// Type implements Data.
func (Unqueued) Type() string { return "unqueued" }

// Type implements Data.
func (Steer) Type() string { return "steer" }

// Type implements Data.
func (Question) Type() string { return "question" }

// Type implements Data.
func (Answer) Type() string { return "answer" }

// Type implements Data.
func (Retry) Type() string { return "retry" }

// Type implements Data.
func (Done) Type() string { return "done" }

// Type implements Data.
func (Error) Type() string { return "error" }
