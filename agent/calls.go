package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/tool"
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

// A plan replaces the one before it, so two updates must keep their order.
func onlyReads(call event.Call) bool {
	return call.Name != "plan.update" && slices.ContainsFunc(tool.All(), func(t *tool.Tool) bool {
		return t.Name == call.Name && t.Effect == guard.Reads
	})
}

// runCall records a call's start and result. A bad call is a result like any
// other: the only error is a failure to store.
func (t *turn) runCall(ctx context.Context, call event.Call) ([]string, error) {
	if err := t.conversation.append(event.ToolStart(call)); err != nil {
		return nil, err
	}
	began := time.Now()
	var result tool.Result
	err := t.contain(func() (err error) {
		result, err = t.perform(ctx, call)
		return err
	})
	switch {
	case err != nil && ctx.Err() != nil:
		result = tool.Result{Text: "cancelled: the user stopped the turn before this call finished", Failed: true}
	case err != nil:
		result = tool.Result{Text: err.Error(), Failed: true}
	case result.Plan != nil:
		if err := t.conversation.append(*result.Plan); err != nil {
			return nil, err
		}
	}
	t.conversation.known.learn(result.Read)
	return result.Touched, t.conversation.append(event.ToolEnd{
		ID: call.ID, Error: result.Failed, Seen: result.Seen, DurationMS: time.Since(began).Milliseconds(),
		Content: t.redact(strings.ToValidUTF8(result.Text, "\uFFFD")),
	})
}

// perform takes one call past the guard, and runs it.
func (t *turn) perform(ctx context.Context, call event.Call) (tool.Result, error) {
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	called, err := t.findTool(call.Name)
	if err != nil {
		return tool.Result{}, err
	}
	verdict := t.Settings.Mode.Judge(called.Effect)
	if verdict == guard.Refused {
		return tool.Result{}, denied("the approval mode is deny, so you can only read and plan")
	}
	action, err := called.Bind(call.Arguments)
	if err != nil {
		return tool.Result{}, err
	}
	if called.Effect == guard.Edits {
		return t.edit(ctx, call, verdict, action)
	}
	if err := t.consent(ctx, call, verdict, call.Subject()); err != nil {
		return tool.Result{}, err
	}
	env, err := t.env(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	env.Progress = func(stream, content string) {
		t.conversation.stream(event.ToolProgress{ID: call.ID, Stream: stream, Content: t.redact(content)})
	}
	return action(ctx, env)
}

func (t *turn) findTool(name string) (*tool.Tool, error) {
	if setting := t.Settings.Disabled[name]; setting != "" {
		return nil, denied(fmt.Sprintf("%s is turned off by %s", name, setting))
	}
	var names []string
	for _, offered := range t.tools() {
		if offered.Name == name {
			return offered, nil
		}
		names = append(names, offered.Name)
	}
	return nil, fmt.Errorf("unknown tool %q; call one of %s", name, strings.Join(names, ", "))
}

func denied(reason string) error { return errors.New("tool denied: " + reason) }

// env returns what a tool sees now: the disk, the buffers, then the draft.
func (t *turn) env(ctx context.Context) (tool.Env, error) {
	env, _, err := t.envAndAwareness(ctx)
	return env, err
}

func (t *turn) envAndAwareness(ctx context.Context) (tool.Env, awareness, error) {
	snapshot, pending, err := t.conversation.view(ctx)
	if err != nil {
		return tool.Env{}, awareness{}, err
	}
	events, err := t.conversation.live()
	known := awarenessOf(events)
	return tool.Env{
		Snapshot: pending.Over(snapshot), Draft: pending, Seen: known.seen,
		Limits: t.Settings.Limits, Environ: t.Settings.Environ, ReadsGit: t.Settings.Disabled["git.status"] == "",
	}, known, err
}
