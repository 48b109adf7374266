package agent

import (
	"context"
	"slices"
	"time"

	"jarvis/agent/shadow"
	"jarvis/agent/tool"
)

const (
	startTime    = 3 * time.Second // that a job gets to open a port or to fail, before the model goes on
	portInterval = 20 * time.Millisecond
)

// keep makes a command a job, and says how it has begun.
func (e *execution) keep(ctx context.Context, run *shadow.Run, in *shadow.Shadow) tool.Result {
	job := &shadow.Job{Run: run, Conversation: e.conversation.id, Command: e.Text, Output: e.output}
	e.agent.shadows.Keep(job, in)
	e.conversation.followJobs(e.Settings.Settings)
	starting, cancel := context.WithTimeout(ctx, e.timeout(startTime))
	defer cancel()
	for starting.Err() == nil && job.IsRunning() && len(job.Ports()) == 0 {
		select {
		case <-time.After(portInterval):
		case <-job.Done():
		}
	}
	code := 0
	if !job.IsRunning() {
		code, _ = job.Wait()
	}
	return tool.Result{Text: tool.DescribeJob(job) + "\n" + job.Output.Read(), Failed: code != 0}
}

// followJobs keeps the shadow of the conversation's jobs up to date, between turns too, for as long as one runs.
func (c *conversation) followJobs(settings shadow.Settings) {
	a := c.agent
	a.mu.Lock()
	defer a.mu.Unlock()
	if c.followed {
		return
	}
	c.followed = true
	a.running.Go(func() {
		for a.life.Err() == nil {
			changed := a.Changed()
			a.mu.Lock()
			c.followed = a.shadows.HasShadowJobs(c.id)
			followed := c.followed
			a.mu.Unlock()
			if !followed {
				return
			}
			superseded := c.showJobs(a.life, settings)
			select {
			case <-changed:
			case <-superseded:
			case <-a.life.Done():
			}
		}
	})
}

// takeJobsShadow returns nil if the conversation has none.
func (c *conversation) takeJobsShadow(ctx context.Context, settings shadow.Settings) (*shadow.Shadow, error) {
	if !c.agent.shadows.HasShadowJobs(c.id) {
		return nil, nil
	}
	return c.agent.shadows.Take(ctx, c.id, settings, shadow.WithJobs)
}

// showJobs brings the shadow of the conversation's jobs up to date, or once they have ended takes in what they wrote.
// The channel is closed when the user's files next change.
func (c *conversation) showJobs(ctx context.Context, settings shadow.Settings) <-chan struct{} {
	s, _ := c.takeJobsShadow(ctx, settings) // the next change tries again
	if s == nil {
		return nil
	}
	defer s.Return()
	view, err := c.shadowView(ctx)
	if err != nil {
		return nil
	}
	if s.RunsJobs() {
		err = s.Show(ctx, view, shadow.Command{Background: true})
	} else {
		err = c.adopt(ctx, s, Caller{Environ: settings.Environ})
	}
	if err != nil && ctx.Err() == nil {
		c.agent.logger.Warn("cannot keep a job's shadow in step", "error", err)
	}
	return view.Snapshot.Superseded()
}

// collectFromJobs takes in what the conversation's jobs have written since its last command, and describes that.
func (t *turn) collectFromJobs(ctx context.Context) (string, error) {
	if t.Plan {
		return "", nil
	}
	s, err := t.conversation.takeJobsShadow(ctx, t.Settings.Settings)
	if s == nil {
		return "", err
	}
	defer s.Return()
	result, err := t.collect(ctx, s)
	if result.Text == "" {
		return "", err
	}
	return "Before that, a job ran. " + result.Text, err
}

// Jobs returns the running jobs of every conversation, oldest first.
func (a *Agent) Jobs() []*shadow.Job {
	return slices.DeleteFunc(a.shadows.Jobs(""), func(j *shadow.Job) bool { return !j.IsRunning() })
}

// StopJob ends a job and all of its processes.
func (a *Agent) StopJob(id int) (*shadow.Job, error) {
	for _, job := range a.Jobs() {
		if job.ID == id {
			job.Stop()
			return job, nil
		}
	}
	return nil, NotFound.Errorf("job %d is not running; `jarvis status` lists those that are", id)
}

// Sandbox returns the kind of shadow that commands get under some settings.
func (a *Agent) Sandbox(settings Settings) (shadow.Choice, error) {
	return a.shadows.Choose(settings.Settings)
}
