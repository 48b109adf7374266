package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/memory"
	"jarvis/agent/internal/news"
	"jarvis/agent/phrase"
	"jarvis/agent/tool"
	"jarvis/index"
)

const maxParallelCalls = 8

// runCalls runs neighbouring calls that only read in parallel, and the others
// alone, in order. It returns the files that they touched.
func (t *turn) runCalls(ctx context.Context, calls []event.Call) ([]string, error) {
	touched := make([][]string, len(calls))
	for next := 0; next < len(calls); {
		end := next + 1
		for end < len(calls) && onlyReads(calls[next]) && onlyReads(calls[end]) {
			end++
		}
		var batch errgroup.Group
		batch.SetLimit(maxParallelCalls)
		for ; next < end; next++ {
			i := next
			batch.Go(func() (err error) {
				touched[i], err = t.runCall(ctx, calls[i])
				return err
			})
		}
		if err := batch.Wait(); err != nil {
			return nil, err
		}
	}
	return slices.Concat(touched...), ctx.Err()
}

// A plan replaces the one before it, and the user answers one question at a time, so those keep their order.
func onlyReads(call event.Call) bool {
	return call.Name != tool.PlanUpdate && call.Name != tool.UserAsk && slices.ContainsFunc(append(tool.All(), tool.TeamAsk), func(t *tool.Tool) bool {
		return t.Name == call.Name && t.Effect == guard.Reads
	})
}

// runCall records a call's start and result. A bad call is a result like any
// other: the only error is a failure to store.
func (t *turn) runCall(ctx context.Context, call event.Call) ([]string, error) {
	if err := t.conversation.append(t.signed(call)); err != nil {
		return nil, err
	}
	if t.worker != nil && call.Name != tool.PlanUpdate {
		t.worker.show(call.Name + " " + phrase.Subject(call))
	}
	began, waited := time.Now(), t.waited
	var result tool.Result
	err := t.agent.contain(func() (err error) {
		result, err = t.perform(ctx, call)
		return err
	})
	if errors.Is(err, index.ErrOutside) {
		err = guard.Refusal{Layer: guard.Boundary, Reason: err.Error()}
	}
	if refusal, ok := errors.AsType[guard.Refusal](err); ok {
		if err := t.audit(call, refusal.Layer, event.Deny, refusal.Reason); err != nil {
			return nil, err
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		result = tool.Result{Text: "cancelled: the user stopped the turn before this call finished", Failed: true, Interrupted: true}
	case err != nil:
		result = tool.Result{Text: err.Error(), Failed: true}
	case result.Plan != nil:
		if err := t.showPlan(*result.Plan); err != nil {
			return nil, err
		}
	}
	t.conversation.known.Learn(result.Read)
	if result.Images, err = t.Settings.checkImages(result.Images); err != nil {
		result.Text = tool.WithNotes(result.Text, "Its images are left out: "+err.Error())
	}
	return result.Touched, t.conversation.append(event.ToolEnd{
		ID: call.ID, Content: t.redact(strings.ToValidUTF8(result.Text, "\uFFFD")), Error: result.Failed, Interrupted: result.Interrupted,
		Seen: result.Seen, Images: result.Images, Found: result.Found, DurationMS: (time.Since(began) - (t.waited - waited)).Milliseconds(),
	})
}

func (t *turn) showPlan(plan event.PlanUpdate) error {
	if err := t.conversation.append(plan); err != nil || t.worker == nil {
		return err
	}
	return t.worker.showSteps(plan.Items)
}

// perform takes one call past the guard, and runs it.
func (t *turn) perform(ctx context.Context, call event.Call) (result tool.Result, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	called, action, err := t.admit(call)
	if err != nil {
		return result, err
	}
	t.agent.pollEditors(ctx, func() []string { return filesOf(call) })
	if called.Effect == guard.Edits {
		if result, err = t.edit(ctx, call, t.editVerdict(), action); err == nil {
			t.conversation.showJobs(ctx, t.Settings.Settings)
		}
		return result, err
	}
	env, err := t.env(ctx)
	if err != nil {
		return result, err
	}
	env.Run = func(ctx context.Context, command tool.Command) (tool.Result, error) {
		return t.execute(ctx, call, command)
	}
	env.Team = delegation{t, call.ID}
	env.Ask = func(ctx context.Context, question string, options []string) (string, error) {
		return t.askUser(ctx, event.Question{ID: call.ID, Question: question, Options: options})
	}
	if called.Effect == guard.Reaches {
		env.Permit = t.permitter(call)
		t.connect(&env)
	}
	result, err = action(ctx, env)
	t.head().meter.Add(called.Effect, len(result.Text))
	return result, err
}

// env returns what a tool sees now: the disk, the buffers, then the draft.
func (t *turn) env(ctx context.Context) (tool.Env, error) {
	env, _, err := t.envAndAwareness(ctx)
	return env, err
}

func (t *turn) envAndAwareness(ctx context.Context) (tool.Env, news.Awareness, error) {
	snapshot, pending, err := t.conversation.view(ctx)
	if err != nil {
		return tool.Env{}, news.Awareness{}, err
	}
	log, err := t.conversation.read()
	known := news.AwarenessOf(memory.Of(log.live).Events())
	return tool.Env{
		Snapshot: pending.Over(snapshot), Draft: pending, Seen: known.Seen,
		Limits: t.Settings.Limits, Policy: t.Settings.Policy, ReadsGit: t.Settings.Disabled["git.status"] == "",
		Environ: t.Settings.Environ, Outputs: t.agent.outputDir, Jobs: t.agent.shadows.Jobs(t.conversation.id), Todos: t.agent.Backlog(t.Settings),
		Others: t.tools.others, Skills: t.Settings.Skills, Health: t.agent.healthReport, Plan: t.Plan, Redact: t.redact,
		Diagnostics: func() []tool.Diagnostic { return t.agent.diagnostics(snapshot) },
	}, known, err
}
