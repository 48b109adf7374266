package agent

import (
	"context"

	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/learn"
)

// recall returns what the model is told of earlier work. A worker is told what its lead was.
func (t *turn) recall(ctx context.Context) (string, error) {
	if !t.Settings.Learning.Enabled || t.resumes || t.worker != nil && (!t.first || t.worker.onlyReads) {
		return "", nil
	}
	log, err := t.head().conversation.read()
	if err != nil {
		return "", err
	}
	var known []string
	var earlier []event.Recollection
	task := log.currentTask()[0]
	for _, e := range memory.Of(log.live).Events() {
		recalled, _ := e.Data.(event.Recalled)
		for _, item := range recalled.Items {
			if known = append(known, item.ID); item.Kind == event.Preference || e.Seq > task.Seq {
				earlier = append(earlier, item)
			}
		}
	}
	if t.worker != nil {
		return learn.Told(earlier), nil
	}
	t.agent.noteRewrites(ctx, t.Settings)
	snapshot, err := t.agent.workspace.Sync(ctx)
	if err != nil {
		return "", err
	}
	recalled, usage, err := t.agent.library.Recall(ctx, snapshot, t.Settings.learning(), learn.Task(task.Data.(event.UserMessage)), known)
	if t.agent.warn(err); len(recalled.Items) > 0 || recalled.Note != "" {
		recalled.Items = append([]event.Recollection{}, recalled.Items...)
		if err := t.conversation.append(recalled); err != nil {
			return "", err
		}
	}
	t.conversation.spend(usage, nil)
	return learn.Told(recalled.Items), nil
}
