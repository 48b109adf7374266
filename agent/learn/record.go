package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/index/text"
)

const maxTask, maxLine, maxListed = 2000, 300, 24

// failedMark ends a stored step that went wrong.
const failedMark = " (failed)"

// Reflect notes how a turn went, from its events so far.
func Reflect(turn []event.Event, outcome string) event.Reflection {
	r := event.Reflection{Outcome: outcome, Tools: []string{}, DurationMS: time.Since(turn[0].Time).Milliseconds()}
	own := map[string]bool{}
	for _, e := range turn {
		switch data := e.Data.(type) {
		case event.AssistantMessage:
			r.Requests++
		case event.ToolStart:
			r.Tools = append(r.Tools, data.Name)
		case event.ToolEnd:
			r.Rework.FailedCalls += one(data.Error)
		case event.CheckResult:
			r.Rework.FailedChecks += one(data.Status == event.Failed)
		case event.AgentMessage:
			r.Rework.SentBack += one(data.Kind == event.SentBack)
		case event.Steer:
			r.Rework.Steered++
		case event.DraftUpdate:
			r.Rework.Reedits += one(slices.ContainsFunc(data.Replaces, func(id string) bool { return own[id] }))
			for _, id := range data.Hunks {
				own[id] = true
			}
		}
	}
	r.Tools = ends(slices.Compact(r.Tools))
	return r
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// ends keeps the start and the end of a long list.
func ends(list []string) []string {
	if len(list) <= maxListed {
		return list
	}
	return slices.Concat(list[:maxListed/2], []string{"…"}, list[len(list)-maxListed/2:])
}

// Task returns what a prompt is remembered and compared as. Jarvis's own prompts are long and all alike, so those are told by their place, or by what follows them.
func Task(said event.UserMessage) string {
	gists := map[string]string{prompt.Fix: "Fix the diagnostics", prompt.Explain: "Explain the code", prompt.Test: "Write tests", prompt.Document: "Write documentation comments"}
	if gist, own := gists[said.Content]; own {
		return gist + " in " + said.Origin.Path
	}
	return strings.NewReplacer(prompt.Mend+"\n", "Fix: ", prompt.Retry+"\n", "Make again: ").Replace(said.Content)
}

func (p *Episode) record(s Settings) Record {
	r := Record{
		AsOf: p.touched, Task: s.safe(Task(p.Prompt.Data.(event.UserMessage)), maxTask), Pending: len(p.pending),
		Rating: p.feedback.Rating, Feedback: s.safeLine(p.feedback.Content, 2*maxLine),
	}
	var standing []*landing
	r.Outcome, standing, r.Files, r.Refused = p.fate()
	for _, l := range standing {
		r.Landings = append(r.Landings, l.seq)
	}
	for _, e := range p.events {
		switch data := e.Data.(type) {
		case event.CheckResult:
			if r.Checks = ""; data.Status != event.NotChecked { // which teaches nothing
				r.Checks = s.safeLine(phrase.Checks(data), maxLine)
			}
		case event.Reflection:
			r.Effort = data
		case event.Recalled:
			if at := slices.IndexFunc(data.Items, func(item event.Recollection) bool { return item.Kind == event.Skill }); at >= 0 {
				r.Skill = data.Items[at].ID
			}
		}
	}
	r.Steps, r.Decisions = p.steps(func(path string) bool { // of a good example, only what the user took
		return r.kind() == event.Experience && slices.Contains(r.Refused, path) && !slices.Contains(r.Files, path)
	})
	reasons, echoes := p.reasons()
	r.Steps, r.Decisions, r.Reasons, r.Echoes = s.safeLines(r.Steps), s.safeLines(r.Decisions), s.safeLines(reasons), s.safeLines(echoes)
	r.Files, r.Refused = ends(r.Files), ends(r.Refused)
	return r
}

func (s Settings) safeLines(lines []string) (safe []string) {
	for _, line := range ends(lines) {
		safe = append(safe, s.safeLine(line, maxLine))
	}
	return safe
}

// steps returns what the episode did, but for its edits to some files, and what was decided on the way.
func (p *Episode) steps(leftOut func(path string) bool) (steps, decisions []string) {
	calls, question := map[string]event.Call{}, ""
	for _, e := range p.events {
		switch data := e.Data.(type) {
		case event.ToolStart:
			calls[data.ID] = data.Call()
		case event.ToolEnd:
			switch call := calls[data.ID]; call.Name {
			case "", "plan.update", "user.ask", "fs.edit", "fs.patch", "fs.write": // other events say more
			case "team.run":
				var plan struct{ Stack string }
				if json.Unmarshal(call.Arguments, &plan) == nil && plan.Stack != "" && !data.Error {
					decisions = append(decisions, "The stack: "+plan.Stack)
				}
			default:
				step := call.Name + " " + phrase.Subject(call)
				if data.Error {
					step += failedMark
				}
				steps = append(steps, step)
			}
		case event.DraftUpdate:
			if paths := slices.DeleteFunc(slices.Clone(data.Paths), leftOut); data.Cause == event.Proposed && len(paths) > 0 {
				steps = append(steps, "changed "+strings.Join(paths, ", "))
			}
		case event.AgentMessage:
			if data.Kind == event.Assigned && len(data.Payload.Files) > 0 {
				steps = append(steps, "gave "+data.Subtask+" to a "+data.To+" worker")
			} else if data.Kind == event.SentBack {
				steps = append(steps, data.Subtask+" was sent back: "+text.Abridge(data.Payload.Reasons[0], maxLine/2)+failedMark)
			}
		case event.Question:
			question = data.Question
		case event.Answer:
			if guard.AsksForSecret(question, data.Content) {
				data.Content = guard.Hidden
			}
			decisions = append(decisions, fmt.Sprintf("Asked %q, the user said: %s", text.Abridge(question, maxLine/2), data.Content))
		case event.Steer:
			decisions = append(decisions, "The user added: "+data.Content)
		}
	}
	return slices.Compact(steps), slices.Compact(decisions)
}

// concerns returns the files that an episode is about: those that it changed, or else those that it read.
func (p *Episode) concerns() []string {
	paths := slices.Collect(maps.Keys(p.paths))
	for _, e := range p.events {
		if end, ok := e.Data.(event.ToolEnd); ok && len(p.paths) == 0 {
			paths = slices.AppendSeq(paths, maps.Keys(end.Seen))
		}
	}
	return sorted(paths)
}

// transcript is what a model is shown of an episode, beyond its record.
func (p *Episode) transcript(s Settings) string {
	const maxPart, maxWhole = 1500, 10_000
	var out strings.Builder
	for _, e := range p.events {
		switch data := e.Data.(type) {
		case event.AssistantMessage:
			if data.Content != "" {
				fmt.Fprintf(&out, "Agent: %s\n", text.Prefix(data.Content, maxPart))
			}
			for _, call := range data.ToolCalls {
				fmt.Fprintf(&out, "Call: %s %s\n", call.Name, text.Abridge(phrase.Arguments(call), maxPart))
			}
		case event.ToolEnd:
			if data.Error {
				fmt.Fprintf(&out, "It failed: %s\n", text.Abridge(data.Content, maxLine))
			}
		case event.AgentMessage:
			if data.Kind != event.Assigned { // its call has said that
				fmt.Fprintf(&out, "%s\n", text.Abridge(phrase.Message(data), maxLine))
			}
		}
	}
	return s.Redact(strings.ToValidUTF8(text.Cut(out.String(), maxWhole, "to keep it short"), ""))
}
