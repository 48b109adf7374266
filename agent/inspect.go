package agent

import (
	"context"
	"errors"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/verify"
	"jarvis/agent/phrase"
	"jarvis/agent/shadow"
	"jarvis/agent/team"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// An assignment is a worker with a subtask, whose result is inspected before it joins the lead's draft.
type assignment struct {
	*worker
	subtask team.Subtask
}

// A verdict is the inspector's. With no reasons, the work has joined.
type verdict struct {
	reasons []string
	final   bool // another try would not help
	files   []string
	checked string
}

// carryOut sees one subtask through. An error is the whole team's.
func (d delegation) carryOut(ctx context.Context, s team.Subtask, prompt string, images []event.Image) (team.Outcome, error) {
	role, _ := team.Named(d.Settings.Team.Roles, s.Role)
	a := assignment{subtask: s, worker: &worker{
		Worker: event.Worker{Subtask: s.ID}, lead: d.turn, call: d.call, role: role,
		showSteps: func(steps []event.PlanItem) error {
			return d.redraw(func(tree *team.Tree) { tree.SetSteps(s.ID, steps) })
		},
	}}
	if err := a.hire(role.System()); err != nil {
		return team.Outcome{}, err
	}
	defer a.conversation.dismiss()
	err := a.send(event.Orchestrator, a.Role, event.Assigned, event.Payload{Text: s.Task, Files: s.Paths})
	for revisions := 0; err == nil; revisions++ {
		var said string
		var v verdict
		switch said, v, err = a.attempt(ctx, prompt, images); {
		case err != nil:
		case len(v.reasons) == 0:
			return team.Outcome{Joined: true, Report: said, Files: v.files, Checked: v.checked},
				a.send(event.Inspector, event.Orchestrator, event.Joined, event.Payload{Text: v.checked, Files: v.files})
		case v.final || revisions == d.Settings.Team.Revisions:
			return team.Outcome{Reasons: v.reasons}, a.send(event.Inspector, event.Orchestrator, event.GivenUp, event.Payload{Reasons: v.reasons})
		default:
			prompt, images = team.Revision(v.reasons), nil
			err = a.send(event.Inspector, a.Role, event.SentBack, event.Payload{Reasons: v.reasons})
		}
	}
	return team.Outcome{}, err
}

func (a assignment) send(from, to, kind string, payload event.Payload) error {
	m, err := a.tell(from, to, kind, payload)
	if err != nil {
		return err
	}
	a.show(phrase.Message(m))
	return a.lead.redraw(func(tree *team.Tree) { tree.Follow(m) })
}

// attempt gives the worker a turn, and judges the result.
func (a assignment) attempt(ctx context.Context, prompt string, images []event.Image) (said string, v verdict, err error) {
	said, end, err := a.work(ctx, prompt, images)
	if err != nil {
		return said, v, err
	} else if done, _ := end.(event.Done); done.Outcome == event.StepLimit {
		return said, verdict{reasons: []string{team.OutOfSteps}}, nil
	} else if reason := shortfall(end); reason != "" {
		return said, verdict{reasons: []string{"The worker failed: " + reason}, final: true}, nil
	}
	if err := a.send(a.Role, event.Inspector, event.Reported, event.Payload{Text: said}); err != nil {
		return said, v, err
	}
	v, err = a.inspect(ctx, team.ReadReport(said))
	return said, v, err
}

// inspect checks the form, the scope, the syntax and the tests, and lets what passes join.
func (a assignment) inspect(ctx context.Context, report team.Report) (v verdict, err error) {
	if report.Blocked {
		return verdict{reasons: []string{"The worker is blocked: " + report.Text}, final: true}, nil
	}
	before, made, reasons, err := a.catchUp(ctx)
	if err != nil {
		return v, err
	}
	if faults := tool.SyntaxErrors(before.Draft.Over(before.Snapshot), made); faults != "" {
		reasons = append(reasons, strings.TrimSpace(faults))
	}
	if report.Text == "" {
		reasons = append(reasons, team.BadForm)
	}
	if len(reasons) > 0 { // tests of work that goes back anyway would tell little
		return verdict{reasons: reasons}, nil
	} else if len(made) == 0 {
		return verdict{checked: "nothing to check"}, nil
	}
	v, err = a.join(ctx, before, made)
	if _, denied := errors.AsType[denial](err); denied {
		return verdict{reasons: []string{"Its changes were not approved (" + err.Error() + ")"}, final: true}, ctx.Err()
	} else if errors.Is(err, errOvertakenByOthers) || errors.Is(err, errChangedMeanwhile) {
		return a.inspect(ctx, report)
	}
	return v, err
}

// catchUp moves the worker's changes onto the lead's draft as it is now, which it returns with them.
// Those that conflict or are out of scope are taken out, and given as reasons.
func (a assignment) catchUp(ctx context.Context) (before shadow.View, made draft.Draft, reasons []string, err error) {
	c := a.conversation
	c.editing.Lock()
	defer c.editing.Unlock()
	leads := a.lead.conversation.stored()
	_, seed := c.storedAndSeed()
	snapshot, own, err := c.view(ctx)
	if err != nil {
		return before, nil, nil, err
	}
	read := draft.In(snapshot)
	before = shadow.View{Snapshot: snapshot, Draft: leads.Rebase(read)}
	if made, err = own.Since(seed.Rebase(read), read); err != nil {
		return before, nil, nil, err
	}
	made, strayed := a.subtask.Sort(made)
	if strayed != "" {
		reasons = append(reasons, strayed)
	}
	made = made.Rebase(before.Draft.Reader(read))
	if conflicts := own.Conflicts().Only(draft.NotAmong(seed.IDs())).With(made.Conflicts()...); len(conflicts) > 0 {
		reasons = append(reasons, team.Clashed(conflicts))
	}
	made = made.Clean()
	files, err := before.Draft.Propose(made.Changes(), read)
	if err != nil {
		return before, nil, nil, err
	}
	return before, made, reasons, a.replace(before.Draft.With(files...), before.Draft, made.Paths())
}

// test runs the checks that the changes affect, in the worker's shadow. It returns how they fared, and the reason against the work if they failed.
func (a assignment) test(ctx context.Context, before shadow.View, made draft.Draft) (checked string, reasons []string, err error) {
	result := event.CheckResult{Status: event.NotChecked, Checks: []event.Check{}, Note: "[verify].auto is off"}
	if a.lead.Settings.Verify.Auto {
		after := shadow.View{Snapshot: before.Snapshot, Draft: a.conversation.stored()}
		if result, err = a.latest.check(ctx, before, after, made.Paths()); err != nil {
			return "", nil, err
		}
	}
	if failures := verify.Report(result, nil); failures != "" {
		reasons = []string{failures}
	}
	if checked = text.Abridge(phrase.Checks(result), 500); result.Status == event.NotChecked && len(result.Checks) == 0 {
		checked = phrase.Status(event.NotChecked) // the worker's log says why
	}
	return checked, reasons, a.conversation.append(result)
}

var errOvertakenByOthers = errors.New("other changes came first")

// join tests changes, and takes those that pass down the one write path, as an edit of the lead's.
// The approval comes first, since tests run what the worker wrote, and the lead could run nothing unapproved.
func (a assignment) join(ctx context.Context, before shadow.View, made draft.Draft) (v verdict, err error) {
	t := a.lead
	merge := func(_ context.Context, env tool.Env) (tool.Result, error) {
		merged := made.Rebase(env.Draft.Reader(draft.In(env.Snapshot)))
		if len(merged.Conflicts()) > 0 {
			return tool.Result{}, errOvertakenByOthers
		}
		reason := "the " + a.Role + " worker on " + a.Subtask + " has finished, and this lands unless it fails its checks"
		return tool.Result{Changes: merged.Changes(), Edit: merged, Subtask: a.Subtask, Reason: reason}, nil
	}
	call := event.Call{ID: t.conversation.claimID(""), Name: event.TeamJoin, Arguments: []byte("{}")}
	approved, err := t.approve(ctx, call, t.editVerdict(), merge)
	if err != nil {
		return v, err
	}
	if v.checked, v.reasons, err = a.test(ctx, before, made); err != nil || len(v.reasons) > 0 {
		return v, err
	}
	v.files = made.Paths()
	_, err = t.draft(ctx, t.editVerdict(), merge, approved)
	return v, err
}
