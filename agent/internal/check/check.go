// Package check chooses the commands that test a change, and reads failures out
// of their output. It runs nothing.
//
// A command is bash text for the workspace's root. It needs neither network nor
// input, and no file name in it can be read as an option or as shell syntax.
// Doubt always costs time and never a failure: where the index cannot tell what
// a change affects, the whole project is tested, and a command that is not fully
// understood stands in for no check.
package check

import (
	"slices"
	"strings"

	"jarvis/index"
)

// A Check is a command that passes or fails some of the workspace.
// Only the value that this package returned knows its targets: JSON loses them.
type Check struct {
	Manifest string `json:"manifest"`
	Kind     string `json:"kind"`
	Command  string `json:"command"`
	Why      string `json:"why"`

	root    string   // the workspace's real path, if known
	project project  // zero for a command that was not composed here
	targets []string // none for the whole project
}

// Custom returns the check for a command that the user set.
func Custom(command string) Check {
	return Check{Kind: "custom", Command: command, Why: "it is in [verify].commands"}
}

// Program returns the one that a composed check runs.
func (c Check) Program() string {
	commands := strings.Split(c.Command, " && ") // it may change folder first
	program, _, _ := strings.Cut(strings.TrimPrefix(commands[len(commands)-1], "CI=true "), " ")
	return program
}

// Project returns the checks that compile and test the whole workspace.
func Project(snapshot *index.Snapshot) []Check {
	t := newTree(snapshot)
	var checks []Check
	for _, p := range t.projects() {
		checks = append(checks, p.check(t, nil, "it checks the whole project"))
	}
	return checks
}

// On returns the check less the packages and test files that a snapshot lacks,
// and false if nothing is left.
func (c Check) On(snapshot *index.Snapshot) (Check, bool) {
	if c.project.ecosystem == nil {
		c.root = snapshot.Root()
		return c, true
	}
	t := newTree(snapshot)
	p, found := nearest(c.project.ecosystem.projects(t), c.project.dir)
	if !found || p.dir != c.project.dir {
		return Check{}, false
	}
	if len(c.targets) == 0 {
		return p.check(t, nil, c.Why), true
	}
	valid := p.ecosystem.narrow(t, p, filter(c.targets, t.has))
	left := filter(c.targets, func(target string) bool { return slices.Contains(valid, target) })
	if len(left) == 0 {
		return Check{}, false
	}
	return p.check(t, left, c.Why), true
}
