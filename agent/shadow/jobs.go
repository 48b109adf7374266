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

// HasShadowJobs reports whether a job of a conversation's runs in a shadow.
func (p *Pool) HasShadowJobs(conversation string) bool {
	return slices.ContainsFunc(p.Jobs(conversation), func(j *Job) bool { return j.shadow != nil && j.IsRunning() })
}

func (p *Pool) hostsJobs(s *Shadow) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hosts(s)
}

// hosts is hostsJobs for a caller that holds p.mu.
func (p *Pool) hosts(s *Shadow) bool {
	return slices.ContainsFunc(p.jobs, func(j *Job) bool { return j.shadow == s && j.IsRunning() })
}
