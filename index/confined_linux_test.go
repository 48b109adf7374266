package index_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "jarvis/index/testkit"
)

// asUser runs the test again in a user namespace of its own, under a user id, and reports
// whether this is that run. Only id 0 has privileges there, and none of them reach outside.
func asUser(t *testing.T, id int) bool {
	const marker = "INDEX_TEST_IN_NAMESPACE"
	if os.Getenv(marker) != "" {
		// The first namespace maps every id, and its limits are the machine's.
		Equal(t, strings.Fields(Read(t, "/proc/self", "uid_map"))[2], "1")
		return !t.Failed()
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		t.Fatalf("%v\n%s", err, out)
	} else if err != nil || strings.Contains(string(out), "--- SKIP") {
		Unavailable(t, fmt.Sprintf("user namespaces are restricted here: %v\n%s", err, out))
	}
	return false
}

func TestAnswersStayRightAtTheWatchLimit(t *testing.T) {
	if !asUser(t, 0) {
		return
	}
	if err := os.WriteFile("/proc/sys/user/max_inotify_watches", []byte("4"), 0); err != nil {
		Unavailable(t, err.Error())
	}
	dir := Dir(t, "")
	w := open(t, dir)
	Equal(t, sync(t, w).Status().Problems, nil)
	for i := range 40 {
		path, name := fmt.Sprintf("d%d/a.py", i%10), fmt.Sprintf("f%02d", i)
		Write(t, dir, path, "def "+name+"(): pass\n")
		Equal(t, definitions(t, sync(t, w), name), []string{path + ":1"})
	}
	Check(t, os.Remove(filepath.Join(dir, "d9/a.py")))
	Equal(t, definitions(t, sync(t, w), "f39"), nil)
	Contains(t, strings.Join(sync(t, w).Status().Problems, "\n"), "limit on watched folders", "fs.inotify.max_user_watches")
}

func TestWhatCannotBeReadIsNamedUntilItCanBe(t *testing.T) {
	if !asUser(t, 1000) {
		return
	}
	for _, c := range []struct {
		path  string
		mode  os.FileMode
		named string
	}{{"shut", 0, "shut/"}, {"shut", 0o400, "shut/"}, {"shut/b.py", 0, "shut/b.py"}} {
		dir := Dir(t, "-- a.py --\nx = 1\n-- shut/b.py --\nx = 2\n")
		chmod := func(mode os.FileMode) { Check(t, os.Chmod(filepath.Join(dir, c.path), mode)) }
		chmod(c.mode)
		w := open(t, dir)
		for range 2 { // from the start, and then while it is watched
			chmod(c.mode)
			s := complete(t, w)
			Equal(t, definitions(t, s, "x"), []string{"a.py:1"})
			Contains(t, strings.Join(s.Status().Problems, "\n"), "not readable: "+c.named+";")
			chmod(0o700)
			s = complete(t, w)
			Equal(t, definitions(t, s, "x"), []string{"a.py:1", "shut/b.py:1"})
			Equal(t, s.Status().Problems, nil)
		}
	}
}
