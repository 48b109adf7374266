package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/agent/internal/check"
	"jarvis/agent/internal/verify"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/agent/shadow"
	"jarvis/index"
	"jarvis/index/text"
)

// A Finding is a failure in the user's own files, on the line where it is now.
type Finding struct {
	event.Failure
	Command string
	Stale   bool // files have changed since the check
}

// findings are the outcome of the last Check. They last until the next, or until a turn's fix for them has landed.
type findings struct {
	result event.CheckResult
	checks []check.Check      // as in result
	texts  map[string]string  // by path, what their lines count in
	mended *event.CheckResult // of a turn that worked on them
	rerun  []string           // the commands that this took in
}

// Check runs the project's checks on the user's files, unsaved typing included, and keeps the failures as findings.
func (a *Agent) Check(ctx context.Context, settings Settings) (event.CheckResult, error) {
	found, err := a.check(ctx, settings)
	return found.result, err
}

func (a *Agent) check(ctx context.Context, settings Settings) (findings, error) {
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return findings{}, err
	}
	var found findings
	if found.checks, found.result, err = a.newChecker(settings, "check", shadow.Clean, nil).Project(ctx, snapshot); err != nil {
		return found, err
	}
	found.readTexts(snapshot)
	a.mu.Lock()
	a.findings = found
	a.mu.Unlock()
	a.changed.fire()
	return found, nil
}

func (f *findings) readTexts(snapshot *index.Snapshot) {
	f.texts = map[string]string{}
	for _, c := range f.result.Checks {
		for _, failure := range c.Failures {
			f.texts[failure.Path], _ = snapshot.Read(failure.Path)
		}
	}
}

func (a *Agent) lastFindings() findings {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.findings
}

// on returns the findings as they stand in a snapshot.
func (f findings) on(snapshot *index.Snapshot) (list []Finding) {
	if len(f.texts) == 0 {
		return nil
	}
	stale, followers := verify.Fingerprint(shadow.View{Snapshot: snapshot}) != f.result.Fingerprint, map[string]func(int) int{}
	for path, was := range f.texts {
		current, _ := snapshot.Read(path)
		followers[path] = draft.Follow(was, current)
	}
	for _, c := range f.result.Checks {
		for _, failure := range c.Failures {
			failure.Line = followers[failure.Path](failure.Line-1) + 1
			list = append(list, Finding{failure, c.Command, stale})
		}
	}
	return list
}

// noteMended takes the result of a turn that was to mend the findings.
func (a *Agent) noteMended(result event.CheckResult, rerun []check.Check) {
	a.mu.Lock()
	defer a.changed.fire()
	defer a.mu.Unlock()
	a.findings.mended, a.findings.rerun = &result, nil
	for _, c := range rerun {
		a.findings.rerun = append(a.findings.rerun, c.Command)
	}
}

// currentFindings goes by the checks of a turn that worked on them, once the user's files are as it left them.
func (a *Agent) currentFindings(snapshot *index.Snapshot) []Finding {
	found := a.lastFindings()
	if found.mended != nil && found.mended.Fingerprint == verify.Fingerprint(shadow.View{Snapshot: snapshot}) {
		others := slices.DeleteFunc(slices.Clone(found.result.Checks), func(c event.Check) bool { return slices.Contains(found.rerun, c.Command) })
		found = findings{result: *found.mended}
		found.result.Checks = append(others, found.result.Checks...)
		found.readTexts(snapshot)
		a.mu.Lock()
		a.findings = found
		a.mu.Unlock()
	}
	return found.on(snapshot)
}

// FixFocus begins a turn on the findings at the request's focus. If there are none, or it brings diagnostics of its own, it is Start.
func (a *Agent) FixFocus(ctx context.Context, request Request) (Turn, error) {
	snapshot, err := a.workspace.Sync(ctx)
	if err != nil {
		return Turn{}, err
	}
	at := event.Place{Path: request.Focus.Path, Line: request.Focus.FirstLine}
	if len(request.Focus.Diagnostics) == 0 && slices.ContainsFunc(a.currentFindings(snapshot), func(f Finding) bool { return f.Path == at.Path && f.Line == at.Line }) {
		return a.Fix(ctx, at, request)
	}
	return a.Start(ctx, request)
}

// Fix begins a turn on the failures at a place, or with none on all. It runs the checks first, unless nothing has changed since the last time.
func (a *Agent) Fix(ctx context.Context, at event.Place, request Request) (Turn, error) {
	snapshot, err := a.workspace.Sync(ctx)
	if err == nil && at.Path != "" {
		at.Path, err = snapshot.Resolve(at.Path)
	}
	found := a.lastFindings()
	if err == nil && (found.checks == nil || found.result.Fingerprint != verify.Fingerprint(shadow.View{Snapshot: snapshot})) {
		found, err = a.check(ctx, request.Settings)
	}
	if err != nil {
		return Turn{}, err
	}
	var task strings.Builder
	for i, c := range found.result.Checks {
		chosen := slices.DeleteFunc(slices.Clone(c.Failures), func(f event.Failure) bool {
			return at.Path != "" && (!strings.HasPrefix(f.Path+"/", at.Path+"/") || at.Line != 0 && f.Line != at.Line)
		})
		if c.Status != event.Failed || at.Path != "" && len(chosen) == 0 {
			continue
		}
		request.mends = append(request.mends, found.checks[i])
		fmt.Fprintf(&task, "\n`%s` fails:\n", c.Command)
		for _, f := range chosen {
			fmt.Fprintf(&task, "- %s:%d: %s\n", f.Path, f.Line, text.Abridge(phrase.Failure(f), 300))
			request.targets = append(request.targets, verify.KeyOf(f))
		}
		fmt.Fprintf(&task, "\nIts output:\n%s", c.Output)
	}
	switch {
	case task.Len() > 0:
	case found.result.Status == event.Failed:
		return Turn{}, Conflict.Errorf("nothing fails there; `jarvis check` lists the failures")
	default:
		return Turn{}, Conflict.Errorf("there is nothing to fix: %s", phrase.Checks(found.result))
	}
	request.Prompt = prompt.Mend + "\n" + task.String()
	return a.Start(ctx, request)
}
