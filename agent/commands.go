package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/verify"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// Watchers of a turn get this much of a command's output as it runs. It is held in memory.
const maxStreamed = 1 << 20

// An execution is one command of the model's.
type execution struct {
	*turn
	tool.Command
	call     event.Call
	output   *shadow.Output
	hide     func(string) string
	streamed atomic.Int64
}

// execute runs a command, if the guard and the user let it.
func (t *turn) execute(ctx context.Context, call event.Call, command tool.Command) (tool.Result, error) {
	judged, err := t.admitCommand(ctx, call, command)
	if err != nil {
		return tool.Result{}, err
	}
	limits := t.Settings.Limits
	e := &execution{turn: t, Command: command, call: call, hide: t.redact, output: shadow.NewOutput(t.agent.outputDir, limits.OutputChars, limits.SavedOutputBytes)}
	defer e.streamed.Add(maxStreamed) // a job's later output is no part of the call
	if command.InPlace {
		return e.inPlace(ctx)
	}
	return e.inShadow(ctx, judged.Lasting)
}

func (e *execution) command() shadow.Command {
	return shadow.Command{Text: e.Text, Network: e.Network, Background: e.Background, Output: func(stream, piece string) {
		piece = e.hide(text.WithoutColour(piece))
		if e.output.Add(piece); e.streamed.Add(int64(len(piece)))-int64(len(piece)) < maxStreamed {
			e.conversation.stream(event.ToolProgress{ID: e.call.ID, Stream: stream, Content: strings.ToValidUTF8(piece, "\uFFFD")})
		}
	}}
}

func (e *execution) inShadow(ctx context.Context, lasting string) (tool.Result, error) {
	c := e.conversation
	earlier, err := e.collectFromJobs(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	need := shadow.WithJobs
	if e.WithoutChanges || e.Plan && e.agent.shadows.HasShadowJobs(c.id) { // beside a job, what it writes could not be thrown away
		need = shadow.Clean
	}
	s, err := e.agent.shadows.Take(ctx, c.id, e.Settings.Settings, need)
	if err != nil {
		return tool.Result{}, err
	}
	defer s.Return()
	view, err := c.shadowView(ctx)
	if err == nil && e.WithoutChanges {
		view, err = e.withoutChanges(ctx, view)
	}
	if err == nil {
		err = s.Show(ctx, view, e.command())
	}
	if err != nil {
		return tool.Result{}, err
	}
	if strings.Contains(e.Text, "git") { // which can print a secret that was committed
		secrets := guard.LineRedactor(s.Secrets(), view.Snapshot.Read)
		e.hide = func(piece string) string { return e.redact(secrets(piece)) }
	}
	run, err := s.Start(e.command())
	if err != nil {
		return tool.Result{}, err
	}
	ended, result, err := e.outcome(ctx, run, s)
	halfDone := err != nil || ended == nil && !e.Background
	if halfDone && s.RunsJobs() {
		if result.Text = tool.WithNotes(result.Text, "What it wrote may be half done, but cannot be told from what your jobs wrote, so it is kept."); err != nil {
			return result, err
		}
	} else if halfDone || e.WithoutChanges {
		if e.WithoutChanges {
			result.Text = tool.WithNotes(result.Text, "It ran without the draft, what landed in this turn, and earlier commands' ignored output. What landed in earlier turns, or was edited since, was still there.")
		}
		result.Text = tool.WithNotes(result.Text, earlier, "What it wrote was thrown away.", e.SandboxNote(result, run.Blocked(), ""))
		return result, errors.Join(err, s.Discard(ctx, view))
	}
	changes, err := e.collect(ctx, s)
	if ended != nil && !e.Network && len(changes.Edit) == 0 && !changes.Failed {
		e.checker.Remember(e.Text, view, *ended)
	}
	result.Touched = changes.Touched
	result.Text = tool.WithNotes(result.Text, earlier, changes.Text, e.SandboxNote(result, run.Blocked(), lasting), e.SecretsNote(result, s.Secrets()))
	return result, err
}

func (c *conversation) shadowView(ctx context.Context) (shadow.View, error) {
	snapshot, pending, err := c.view(ctx)
	return shadow.View{Snapshot: snapshot, Draft: pending}, err
}

// outcome waits for the command's end, which it returns unless the command timed out or goes on as a job.
func (e *execution) outcome(ctx context.Context, run *shadow.Run, in *shadow.Shadow) (*verify.Outcome, tool.Result, error) {
	if e.Background {
		return nil, e.keep(ctx, run, in), nil
	}
	defer e.output.Close()
	timeout := e.timeout(e.Settings.Limits.CommandTimeout)
	timed, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	code, err := run.Finish(timed)
	output := e.output.Read()
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, tool.Result{Text: fmt.Sprintf("stopped after %s; if it needs longer, pass timeout_ms (the default is [tools].shell_timeout_ms), or background for one that does not end\n%s", timeout, output), Failed: true}, nil
	}
	return &verify.Outcome{Code: code, Output: output}, tool.Result{Text: tool.WithNotes(fmt.Sprintf("exit code %d\n%s", code, output), tool.Signalled(code)), Failed: code != 0}, err
}

func (e *execution) timeout(usual time.Duration) time.Duration {
	if e.TimeoutMS > 0 {
		return time.Duration(e.TimeoutMS) * time.Millisecond
	}
	return usual
}

// inPlace runs the command on the user's files, after offering to land what it would not see.
func (e *execution) inPlace(ctx context.Context) (tool.Result, error) {
	if err := e.offerLanding(ctx); err != nil {
		return tool.Result{}, err
	}
	view, err := e.conversation.shadowView(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	run, err := shadow.InPlace(e.command(), view.Snapshot.Root(), e.Settings.Environ)
	if err != nil {
		return tool.Result{}, err
	}
	_, result, err := e.outcome(ctx, run, nil)
	e.checker.Forget() // it may have installed something
	e.agent.shadows.Expire()
	if unseen := view.Draft.Paths(); len(unseen)+len(view.Snapshot.Unsaved()) > 0 {
		result.Text = tool.WithNotes(result.Text, "It ran on the files on disk, without the pending hunks and unsaved typing in: "+strings.Join(append(unseen, view.Snapshot.Unsaved()...), ", "))
	}
	return result, err
}

func (e *execution) offerLanding(ctx context.Context) error {
	c := e.conversation
	_, pending, err := c.view(ctx)
	if pending = pending.Clean(); err != nil || len(pending) == 0 || e.worker != nil { // a worker's have not been inspected
		return err
	}
	call := event.Call{ID: c.claimID(""), Name: event.DraftAccept, Arguments: []byte("{}")}
	err = e.consent(ctx, guard.NeedsConsent, request(call, pending.Show(), "the command sees only what has landed; deny this to run it without these hunks"))
	if _, denied := errors.AsType[denial](err); denied {
		return ctx.Err()
	} else if err != nil {
		return err
	}
	_, err = e.agent.Accept(ctx, Selection{Conversation: c.id, Hunks: pending.IDs()}, draft.Among(nil), e.caller())
	return err
}
