package health

import (
	"slices"
	"testing"

	"jarvis/agent/event"
	. "jarvis/index/testkit"
)

func report(log ...event.Data) event.Health {
	var tally Tally
	for i, data := range log {
		tally.Add("c", event.Event{Seq: int64(i + 1), Data: data})
	}
	return tally.Report()
}

func TestATurnCountsOnlyItsLastCheck(t *testing.T) {
	checked := func(status, own string) event.Data {
		return event.CheckResult{Status: status, Checks: []event.Check{{Command: "go test", Status: own}}}
	}
	passed, failed, done := checked(event.Passed, event.Passed), checked(event.Failed, event.Failed), event.Done{Outcome: event.Completed}
	h := report(failed, passed, done, failed, failed, done, checked(event.Failed, event.AlreadyFailing), done)
	Equal(t, []int{h.Capabilities[checks].Good, h.Capabilities[checks].Sample}, []int{1, 2})
	Contains(t, h.Actions[0], "`go test`")
}

func TestOldFailuresStopCountingAndConfidenceGrows(t *testing.T) {
	log := slices.Concat([]event.Data{event.Error{Message: "long ago"}}, slices.Repeat([]event.Data{event.Done{Outcome: event.Completed}, event.Done{Outcome: event.Cancelled}}, 200))
	Equal(t, report(log...).Summary, "100 of 100, with high confidence")
	Equal(t, report(log[:5]...).Summary, "67 of 100, with low confidence")
}
