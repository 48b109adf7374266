package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

func open(t *testing.T, dir string) *index.Workspace {
	return openWith(t, dir, index.DefaultLimits)
}

func openWith(t *testing.T, dir string, limits index.Limits) *index.Workspace {
	t.Helper()
	w, err := index.Open(dir, index.Options{StateDir: t.TempDir(), Limits: limits})
	Check(t, err)
	t.Cleanup(w.Close)
	return w
}

func sync(t *testing.T, w *index.Workspace) *index.Snapshot {
	t.Helper()
	snapshot, err := w.Sync(t.Context())
	Check(t, err)
	return snapshot
}

// complete returns a snapshot whose files are all learnt.
func complete(t *testing.T, w *index.Workspace) *index.Snapshot {
	t.Helper()
	snapshot := sync(t, w)
	_, err := snapshot.Map(t.Context(), 1)
	Check(t, err)
	_, err = snapshot.Locate(t.Context(), "", 1)
	Check(t, err)
	return snapshot
}

func read(t *testing.T, w *index.Workspace, path string) string {
	t.Helper()
	content, err := sync(t, w).Read(path)
	Check(t, err)
	return content
}

func definitions(t *testing.T, s *index.Snapshot, name string) []string {
	t.Helper()
	symbols, err := s.Definitions(t.Context(), name)
	Check(t, err)
	var places []string
	for _, symbol := range symbols {
		places = append(places, fmt.Sprintf("%s:%d", symbol.Path, symbol.Line))
	}
	return places
}

func TestAQuerySeesTheWriteJustBeforeIt(t *testing.T) {
	dir := Dir(t, "")
	w := open(t, dir)
	for i := range 200 {
		// The same size each time, and often within one tick of the file system's clock.
		path, name := fmt.Sprintf("a/b%d/c.py", i/20), fmt.Sprintf("f%03d", i)
		Write(t, dir, path, "def "+name+"(): pass\n")
		Equal(t, definitions(t, sync(t, w), name), []string{path + ":1"})
	}
}

func TestASnapshotDoesNotChange(t *testing.T) {
	dir := Dir(t, "-- a.txt --\n")
	w := open(t, dir)
	before := sync(t, w)
	Write(t, dir, "b.txt", "")
	w.EditBuffer("editor", "c.txt", "typed")
	<-before.Superseded() // with no query to prompt it
	Equal(t, sync(t, w).Paths(""), []string{"a.txt", "b.txt", "c.txt"})
	Equal(t, before.Paths(""), []string{"a.txt"})
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	dir := Dir(t, `
-- .gitignore --
build/
*.log
!keep.log
/top.txt
-- top.txt --
-- a.log --
-- keep.log --
-- excluded.txt --
-- build/out.txt --
-- sub/.gitignore --
!build/
local.txt
-- sub/top.txt --
-- sub/b.log --
-- sub/local.txt --
-- sub/build/kept.txt --
-- other/local.txt --
`)
	Git(t, dir, "init", "-q")
	whole, part := open(t, dir), open(t, filepath.Join(dir, "sub"))
	check := func() {
		t.Helper()
		Equal(t, sync(t, whole).Paths(""), strings.Fields(Git(t, dir, "ls-files", "--others", "--exclude-standard")))
		Equal(t, sync(t, part).Paths(""), strings.Fields(Git(t, part.Root(), "ls-files", "--others", "--exclude-standard")))
	}
	check()
	Write(t, dir, ".git/info/exclude", "excluded.txt\n")
	check()
	Write(t, dir, ".gitignore", "\xef\xbb\xbfother/\r\nkept.txt\r\n")
	check()
}

func TestARootThatItsRepositoryIgnoresIsStillIndexed(t *testing.T) {
	dir := Dir(t, "-- .gitignore --\nscratch/\n-- scratch/a.txt --\n")
	Git(t, dir, "init", "-q")
	Equal(t, sync(t, open(t, filepath.Join(dir, "scratch"))).Paths(""), []string{"a.txt"})
}

