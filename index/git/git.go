// Package git reads a repository through the git command. It never writes to one.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// State is where a work tree stands.
type State struct {
	Branch  string   // empty when HEAD is detached
	Head    string   // empty before the first commit
	Changes []string // lines of `git status --short`
}

// WorkTree returns the nearest folder at or above dir that has a .git entry.
func WorkTree(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Branch returns the branch that dir's work tree is on, or "". It starts no process, so it can be asked at every keystroke.
func Branch(dir string) string {
	top, ok := WorkTree(dir)
	if !ok {
		return ""
	}
	gitDir := filepath.Join(top, ".git")
	if pointer, err := os.ReadFile(gitDir); err == nil { // a linked work tree or a submodule
		if gitDir = trim(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(top, gitDir)
		}
	}
	head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	target, symbolic := strings.CutPrefix(string(head), "ref:")
	if branch, ok := strings.CutPrefix(trim(target), "refs/heads/"); symbolic && ok && branch != ".invalid" { // as under reftable
		return branch
	}
	return ""
}

// trim takes off only what git counts as space. A name may end in any other.
func trim(output string) string { return strings.Trim(output, " \t\r\n") }

// ErrNoRepository is returned for a folder outside any work tree.
var ErrNoRepository = errors.New("the workspace is not in a git repository")

// Read returns the state of the part of a work tree that lies in dir.
func Read(ctx context.Context, dir string) (State, error) {
	status, err := Run(ctx, dir, "status", "--short", "--no-branch", "--", ".")
	if err != nil {
		return State{}, err
	}
	// Each of these fails in a normal state: detached, and before the first commit.
	branch, _ := Run(ctx, dir, "symbolic-ref", "--quiet", "--short", "HEAD")
	head, _ := Run(ctx, dir, "rev-parse", "--quiet", "--verify", "HEAD")
	return State{
		Branch:  trim(branch),
		Head:    trim(head),
		Changes: strings.FieldsFunc(status, func(r rune) bool { return r == '\n' }),
	}, ctx.Err()
}

// Run returns the output of a git command that only reads.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	if _, ok := WorkTree(dir); !ok {
		return "", ErrNoRepository
	}
	// Without the first flag, status rewrites .git/index. A repository's own
	// settings could otherwise name a program for git to run as its monitor.
	options := []string{
		"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false",
		"-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "color.status=false",
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// ExcludeFiles returns the files whose patterns apply to a whole work tree,
// weakest first. They need not exist.
func ExcludeFiles(ctx context.Context, workTree string) []string {
	global, _ := Run(ctx, workTree, "config", "--type=path", "core.excludesFile")
	if global = strings.TrimSpace(global); global == "" {
		home := os.Getenv("XDG_CONFIG_HOME")
		if home == "" {
			home = filepath.Join(os.Getenv("HOME"), ".config")
		}
		global = filepath.Join(home, "git", "ignore")
	}
	local, err := Run(ctx, workTree, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude")
	if err != nil {
		local = filepath.Join(workTree, ".git", "info", "exclude")
	}
	return []string{global, strings.TrimSpace(local)}
}
