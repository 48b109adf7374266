package shadow

import (
	"slices"
)

// A Job is a command that goes on in the background, until it is stopped or the daemon exits.
type Job struct {
	*Run
	ID           int // rises across the workspace
	Conversation string
	Command      string
	Output       *Output

	shadow *Shadow // nil if it runs in place
}

// IsRunning reports whether the job has not ended yet.
func (j *Job) IsRunning() bool {
	select {
	case <-j.Done():
		return false
	default:
		return true
	}
}

// A job that has ended can be read until this many others have.
const maxEndedJobs = 10

// Keep numbers a job. The shadow, if it has one, stays with its conversation while it runs.
func (p *Pool) Keep(job *Job, in *Shadow) {
	p.mu.Lock()
	p.lastJob++
	job.ID, job.shadow, p.jobs = p.lastJob, in, append(p.jobs, job)
	if in != nil {
		in.reserved = true
	}
	if ended := slices.DeleteFunc(slices.Clone(p.jobs), (*Job).IsRunning); len(ended) > maxEndedJobs {
		ended[0].Output.Close()
		p.jobs = slices.DeleteFunc(p.jobs, func(j *Job) bool { return j == ended[0] })
	}
	p.mu.Unlock()
	p.changed()
	go func() {
		<-job.Done()
		p.changed()
	}()
}

// Jobs returns a conversation's jobs, or with "" everybody's, oldest first.
func (p *Pool) Jobs(conversation string) []*Job {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.jobs), func(j *Job) bool { return conversation != "" && j.Conversation != conversation })
}

// HasShadowJobs reports whether a conversation has a shadow in which a job runs, or has left something to capture.
func (p *Pool) HasShadowJobs(conversation string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.shadows, func(s *Shadow) bool { return s.reserved && s.owner == conversation })
}

// RunsJobs reports whether a job is still running in the shadow.
func (s *Shadow) RunsJobs() bool {
	return slices.ContainsFunc(s.pool.Jobs(""), func(j *Job) bool { return j.shadow == s && j.IsRunning() })
}

func (p *Pool) hostsJobs(s *Shadow) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s.reserved
}
