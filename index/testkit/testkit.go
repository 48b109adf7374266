// Package testkit makes real workspaces for tests, and checks what comes of them.
// It lives here because every layer may import index.
package testkit

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"
	"golang.org/x/tools/txtar"
)

// Isolated wraps a package's tests. They run with a scratch HOME and none of
// the user's settings, and fail if they leave a goroutine behind.
type Isolated struct{ *testing.M }

// Run runs the tests, and returns the exit code.
func (m Isolated) Run() int {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home) //nolint:errcheck // scratch
	set := map[string]string{"HOME": home, "GIT_CONFIG_NOSYSTEM": "1"}
	if cache, err := os.UserCacheDir(); err == nil && os.Getenv("GOCACHE") == "" {
		set["GOCACHE"] = filepath.Join(cache, "go-build") // tests that run go stay quick
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range strings.Fields(`XDG_ JARVIS_ GIT_ NO_COLOR OPENAI_ ANTHROPIC_ GOOGLE_ GEMINI_ CODEX_ OLLAMA_
			AZURE_ DEEPSEEK_ KIMI_ MOONSHOT_ QWEN_ DASHSCOPE_ SILICONFLOW_ OPENROUTER_`) {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range set {
		_ = os.Setenv(name, value)
	}
	code := m.M.Run()
	// The log's rotation goroutine has no way to be stopped.
	if err := goleak.Find(goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun")); code == 0 && err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

// Dir returns the real path of a new folder that holds the files of a txtar archive.
func Dir(t testing.TB, archive string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	for _, f := range txtar.Parse([]byte(archive)).Files {
		Write(t, dir, f.Name, string(f.Data))
	}
	return dir
}

// Write writes a file, and the folders that it needs.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Check(t, os.WriteFile(path, []byte(content), 0o666))
}

// Read returns a file's bytes.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	Check(t, err)
	return string(content)
}

// Git runs git in dir, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main", "-c", "core.quotePath=false"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Commit makes dir a repository, if it is none, and commits all of it.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "init", "-q")
	Git(t, dir, "add", "-A")
	Git(t, dir, "commit", "-q", "-m", "Add the files")
}

// Unavailable skips a test that this machine cannot run. In CI it fails instead.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless text has every one of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if text has any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%s", part, text)
		}
	}
}

// Fails ends the test unless err says every one of the parts.
func Fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error; want one with %q", parts)
	}
	Contains(t, err.Error(), parts...)
}

// Equal fails the test unless the values are deeply equal. Empty and nil lists count as equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("- want, + got:\n%s", difference)
	}
}

// ShadowKinds are those that every test of commands runs on.
var ShadowKinds = []string{"overlay", "mirror"}

// ForceShadow returns the variable that forces a kind of shadow.
func ForceShadow(t testing.TB, kind string) string {
	t.Helper()
	// An old bubblewrap, or one that may not make namespaces, is as common as none.
	if kind == "overlay" && exec.Command("bwrap", "--ro-bind", "/", "/", "--overlay-src", t.TempDir(), "--tmp-overlay", "/tmp", "true").Run() != nil {
		Unavailable(t, "bubblewrap 0.11 is missing, or cannot mount an overlay here; .ci/tools installs it")
	}
	return "JARVIS_SANDBOX=" + kind
}

// EachShadow runs a test for each kind of shadow, in parallel.
func EachShadow(t *testing.T, test func(t *testing.T, variable string)) {
	t.Parallel()
	for _, kind := range ShadowKinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, ForceShadow(t, kind))
		})
	}
}

// Survey describes every entry under a folder, with its bytes and its time, so that any change shows.
func Survey(t testing.TB, dir string) map[string]string {
	t.Helper()
	entries := map[string]string{}
	Check(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path)
			entries[path[len(dir):]] = fmt.Sprintf("%s %d %x", info.Mode(), info.ModTime().UnixNano(), sha256.Sum256(content))
		}
		return err
	}))
	return entries
}
