package tool

import (
	"context"
	"slices"

	"jarvis/agent/guard"
	"jarvis/index"
)

type listArguments struct {
	Path string `json:"path,omitempty" jsonschema:"a folder; default the root"`
	Glob string `json:"glob,omitempty" jsonschema:"such as *.go or api/**/*.ts"`
}

var fsList = define("fs.list", guard.Reads,
	"List a folder's entries or, given a glob, the matching files at any depth below it. Ignored files are left out.",
	func(_ context.Context, env Env, a listArguments) (Result, error) {
		dir, err := env.resolve(a.Path)
		if err != nil {
			return Result{}, err
		}
		selects, err := index.Glob(a.Glob, dir)
		if err != nil {
			return Result{}, err
		}
		paths := env.Snapshot.Entries(dir)
		if a.Glob != "" {
			paths = slices.DeleteFunc(env.Snapshot.Paths(dir), func(p string) bool { return !selects(p) })
		}
		result := list(paths, "No files: the folder is missing, empty or ignored, or the glob matches none.", "name a subfolder or a narrower glob", func(p string) string { return p })
		result.Touched = []string{dir + "/"}
		return result, nil
	})
