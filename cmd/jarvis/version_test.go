package main

import (
	"runtime/debug"
	"testing"

	. "jarvis/index/testkit"
)

func TestAPlainBuildNamesItsCommit(t *testing.T) {
	const recorded = "build\tvcs.revision=0123456789abcdef0123456789abcdef01234567\nbuild\tvcs.time=2026-03-04T05:06:07Z\n"
	for settings, want := range map[string]string{
		"build\tCGO_ENABLED=1\n":                 "",
		recorded + "build\tvcs.modified=false\n": "20260304050607-0123456789ab",
		recorded + "build\tvcs.modified=true\n":  "20260304050607-0123456789ab+dirty",
	} {
		build, err := debug.ParseBuildInfo(settings)
		Check(t, err)
		Equal(t, recordedCommit(build, true), want)
	}
}

func TestTheExtensionHasTheReleasesNumber(t *testing.T) {
	Contains(t, Read(t, "../../editor-ext/vscode", "package.json"), `"version": "`+release+`"`)
}
