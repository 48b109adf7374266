package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jarvis/agent/guard"
	"jarvis/index/git"
)

// A repository's settings can name programs for these to run. And a workspace
// may be one folder of a repository, whose other folders are out of bounds.
var plainDiff = []string{"--no-ext-diff", "--no-textconv", "--no-color", "--relative", "--src-prefix=a/", "--dst-prefix=b/"}

var gitStatus = define("git.status", guard.Reads,
	"Show the branch, the uncommitted files, unsaved buffers and your draft.",
	func(ctx context.Context, env Env, _ struct{}) (Result, error) {
		status, err := git.Run(ctx, env.Snapshot.Root(), "status", "--short", "--branch", "--", ".")
		if unsaved := env.Snapshot.Unsaved(); len(unsaved) > 0 {
			status += "\nUnsaved in the editor: " + strings.Join(unsaved, ", ") + "\n"
		}
		if pending := env.Draft.Clean(); len(pending) > 0 {
			status += "\nIn your draft:\n" + pending.Summary()
		}
		return env.cut(status), err
	})

type gitDiffArguments struct {
	Path   string `json:"path,omitempty"`
	Staged bool   `json:"staged,omitempty" jsonschema:"only what is staged"`
}

var gitDiff = define("git.diff", guard.Reads,
	"Show the uncommitted changes on disk, then your draft.",
	func(ctx context.Context, env Env, a gitDiffArguments) (Result, error) {
		path, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		against := "HEAD"
		if _, err := git.Run(ctx, env.Snapshot.Root(), "rev-parse", "--verify", "HEAD"); err != nil || a.Staged {
			against = "--cached"
		}
		changes, err := runGit(ctx, env, path, append([]string{"diff", against}, plainDiff...))
		if pending := env.Draft.Under(path); len(pending) > 0 {
			changes += "\nIn your draft:\n" + pending.Plain()
		}
		return env.cut(cmp.Or(changes, "No changes.")), err
	})

type gitLogArguments struct {
	Path  string `json:"path,omitempty"`
	Limit int    `json:"limit,omitempty" jsonschema:"default 20"`
}

var gitLog = define("git.log", guard.Reads,
	"List recent commits, newest first.",
	func(ctx context.Context, env Env, a gitLogArguments) (Result, error) {
		path, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		count := strconv.Itoa(min(cmp.Or(max(a.Limit, 0), 20), maxListed))
		log, err := runGit(ctx, env, path, []string{"log", "--no-show-signature", "--format=%h %as %an: %s", "-n", count})
		return env.cut(cmp.Or(log, "No commits.")), err
	})

type gitShowArguments struct {
	Revision string `json:"revision,omitempty" jsonschema:"a commit; default HEAD"`
	Path     string `json:"path,omitempty"`
}

var gitShow = define("git.show", guard.Reads,
	"Show a commit's message and changes.",
	func(ctx context.Context, env Env, a gitShowArguments) (Result, error) {
		path, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		revision := cmp.Or(a.Revision, "HEAD")
		commit, err := git.Run(ctx, env.Snapshot.Root(), "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
		if err != nil {
			return Result{}, fmt.Errorf("%q is not a commit; take one from git_log (%w)", revision, err)
		}
		shown, err := runGit(ctx, env, path, append([]string{"show", "--no-show-signature", strings.TrimSpace(commit)}, plainDiff...))
		return env.cut(cmp.Or(shown, "That commit changes nothing there.")), err
	})

func runGit(ctx context.Context, env Env, path string, arguments []string) (string, error) {
	output, err := git.Run(ctx, env.Snapshot.Root(), append(arguments, "--", cmp.Or(path, "."))...)
	return withoutSecrets(output, env.Policy), err
}

// withoutSecrets leaves only the header of each sensitive file's diff.
func withoutSecrets(diff string, policy guard.Policy) string {
	var out strings.Builder
	closed := false
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(line, "diff --") {
			closed = slices.ContainsFunc(strings.Fields(line), func(word string) bool { return policy.IsSensitive(strings.Trim(word, `"`)) })
			if closed {
				out.WriteString(line + "[left out: the file may hold secrets]\n")
			}
		}
		if !closed {
			out.WriteString(line)
		}
	}
	return out.String()
}
