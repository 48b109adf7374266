package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/agent/team"
	"jarvis/agent/tool"
)

// Team says how workers work.
type Team struct {
	Roles     []team.Role
	Workers   int // at once
	Revisions int // how often the inspector sends one subtask back
	// Model returns another model of the turn's provider.
	Model func(name string) (model.Provider, model.Traits, error)
}

// A crew is what the workers of one turn share.
type crew struct {
	asking sync.Mutex // the user is asked one thing at a time

	mu    sync.Mutex // guards the fields below, and keeps the tree's events in order
	tree  team.Tree
	seats chan struct{} // for workers that answer questions
}

// leads reports whether the turn is an orchestrator's. One that only plans needs no team.
func (t *turn) leads() bool { return t.Team && !t.Plan }

// system returns the system prompt. An orchestrator's replaces the coding one, whose steps it cannot take, and follows the user's own.
func (t *turn) system() string {
	if !t.leads() {
		return t.Settings.System
	}
	return strings.TrimSpace(strings.TrimPrefix(t.Settings.System, prompt.Coding) + "\n\n" + team.Orchestrator(t.Settings.Team.Roles))
}

// A delegation is one call that hands work to workers. It implements tool.Team.
type delegation struct {
	*turn
	call string
}

func (d delegation) Run(ctx context.Context, plan team.Plan) (tool.Result, error) {
	log, err := d.conversation.read()
	if err != nil {
		return tool.Result{}, err
	}
	finished := log.finished()
	if err := plan.Check(d.Settings.Team.Roles, finished); err != nil {
		return tool.Result{}, err
	}
	if plan.Kind == team.New && d.Attended != nil && !slices.ContainsFunc(log.live, settlesStack) {
		return tool.Result{}, errors.New(team.ProposeStack)
	}
	request, images := promptOf(log.currentTask()[0].Data)
	if err := d.redraw(func(tree *team.Tree) { tree.Add(request, plan, finished) }); err != nil {
		return tool.Result{}, err
	}
	outcomes, err := plan.Run(d.Settings.Team.Workers, finished, func(s team.Subtask, given map[string]team.Outcome) (outcome team.Outcome, err error) {
		if err := d.overruled(given); err != nil {
			return team.Outcome{Reasons: []string{"it was not begun"}}, err
		}
		err = d.agent.contain(func() (err error) {
			outcome, err = d.carryOut(ctx, s, plan.Assignment(s, request, given), images)
			return err
		})
		if err != nil {
			outcome.Reasons = []string{"it was stopped"}
		}
		return outcome, err
	})
	summary, whole := plan.Summary(outcomes)
	last := event.Blocked
	if ctx.Err() != nil { // the model should still hear what has finished
		summary, last = "cancelled: the turn was stopped before the team had finished.\n\n"+summary, event.Cancelled
	} else if err != nil {
		summary = "The team could not go on: " + err.Error() + "\n\n" + summary
	}
	return tool.Result{Text: summary, Failed: !whole, Interrupted: last == event.Cancelled}, d.redraw(func(tree *team.Tree) { tree.Stop(last) })
}

// overruled says why no other subtask should begin until the orchestrator has heard from the user.
func (d delegation) overruled(given map[string]team.Outcome) error {
	if slices.ContainsFunc(d.conversation.summary().Queue, d.isSteeredBy) {
		return errors.New("the user has a new prompt for you")
	}
	log, err := d.conversation.read()
	if err != nil {
		return err
	}
	finished := log.finished()
	for _, id := range slices.Sorted(maps.Keys(given)) {
		if given[id].Joined && !finished[id].Joined {
			return fmt.Errorf("the user has turned down work of %s, so it no longer counts as finished", id)
		}
	}
	return nil
}

// settlesStack reports whether an event shows that the user has been asked, or need not be.
func settlesStack(e event.Event) bool {
	switch data := e.Data.(type) {
	case event.Question:
		return true
	case event.AgentMessage:
		return data.From == event.Inspector
	case event.UserMessage:
		return data.Resumes
	case event.Recalled:
		return slices.ContainsFunc(data.Items, func(item event.Recollection) bool { return item.Kind == event.Skill })
	}
	return false
}

// redraw shows a change to the team.
func (t *turn) redraw(change func(*team.Tree)) error {
	t.crew.mu.Lock()
	defer t.crew.mu.Unlock()
	before := t.crew.tree.Plan()
	if change(&t.crew.tree); slices.Equal(before.Items, t.crew.tree.Plan().Items) {
		return nil
	}
	return t.conversation.append(t.crew.tree.Plan())
}

func (d delegation) Ask(ctx context.Context, question string) (string, error) {
	select {
	case d.seats() <- struct{}{}:
		defer func() { <-d.seats() }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	role, _ := team.Named(d.Settings.Team.Roles, team.General)
	w := &worker{Worker: event.Worker{Subtask: "question"}, lead: d.turn, call: d.call, role: role, onlyReads: true}
	if err := w.hire(team.Consulted); err != nil {
		return "", err
	}
	defer w.conversation.dismiss()
	asker := d.signed(event.Call{}).Agent
	if _, err := w.tell(asker, w.Role, event.Assigned, event.Payload{Text: question}); err != nil {
		return "", err
	}
	w.show(question)
	answer, end, err := w.work(ctx, question, nil)
	if reason := shortfall(end); err == nil && reason != "" {
		err = fmt.Errorf("the worker gave no answer: %s; ask a narrower question, or read for yourself", reason)
	}
	if err == nil {
		_, err = w.tell(w.Role, asker, event.Reported, event.Payload{Text: answer})
	}
	return answer, err
}

func (t *turn) seats() chan struct{} {
	t.crew.mu.Lock()
	defer t.crew.mu.Unlock()
	if t.crew.seats == nil {
		t.crew.seats = make(chan struct{}, t.Settings.Team.Workers)
	}
	return t.crew.seats
}

// shortfall says why a turn did not complete, or returns "".
func shortfall(end event.Data) string {
	switch end := end.(type) {
	case event.Error:
		return end.Message
	case event.Done:
		if end.Outcome != event.Completed {
			return "its turn ended as " + phrase.Status(end.Outcome)
		}
	}
	return ""
}
