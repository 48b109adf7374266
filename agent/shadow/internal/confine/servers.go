package confine

import (
	"maps"
	"slices"
	"sync"
)

// Servers are the listening sockets of commands that may reach each other. The zero value has none.
type Servers struct {
	mu     sync.Mutex
	owners map[uint64]*Process // by the socket's inode
}

// A listener is a TCP socket of anybody's on the host.
type listener struct {
	port  int
	inode uint64
}

func (s *Servers) ownerOf(inode uint64) *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.owners[inode]
}

func (s *Servers) forget(ended *Process) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.DeleteFunc(s.owners, func(_ uint64, p *Process) bool { return p == ended })
	}
}

// Ports returns the TCP ports on which a confined command listens, in order.
// It leaves out one that a stranger has too, at another address, or a command could claim any server as its own.
func (p *Process) Ports() []int {
	ports, all := []int{}, listeners()
	for _, l := range all {
		isStrangers := func(other listener) bool { return other.port == l.port && p.servers.ownerOf(other.inode) == nil }
		if p.servers != nil && p.servers.ownerOf(l.inode) == p && !slices.ContainsFunc(all, isStrangers) {
			ports = append(ports, l.port)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
