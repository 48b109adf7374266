//go:build e2e

package shadow_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	. "jarvis/index/testkit"
)

// The kernel treats root differently at every step, so as root the suite runs again as nobody.
func TestE2EAsAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		return // this run is that
	}
	t.Parallel()
	const nobody = 65534
	dir, err := os.MkdirTemp("", "nobody") //nolint:usetesting // t.TempDir is closed to others
	Check(t, err)
	t.Cleanup(func() { Check(t, os.RemoveAll(dir)) })
	Check(t, os.Chown(dir, nobody, nobody))
	install := func(from, to string) {
		if content, err := os.ReadFile(from); err == nil {
			Write(t, dir, to, string(content))
			Check(t, os.Chmod(filepath.Join(dir, to), 0o755))
		}
	}
	install("/proc/self/exe", "bin/suite")
	if bubblewrap, err := exec.LookPath("bwrap"); err == nil {
		install(bubblewrap, "bin/bwrap")
		install(filepath.Join(bubblewrap, "../../lib/libcap.so.2"), "lib/libcap.so.2")
	}
	suite := exec.CommandContext(t.Context(), "/bin/sh", "-c", "bin/suite -test.timeout 4m")
	suite.Dir, suite.Env = dir, []string{"PATH=" + dir + "/bin:/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	suite.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := suite.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
