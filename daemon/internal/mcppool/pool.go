// Package mcppool keeps the user's MCP servers running, and offers their tools.
//
// Each server has a goroutine that starts it, follows its list of tools and
// restarts it. Nothing else waits for a server, except briefly at its very
// first start and, within a time limit, in a call of one of its tools.
package mcppool

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/lsp/wire"
)

const (
	// A server whose tools are not known from an earlier run is waited for until this long after its start.
	grace = 3 * time.Second
	// A server ends when nobody has wanted it for this long: sooner if its settings seem to have changed.
	idleTime, replacedTime = 30 * time.Minute, time.Minute
)

// A Pool holds the servers of one workspace, for all of its clients.
type Pool struct {
	root, version string
	logger        *slog.Logger
	life          context.Context
	end           context.CancelFunc
	running       sync.WaitGroup

	mu      sync.Mutex
	servers map[string]*server // by their specs' keys
}

// New returns a pool that has started nothing yet.
func New(root, version string, logger *slog.Logger) *Pool {
	p := &Pool{root: root, version: version, logger: logger, servers: map[string]*server{}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Close ends every server, and waits for that.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
}

// want returns a spec's server, which it starts if there is none.
func (p *Pool) want(spec Spec) *server {
	key := spec.key()
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.servers[key]
	if s == nil || s.life.Err() != nil {
		for _, other := range p.servers {
			if other.prefix == spec.Prefix {
				other.unwanted.Reset(replacedTime)
			}
		}
		s = p.newServer(spec)
		if p.servers[key] = s; p.life.Err() == nil {
			p.running.Go(func() { s.supervise(); p.forget(key, s) })
		}
	}
	s.renew(spec)
	return s
}

func (p *Pool) forget(key string, s *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.servers[key] == s {
		delete(p.servers, key)
	}
}

// Tools returns the tools of some servers, as far as they are known.
func (p *Pool) Tools(ctx context.Context, specs []Spec) (tools []tool.Foreign) {
	for _, spec := range specs { // all start before any is waited for
		p.want(spec)
	}
	for _, spec := range specs {
		s := p.want(spec)
		patient, cancel := context.WithDeadline(ctx, s.began.Add(grace))
		known := s.await(patient, func(now state) bool { return now.tools != nil || now.phase != wire.Starting })
		cancel()
		for _, t := range known.tools {
			tools = append(tools, p.offer(spec, t))
		}
	}
	return tools
}

// Status says how some servers stand. It starts those that are not running, and waits for none.
func (p *Pool) Status(specs []Spec) (all []wire.MCPStatus) {
	for _, spec := range specs {
		now, _ := p.want(spec).current()
		all = append(all, wire.MCPStatus{
			Name: spec.Prefix, Source: spec.Source, State: now.phase, Tools: len(now.tools), Protocol: now.protocol, Restarts: now.restarts, Fault: now.fault,
		})
	}
	return all
}
