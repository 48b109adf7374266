package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestInstallReplacesOnlyItsOwnCopy(t *testing.T) {
	const plugin = "work/site/pack/jarvis/start/jarvis"
	s, data := newShell(t, ""), Dir(t, "-- "+plugin+"-fork/kept --\n")
	s.Env = append(s.Env, "XDG_DATA_HOME="+data, "NVIM_APPNAME=work")
	dir := filepath.Join(data, plugin)
	Contains(t, s.jarvis("install", "nvim"), dir, `require("jarvis").setup({})`)
	Contains(t, Read(t, dir, "doc/tags"), ":Jarvis\tjarvis.txt\t/*:Jarvis*\n")

	Write(t, dir, "lua/jarvis/stale.lua", "")
	s.jarvis("install", "nvim")
	files := strings.Join(slices.Collect(maps.Keys(Survey(t, data))), "\n")
	Contains(t, files, "lua/jarvis/init.lua", "jarvis-fork/kept")
	Lacks(t, files, "stale.lua")

	Check(t, os.Remove(filepath.Join(dir, installMarker)))
	before := Survey(t, data)
	out, err := s.command("jarvis", "install", "nvim").CombinedOutput()
	Equal(t, exitCode(err), exitFailed)
	Contains(t, string(out), "move it away first")
	Equal(t, Survey(t, data), before)
}
