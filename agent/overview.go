package agent

import (
	"context"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/shadow"
)

// A Summary is the present state of one conversation.
type Summary struct {
	Record   // with Origin moved to where that line is now
	Running  bool
	Approval *event.ApprovalRequest // if one is waiting
	Question *event.Question        // likewise
	Draft    draft.Draft            // on the user's current text
	Branch   Branch
	Check    event.CheckResult
}

func (s Summary) isSettled() bool {
	return !s.Running && len(s.Draft)+len(s.Queue) == 0 && s.Offer == ""
}

// An Overview is what is running or waits for the user.
type Overview struct {
	Conversations []Summary // the one prompted last first
	Findings      []Finding
	Listing       string // differs once a conversation is made, prompted or deleted
	// The overview is out of date once either of these is closed.
	AgentChanged, FilesChanged <-chan struct{}
}

// Overview describes the conversations that are running, or have pending hunks, queued prompts or an offer.
func (a *Agent) Overview(ctx context.Context) (Overview, error) {
	overview := Overview{AgentChanged: a.Changed()}
	a.mu.Lock()
	var summaries []Summary
	var anchors []string
	all := a.where(func(*conversation) bool { return true })
	for i, c := range all {
		summary := Summary{Record: c.record, Running: isRunning(c), Draft: c.draft}
		if i == 0 {
			overview.Listing = fmt.Sprint(len(all), c.id, c.record.Prompted.UnixNano())
		} else { // the user has moved on
			summary.Offer = ""
		}
		if summary.isSettled() {
			continue
		}
		summary.Question, summary.Approval = awaited[event.Question](c), awaited[event.ApprovalRequest](c)
		summaries, anchors = append(summaries, summary), append(anchors, c.anchor)
	}
	a.mu.Unlock()
	if len(summaries)+len(a.lastFindings().texts) == 0 {
		return overview, nil
	}
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return overview, err
	}
	for i := range summaries {
		s := &summaries[i]
		s.Draft, s.Branch = s.Draft.Rebase(draft.In(snapshot)), a.branchOf(s.Record)
		s.Check = s.standing(shadow.View{Snapshot: snapshot, Draft: s.Draft})
		if current, err := snapshot.Read(s.Origin.Path); err == nil && anchors[i] != "" {
			s.Origin.Line = draft.Follow(anchors[i], current)(s.Origin.Line-1) + 1
		}
	}
	overview.FilesChanged, overview.Findings = snapshot.Superseded(), a.currentFindings(snapshot)
	overview.Conversations = slices.DeleteFunc(summaries, Summary.isSettled)
	return overview, nil
}

// Plan returns a conversation's latest plan. If id is "", it is that of the one prompted last.
func (a *Agent) Plan(id string) (event.PlanUpdate, error) {
	a.mu.Lock()
	found := a.where(func(c *conversation) bool { return id == "" || c.id == id })
	a.mu.Unlock()
	if len(found) == 0 {
		return event.PlanUpdate{}, nil
	}
	log, err := found[0].read()
	return memory.Plan(log.live), err
}

// Problems returns what the user should know of, and mend.
func (a *Agent) Problems() (problems []string) {
	if err := a.catchUp(); err != nil {
		problems = append(problems, err.Error())
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.problem != "" {
		problems = append(problems, a.problem)
	}
	return problems
}
