//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// An installation is a home folder in whose .local Jarvis is put, as docs/releases.md says to.
type installation struct {
	shell
	checkout, prefix string
}

func newInstallation(t *testing.T) installation {
	checkout, err := filepath.Abs("../..")
	Check(t, err)
	if os.Getenv("GOMODCACHE") == "" {
		Unavailable(t, "GOMODCACHE is not set; run `make e2e`")
	}
	s := newShell(t, pluginWorkspace, Step{Calls: []Call{pluginEdit("cart.py", "return 0", "return sum(prices)")}}, Say("The prices add up."))
	prefix := filepath.Join(s.Home, ".local")
	s.Env = append(s.Env, "PATH="+prefix+"/bin:"+os.Getenv("PATH"), "LANG=C.UTF-8", "TMPDIR="+Dir(t, ""), "GOCACHE="+os.Getenv("GOCACHE"))
	return installation{s, checkout, prefix}
}

func (s installation) output(program string, args ...string) string {
	s.T.Helper()
	cmd := s.command(program, args...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.T.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (s installation) stat(name string) os.FileInfo {
	s.T.Helper()
	info, err := os.Stat(filepath.Join(s.prefix, name))
	Check(s.T, err)
	return info
}

// alone runs a program with the source, and the modules that Jarvis was built from, out of sight.
func (s installation) alone(args ...string) string {
	s.T.Helper()
	hiding := []string{"--dev-bind", "/", "/", "--tmpfs", os.Getenv("GOMODCACHE")}
	for _, dir := range strings.Fields("agent bin cmd daemon docs editor-ext index lsp") {
		hiding = append(hiding, "--tmpfs", filepath.Join(s.checkout, dir))
	}
	return s.output("bwrap", slices.Concat(hiding, args)...)
}

// works runs the demo and a turn in Neovim, and returns the version.
func (s installation) works() string {
	t := s.T
	size := s.stat("bin/jarvis").Size()
	if t.Logf("the program has %.1f MiB", float64(size)/(1<<20)); size >= 100<<20 {
		t.Error("that is not under 100 MiB")
	}
	named := strings.Fields(s.alone("jarvis", "version"))[1]
	Contains(t, named, Git(t, s.checkout, "rev-parse", "HEAD")[:12])
	Contains(t, s.alone("jarvis", "demo"), "failed: go test", "passed: go test", "Accepted 1 hunk in cart.go")

	Write(t, s.Home, ".config/nvim/init.lua", pluginInit)
	Contains(t, s.alone("nvim", "--clean", "--headless", "-l", s.checkout+"/testdata/e2e/installed.lua"), "PASS\n")
	Equal(t, s.status().Daemon.Version, named)
	return named
}

func TestE2EInstalledFromTheArchive(t *testing.T) {
	s := newInstallation(t)
	archives, _ := filepath.Glob(s.checkout + "/dist/*.tar.gz")
	if len(archives) != 1 {
		Unavailable(t, "there is no archive; run `make dist`")
	}
	s.output("sh", "-ec", `cd "$0"/dist; sha256sum -c SHA256SUMS; mkdir -m 700 -p ~/.local/share; tar -xzf jarvis-*.tar.gz --strip-components 1 -C ~/.local`, s.checkout)
	Equal(t, s.stat("share").Mode().Perm(), 0o700)
	Contains(t, Read(t, s.prefix, "share/doc/jarvis/NOTICES.txt"), "The Go Authors", "modernc.org/sqlite@", "Mozilla Public License", "tree-sitter/tree-sitter-go")
	Contains(t, Read(t, s.prefix, "share/zsh/site-functions/_jarvis"), "#compdef jarvis")
	Contains(t, Read(t, s.prefix, "share/fish/vendor_completions.d/jarvis.fish"), "complete -c jarvis")
	Contains(t, s.alone("bash", "-c", `. ~/.local/share/bash-completion/completions/jarvis; complete -p jarvis; jarvis __complete acc`), "__start_jarvis", "accept")
	Contains(t, filepath.Base(archives[0]), s.works())
}

// It builds the last commit. The checkout's caches spare it all but Jarvis's own packages.
func TestE2EInstalledFromAClone(t *testing.T) {
	s := newInstallation(t)
	s.output("sh", "-ec", `git clone --quiet --depth 1 "file://$0" ~/clone; GOMODCACHE=$1 make -C ~/clone install PREFIX=~/.local; rm -rf ~/clone`,
		s.checkout, os.Getenv("GOMODCACHE"))
	s.alone("jarvis", "install", "nvim")
	Lacks(t, s.works(), "dirty")
}
