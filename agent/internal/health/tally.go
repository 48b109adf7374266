// Package health scores a workspace's history.
//
// What is the user's own choice counts neither way: a cancelled turn, a denied call. Nor does a check that failed before.
package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/index/text"
)

// Types are those of the events that a Tally reads.
func Types() (names []string) {
	for _, data := range []event.Data{event.Done{}, event.Error{}, event.ToolStart{}, event.ToolEnd{}, event.DraftUpdate{}, event.CheckResult{}} {
		names = append(names, data.Type())
	}
	return names
}

type capability int

const (
	turns capability = iota
	tools
	edits
	checks
)

// An outcome is a success, or if it has an action, a failure.
type outcome struct {
	event.Evidence
	action     string // that might mend it
	overturned bool   // by a repair, an undo or a redo
}

// A Tally gathers outcomes. The zero value is ready.
type Tally struct {
	outcomes [checks + 1][]outcome
	calls    map[[2]string]string // by conversation and id, the tools of the calls that have not ended
	checked  map[string]int       // by conversation, the place of a check that a repair may yet overturn
}

const maxSummary = 160

// Add takes in an event. Those of one conversation must come in order.
func (t *Tally) Add(conversation string, e event.Event) {
	if t.calls == nil {
		t.calls, t.checked = map[[2]string]string{}, map[string]int{}
	}
	note := func(c capability, times int, summary, action string) {
		evidence := event.Evidence{Conversation: conversation, Seq: e.Seq, Time: e.Time, Summary: text.Abridge(summary, maxSummary)}
		t.outcomes[c] = append(t.outcomes[c], slices.Repeat([]outcome{{Evidence: evidence, action: action}}, times)...)
	}
	if e.EndsTurn() {
		delete(t.checked, conversation)
	}
	switch data := e.Data.(type) {
	case event.Done:
		if data.Outcome != event.Cancelled {
			note(turns, 1, "stopped: "+phrase.Status(data.Outcome), haltActions[data.Outcome])
		}
	case event.Error:
		note(turns, 1, data.Message, "Turns end in errors. Check the key, the model and the store with `jarvis doctor`.")
	case event.ToolStart:
		t.calls[[2]string{conversation, data.ID}] = data.Name
	case event.ToolEnd:
		call := [2]string{conversation, data.ID}
		if name, began := t.calls[call]; began && !data.Interrupted && !hasPrefix(data.Content, "tool denied:") {
			note(tools, 1, name+": "+data.Content, toolAction(name, data))
		}
		delete(t.calls, call)
	case event.DraftUpdate:
		t.review(conversation, data, note)
	case event.CheckResult:
		failed := slices.IndexFunc(data.Checks, func(c event.Check) bool { return c.Status == event.Failed })
		if failed < 0 && data.Status != event.Passed {
			return
		}
		if at, again := t.checked[conversation]; again {
			t.outcomes[checks][at].overturned = true
		}
		if t.checked[conversation] = len(t.outcomes[checks]); failed < 0 {
			note(checks, 1, "", "")
		} else {
			command := data.Checks[failed].Command
			note(checks, 1, phrase.Checks(data), fmt.Sprintf("Drafts are left failing `%s`. Raise [verify].repairs, or say in AGENTS.md what that check demands.", text.Abridge(command, maxSummary)))
		}
	}
}

var haltActions = map[string]string{
	event.StepLimit: "Turns reach the step limit. Give smaller tasks, or raise [agent].max_iterations.",
	event.Repeating: "The model goes in circles. Try a stronger one with --model.",
}

func toolAction(name string, result event.ToolEnd) string {
	switch {
	case !result.Error, hasPrefix(result.Content, "exit code "): // a command that ran has worked as a tool
		return ""
	case hasPrefix(result.Content, "stopped after "):
		return "Commands time out. Raise [tools].shell_timeout_ms."
	case hasPrefix(result.Content, "unknown tool", "wrong arguments", "the arguments are not"):
		return "The model writes bad calls. Check its tool calling with `jarvis doctor`, or try another --model."
	case name == "fs.edit" || name == "fs.patch":
		return "Edits often miss the text that they mean to replace. Try a stronger model with --model."
	}
	return fmt.Sprintf("%s fails most often. See why with `jarvis conversations show`; `jarvis status` has the state of the sandbox and of MCP servers.", name)
}

func (t *Tally) review(conversation string, update event.DraftUpdate, note func(capability, int, string, string)) {
	const action = "Hunks are often rejected or undone. Give a reason when you reject one, and put the rules that recur in AGENTS.md."
	summary := fmt.Sprintf("%s %s in %s: %s", update.Cause, text.Count(len(update.Hunks), "hunk"), strings.Join(update.Paths, ", "), update.Reason)
	// overturn discounts the conversation's latest good or bad outcomes, one for each hunk.
	overturn := func(good bool) {
		left := len(update.Hunks)
		for i, o := range slices.Backward(t.outcomes[edits]) {
			if left > 0 && o.Conversation == conversation && !o.overturned && good == (o.action == "") {
				t.outcomes[edits][i].overturned, left = true, left-1
			}
		}
	}
	switch update.Cause {
	case event.Redone:
		overturn(false)
		fallthrough
	case event.Accepted, event.Landed, event.Typed:
		note(edits, len(update.Hunks), "", "")
	case event.Undone:
		overturn(true)
		fallthrough
	case event.Rejected:
		note(edits, len(update.Hunks), strings.TrimSuffix(summary, ": "), action)
	}
}

func hasPrefix(content string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(content, prefix) })
}

// latest returns the outcomes that count, the last first.
func (t *Tally) latest(c capability) []outcome {
	const window = 200 // so that what has been mended stops counting
	all := slices.DeleteFunc(slices.Clone(t.outcomes[c]), func(o outcome) bool { return o.overturned })
	slices.SortFunc(all, func(a, b outcome) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Seq, a.Seq)) })
	return all[:min(len(all), window)]
}
