package main

import (
	"cmp"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// release is also the version in editor-ext/vscode/package.json.
const release = "0.1.0"

// commit is set by the Makefile, in the form that recordedCommit gives.
var commit string

// version orders the builds of a release by their commits' times, so that a newer client replaces an idle daemon.
var version = strings.TrimSuffix(release+"-0."+cmp.Or(commit, recordedCommit(debug.ReadBuildInfo())), ".")

// recordedCommit returns TIME-HASH, with +dirty if the work tree had changes, or "" if Go recorded no commit.
func recordedCommit(build *debug.BuildInfo, ok bool) string {
	if !ok {
		return ""
	}
	settings := map[string]string{}
	for _, setting := range build.Settings {
		settings[setting.Key] = setting.Value
	}
	committed, err := time.Parse(time.RFC3339, settings["vcs.time"])
	if err != nil {
		return ""
	}
	hash := settings["vcs.revision"]
	name := committed.UTC().Format("20060102150405") + "-" + hash[:min(len(hash), 12)]
	if settings["vcs.modified"] == "true" {
		name += "+dirty"
	}
	return name
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, which names the commit", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.result(map[string]string{"version": version}, func() { a.out.Printf("jarvis %s\n", version) })
		},
	}
}
