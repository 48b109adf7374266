package main

import (
	"testing"

	"golang.org/x/sys/unix"

	. "jarvis/index/testkit"
)

func TestAFullDiskEndsTheTurnAndLosesNothing(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"sqlite", "json"} {
		s := newShell(t, "")
		s.Env = append(s.Env, "JARVIS_DB_URL="+scheme+"://"+s.Home+"/store")
		pid := s.status().Daemon.PID
		limit := func(bytes uint64) func() {
			return func() {
				Check(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
			}
		}
		loseTheStore(t, s, limit(1), limit(unix.RLIM_INFINITY), "disk")
	}
}
