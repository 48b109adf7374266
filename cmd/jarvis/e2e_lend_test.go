//go:build e2e

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestE2EAnMCPClientWorksOnAnUnsavedNeovimBuffer(t *testing.T) {
	story, err := filepath.Abs("../../testdata/e2e/lend.lua")
	Check(t, err)
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			s := newShell(t, "-- cart.py --\nTEA = 4\n")
			s.Env = slices.DeleteFunc(s.Env, func(variable string) bool { return strings.HasPrefix(variable, "OPENAI") })
			Commit(t, s.Root)
			said, _ := s.command("nvim", "--clean", "--headless", "-l", story, version).CombinedOutput()
			Contains(t, string(said), "DONE")
			report, _ := s.command("jarvis", "doctor").Output() // which fails for want of a key
			Contains(t, string(report), "100 of 100, with low confidence", "tools working: 100 (3 of 3;")
		})
	}
}
