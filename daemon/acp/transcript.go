package acp

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// A transcript turns events into updates.
type transcript struct {
	*session
	said, thought string // of the reply so far
	calls         map[string]*call
}

// A call is one that has begun.
type call struct {
	changes []sdk.ToolCallContent
	output  string
	shown   time.Time
}

func newTranscript(s *session) transcript { return transcript{session: s, calls: map[string]*call{}} }

func (t *transcript) draw(data event.Data) {
	switch e := data.(type) {
	case event.Delta:
		t.said += e.Content
		t.tell(sdk.UpdateAgentMessageText(e.Content))
	case event.ReasoningDelta:
		t.thought += e.Content
		t.tell(sdk.UpdateAgentThoughtText(e.Content))
	case event.AssistantMessage: // its pieces are not stored, so some or all may be new
		if rest, ok := strings.CutPrefix(e.Reasoning, t.thought); ok && rest != "" {
			t.tell(sdk.UpdateAgentThoughtText(rest))
		}
		if rest, ok := strings.CutPrefix(e.Content, t.said); ok && rest != "" {
			t.tell(sdk.UpdateAgentMessageText(rest))
		}
		t.said, t.thought = "", ""
	case event.Steer:
		t.tell(sdk.UpdateUserMessageText(e.Content))
	case event.Retry:
		t.said, t.thought = "", ""
		t.say("(%s)", phrase.Retry(e))
	case event.ToolStart:
		t.start(e.Call())
	case event.ToolProgress:
		t.progress(e)
	case event.ToolEnd:
		t.finish(e)
	case event.PlanUpdate:
		t.tell(planOf(e))
	case event.Recalled:
		for _, item := range e.Items {
			t.tell(sdk.UpdateAgentThoughtText("Recalled " + phrase.Recollection(item) + "\n\n"))
		}
	case event.Question:
		t.say("%s", questionOf(e))
	case event.CheckResult:
		t.say("Checks: %s", phrase.Checks(e))
	}
}

var kinds = map[string]sdk.ToolKind{
	"fs.read": sdk.ToolKindRead, "fs.list": sdk.ToolKindSearch, "fs.edit": sdk.ToolKindEdit, "fs.write": sdk.ToolKindEdit, "fs.patch": sdk.ToolKindEdit,
	"code.grep": sdk.ToolKindSearch, "code.symbol": sdk.ToolKindSearch, "code.references": sdk.ToolKindSearch, "code.locate": sdk.ToolKindSearch,
	"code.impact": sdk.ToolKindSearch, "code.outline": sdk.ToolKindRead, "shell.exec": sdk.ToolKindExecute, "http.fetch": sdk.ToolKindFetch,
	"browser.action": sdk.ToolKindFetch, event.ShellChanges: sdk.ToolKindEdit, event.DraftAccept: sdk.ToolKindEdit, event.TeamJoin: sdk.ToolKindEdit,
}

func kindOf(tool string) sdk.ToolKind {
	if kind, known := kinds[tool]; known {
		return kind
	}
	return sdk.ToolKindOther
}

func titleOf(c event.Call) string {
	const longest = 200
	return strings.TrimSpace(c.Name + " " + text.Abridge(phrase.Subject(c), longest))
}

func (t *transcript) start(c event.Call) {
	if c.Name == "plan.update" || c.Name == "user.ask" { // these are drawn as themselves
		return
	}
	var arguments struct {
		Path, Content, Diff string
		Old                 string `json:"old_string"`
		New                 string `json:"new_string"`
	}
	_ = json.Unmarshal(c.Arguments, &arguments) // what does not fit is not drawn
	begun, path := &call{}, t.absolute(arguments.Path)
	switch c.Name {
	case "fs.edit":
		begun.changes = append(begun.changes, sdk.ToolDiffContent(path, arguments.New, arguments.Old))
	case "fs.write":
		begun.changes = append(begun.changes, sdk.ToolDiffContent(path, arguments.Content))
	case "fs.patch":
		begun.changes = t.diffs(arguments.Diff)
	}
	options := []sdk.ToolCallStartOpt{sdk.WithStartKind(kindOf(c.Name)), sdk.WithStartStatus(sdk.ToolCallStatusInProgress), sdk.WithStartRawInput(c.Arguments), sdk.WithStartContent(begun.changes)}
	if kind := kindOf(c.Name); arguments.Path != "" && (kind == sdk.ToolKindRead || kind == sdk.ToolKindEdit) {
		options = append(options, sdk.WithStartLocations([]sdk.ToolCallLocation{{Path: path}}))
	}
	t.calls[c.ID] = begun
	t.tell(sdk.StartToolCall(sdk.ToolCallId(c.ID), titleOf(c), options...))
}

// progress shows the tail now and then, since each update replaces the whole of the last.
func (t *transcript) progress(e event.ToolProgress) {
	const tail, interval = 4 << 10, 200 * time.Millisecond
	c := t.calls[e.ID]
	if c == nil {
		return
	}
	c.output += e.Content
	if c.output = c.output[max(len(c.output)-tail, 0):]; time.Since(c.shown) > interval {
		c.shown = time.Now()
		t.tell(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), sdk.WithUpdateContent(verbatim(c.output))))
	}
}

func (t *transcript) finish(e event.ToolEnd) {
	c := t.calls[e.ID]
	if c == nil {
		return
	}
	status, content := sdk.ToolCallStatusFailed, verbatim(e.Content)
	if !e.Error {
		status, content = sdk.ToolCallStatusCompleted, append(c.changes, content...)
	}
	for _, image := range e.Images {
		content = append(content, sdk.ToolContent(sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType)))
	}
	delete(t.calls, e.ID)
	t.tell(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)))
}

func planOf(plan event.PlanUpdate) sdk.SessionUpdate {
	entries := []sdk.PlanEntry{}
	for _, item := range plan.Items {
		entry := sdk.PlanEntry{Content: strings.Repeat("· ", item.Depth) + phrase.Step(item), Priority: sdk.PlanEntryPriorityMedium, Status: sdk.PlanEntryStatus(item.Status)}
		if item.Status == event.Blocked || item.Status == event.Cancelled { // which ACP lacks
			entry.Content, entry.Status = entry.Content+" ("+item.Status+")", sdk.PlanEntryStatusPending
		}
		entries = append(entries, entry)
	}
	return sdk.UpdatePlan(entries...)
}

func questionOf(q event.Question) string {
	asked := q.Question + "\n"
	for i, option := range q.Options {
		asked += fmt.Sprintf("\n%d. %s", i+1, option)
	}
	return asked
}

func (s *session) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.root, path)
}
