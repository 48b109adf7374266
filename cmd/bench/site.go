package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

// A site is a workspace, with a home folder of its own.
type site struct {
	ctx                  context.Context
	program, root, cache string
	first                string // the path of the first copy of the corpus: "" or "0/"
	env                  []string
}

func newSite(ctx context.Context, program, dir, corpus string, copies int) *site {
	s := &site{ctx: ctx, program: program, root: filepath.Join(dir, "src"), cache: filepath.Join(dir, ".cache")}
	s.env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	defer syscall.Sync() // or writing the copy out would compete with what is measured
	if copies == 1 {
		check(os.CopyFS(s.root, os.DirFS(corpus)))
		return s
	}
	for i := range copies {
		check(os.CopyFS(filepath.Join(s.root, strconv.Itoa(i)), os.DirFS(corpus)))
	}
	s.first = "0/"
	return s
}

// run runs a program in the workspace, and checks that it printed want.
func (s *site) run(want, program string, args ...string) string {
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir, cmd.Env = s.root, s.env
	out, err := cmd.Output()
	if err != nil || !strings.Contains(string(out), want) {
		check(fmt.Errorf("%s %s did not print %q: %w", program, strings.Join(args, " "), want, err))
	}
	return string(out)
}

func (s *site) jarvis(want string, args ...string) string { return s.run(want, s.program, args...) }

func (s *site) awaitIndex() { s.jarvis("ready", "status", "--wait") }

func (s *site) options() client.Options {
	return client.Options{Workspace: s.root, Environ: s.env, Program: s.program}
}

func (s *site) stop() { _, _ = client.Stop(context.WithoutCancel(s.ctx), s.options()) }

// forget stops the daemon and deletes its cache.
func (s *site) forget() {
	s.stop()
	check(os.RemoveAll(s.cache))
}

func (s *site) cacheBytes() (total int64) {
	check(filepath.WalkDir(s.cache, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			total += must(entry.Info()).Size()
		}
		return err
	}))
	return total
}

// A connection is an open one, as an editor has.
type connection struct {
	*site
	*client.Client
	pid int
}

func (s *site) connect() connection {
	c := connection{site: s, Client: must(client.Connect(s.ctx, s.options()))}
	c.pid = ask(c, wire.DaemonStatus, wire.None{}).Daemon.PID
	return c
}

func ask[P, R any](c connection, method wire.Method[P, R], params P) R {
	return must(client.Call(c.ctx, c.Client, method, params))
}

// sum adds a field up over the files of /proc that match a pattern under the daemon's folder.
func (c connection) sum(pattern, field string) (total int64) {
	for _, name := range must(filepath.Glob(fmt.Sprintf("/proc/%d/%s", c.pid, pattern))) {
		found := regexp.MustCompile(`(?m)^` + field + `:\s+(\d+)`).FindSubmatch(must(os.ReadFile(name)))
		total += must(strconv.ParseInt(string(found[1]), 10, 64))
	}
	return total
}

func (c connection) memory() (now, peak int64) {
	return c.sum("status", "VmRSS") << 10, c.sum("status", "VmHWM") << 10
}

func (c connection) wakeUps() int64 { return c.sum("task/*/status", "voluntary_ctxt_switches") }