func TestBuffers(t *testing.T) {
	dir := Dir(t, "-- a.py --\ndisk = 1\n")
	w := open(t, dir)
	w.EditBuffer("one", "a.py", "first = 1\n")
	w.EditBuffer("two", "a.py", "second = 1\n")
	Equal(t, definitions(t, sync(t, w), "second"), []string{"a.py:1"})
	Equal(t, definitions(t, sync(t, w), "disk"), nil)
	Equal(t, sync(t, w).Editor("a.py"), "two")

	w.ReleaseBuffer("two", "a.py")
	Equal(t, read(t, w, "a.py"), "first = 1\n")

	// Undone back to the saved text, the buffer is clean, and must not hide a checkout.
	w.EditBuffer("one", "a.py", "disk = 1\n")
	Equal(t, sync(t, w).Unsaved(), nil)
	Write(t, dir, "a.py", "branch = 1\n")
	Equal(t, read(t, w, "a.py"), "branch = 1\n")
}

func TestCoversGoOnTopOfBuffers(t *testing.T) {
	w := open(t, Dir(t, "-- a.py --\na = 1\n-- b.py --\nb = 1\n"))
	w.EditBuffer("editor", "a.py", "typed = 1\n")
	below := sync(t, w)
	above := below.With(map[string]index.Cover{"a.py": {Text: "drafted = 1\n"}, "b.py": {Deleted: true}, "new/c.py": {Text: "c = 1\n"}})
	Equal(t, above.Paths(""), []string{"a.py", "new/c.py"})
	Equal(t, above.Entries(""), []string{"a.py", "new/"})
	Equal(t, definitions(t, above, "drafted"), []string{"a.py:1"})
	Equal(t, definitions(t, below, "typed"), []string{"a.py:1"})
}

func TestPathsStayInside(t *testing.T) {
	outside := Dir(t, "-- secret.txt --\n")
	dir := Dir(t, "-- real/a.txt --\n")
	Check(t, os.Symlink(outside, filepath.Join(dir, "out")))
	Check(t, os.Symlink(filepath.Join(outside, "new.txt"), filepath.Join(dir, "dangling")))
	Check(t, os.Symlink(filepath.Join(dir, "real"), filepath.Join(dir, "in")))
	w := open(t, dir)
	for name, want := range map[string]string{"in/a.txt": "real/a.txt", dir + "/real/x/new.txt": "real/x/new.txt", "./real/../b": "b", ".": ""} {
		path, err := w.Resolve(name)
		Check(t, err)
		Equal(t, path, want)
	}
	for _, name := range []string{"../x", outside + "/secret.txt", "out/secret.txt", "out/new/file", dir + "-sibling/a"} {
		_, err := w.Resolve(name)
		Fails(t, err, name, "outside the workspace")
	}
	_, err := w.Resolve("dangling")
	Fails(t, err, "symbolic link")
}

func TestOddFilesDoNotHang(t *testing.T) {
	dir := Dir(t, "-- a.go --\npackage a\n")
	Check(t, syscall.Mkfifo(filepath.Join(dir, "pipe.go"), 0o600))
	Check(t, os.Symlink(".", filepath.Join(dir, "loop")))
	Write(t, dir, "huge.js", strings.Repeat("a=1;", 5<<18))
	s := sync(t, open(t, dir))
	Equal(t, s.Paths(""), []string{"a.go", "huge.js"})
	_, err := s.Read("pipe.go")
	Fails(t, err, "not a regular file")
	_, err = s.Outline("huge.js")
	Fails(t, err, "[limits].parsed_file_bytes")
	Contains(t, strings.Join(s.Status().Problems, "\n"), "huge.js")
}

func TestTooManyFilesAreRefusedUntilSomeAreIgnored(t *testing.T) {
	dir := Dir(t, "-- a --\n-- many/1 --\n-- many/2 --\n-- many/3 --\n")
	limits := index.DefaultLimits
	limits.Files = 3
	w := openWith(t, dir, limits)
	_, err := w.Sync(t.Context())
	Fails(t, err, "more than 3 files", "[limits].files")
	Write(t, dir, ".gitignore", "many\n")
	Equal(t, sync(t, w).Paths(""), []string{".gitignore", "a"})
}
