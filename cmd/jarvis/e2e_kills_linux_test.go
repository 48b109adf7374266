//go:build e2e

package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

var (
	kills    = flag.Int("kills", 24, "how often TestE2EKills must cut work short; `make kills` sets 200")
	killSeed = flag.Uint64("kill-seed", 1, "chooses the moments")
)

// A scene prepares some work, which returns client.ErrLost if it is cut short, and the check that follows the kill.
type scene func(v *victim, round int) (work func() error, check func())

func TestE2EKills(t *testing.T) {
	scenes := map[string]scene{"turn": turnScene, "landing": landingScene, "indexing": indexingScene, "migration": migrationScene}
	stores := map[string]string{"overlay": "sqlite", "mirror": "json"}
	for name, play := range scenes {
		for sandbox, store := range stores {
			t.Run(name+"/"+store, func(t *testing.T) {
				t.Parallel()
				newVictim(t, sandbox, store).endure(play, *kills/len(scenes)/len(stores))
			})
		}
	}
}

// A victim is a world whose daemon is the test's own child, so that it can be killed even as it starts.
type victim struct {
	shell
	store   string // its scheme
	kill    func()
	serving chan error
}

const pages = 24

// page is long enough to take several blocks, and says its edition at both ends.
func page(edition int) string {
	return fmt.Sprintf("first = %d\n%slast = %[1]d\n", edition, strings.Repeat("filler = 'between the two ends of a page'\n", 400))
}

func pageName(n int) string { return fmt.Sprintf("book/page%d.py", n) }

func newVictim(t *testing.T, sandbox, store string) *victim {
	v := &victim{shell: newShell(t, "-- kept.txt --\nold\n"), store: store, kill: func() {}}
	v.Env = append(v.Env, ForceShadow(t, sandbox), "JARVIS_DB_URL="+store+"://"+v.Home+"/store")
	Write(t, v.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['sed', 'sleep']\n[verify]\ncommands = ['sleep 0.02']\n")
	v.print(0)
	Commit(t, v.Root)
	t.Cleanup(func() { v.kill() })
	return v
}

// endure plays a scene until enough kills have come before its end. A round that is not cut short says how long one takes.
func (v *victim) endure(play scene, wanted int) {
	random, span, round := rand.New(rand.NewPCG(*killSeed, 0)), time.Duration(0), 0
	for cut := 0; cut < wanted && !v.T.Failed(); round++ {
		work, check := play(v, round)
		began, done := time.Now(), make(chan error, 1)
		go func() { done <- work() }()
		var moment <-chan time.Time
		if span > 0 {
			moment = time.After(time.Duration(random.Float64() * 1.2 * float64(span)))
		}
		select {
		case err := <-done:
			span = time.Since(began)
			Check(v.T, err)
			v.kill()
		case <-moment:
			v.kill()
			if err := <-done; errors.Is(err, client.ErrLost) {
				cut++
			} else {
				Check(v.T, err)
			}
		}
		v.leavesNoProcessOrMount()
		check()
	}
	v.T.Logf("%d kills, of which %d cut the work short; it takes %s", round, wanted, span.Round(time.Millisecond))
}

func (v *victim) launch() {
	v.kill()
	cmd, serving, exited := v.command("jarvis", "daemon"), make(chan error, 2), make(chan struct{})
	log, err := cmd.StderrPipe()
	Check(v.T, errors.Join(err, cmd.Start()))
	go func() {
		defer close(exited)
		var said strings.Builder
		for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
			if strings.Contains(lines.Text(), "msg=serving") {
				serving <- nil
			}
		}
		if exitCode(cmd.Wait()) >= 0 {
			serving <- fmt.Errorf("the daemon exited by itself:\n%s", &said)
		}
		serving <- client.ErrLost
	}()
	v.serving, v.kill = serving, func() { _ = cmd.Process.Kill(); <-exited }
}

func (v *victim) start() daemontest.Client {
	v.launch()
	Check(v.T, <-v.serving)
	c := v.Connect()
	Equal(v.T, daemontest.Must(c, wire.DaemonStatus, wire.None{}).Problems, nil)
	return c
}

// All that the daemon starts has the scratch home folder in its arguments or variables, and every mount has it in its source.
func (v *victim) leavesNoProcessOrMount() {
	having := func(names ...string) (pids []int) {
		for _, name := range names {
			files, _ := filepath.Glob("/proc/[0-9]*/" + name)
			for _, file := range files {
				if content, _ := os.ReadFile(file); strings.Contains(string(content), v.Home) {
					pid, _ := strconv.Atoi(strings.Split(file, "/")[2])
					pids = append(pids, pid)
				}
			}
		}
		return pids
	}
	for left := having("cmdline", "environ"); len(left) > 0; left = having("cmdline", "environ") {
		AwaitExit(v.T, left[0])
	}
	for _, pid := range having("mountinfo") {
		AwaitExit(v.T, pid)
	}
}

func (v *victim) print(edition int) {
	for n := range pages {
		Write(v.T, v.Root, pageName(n), page(edition))
	}
}

// editions returns that of each page, all of which must be whole.
func (v *victim) editions() (all []int) {
	for n := range pages {
		var edition int
		content := Read(v.T, v.Root, pageName(n))
		if _, _ = fmt.Sscanf(content, "first = %d", &edition); content != page(edition) {
			v.T.Fatalf("%s is not whole:\n%s", pageName(n), content)
		}
		all = append(all, edition)
	}
	return all
}

func (v *victim) hasNoStrayFile() {
	Equal(v.T, Git(v.T, v.Root, "ls-files", "--others"), "")
}

// reprint is a patch that takes some pages from edition 0 to 1.
func reprint(from, to int) (patch string) {
	for n := from; n < to; n++ {
		patch += fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@\n-first = 0\n+first = 1\n@@\n-last = 0\n+last = 1\n", pageName(n))
	}
	return patch
}

// bystander makes a draft that the work has nothing to do with, and returns the check that it is intact.
func (v *victim) bystander(c daemontest.Client) func(daemontest.Client) {
	made := daemontest.Must(c, wire.DocumentImport, wire.ImportParams{Content: []byte("--- a/kept.txt\n+++ b/kept.txt\n@@\n-old\n+new\n")})
	return func(c daemontest.Client) {
		Equal(v.T, daemontest.Must(c, wire.DraftReject, wire.RejectParams{Selection: wire.Selection{Conversation: made.Conversation}}).Hunks, made.Hunks)
	}
}

func pending(c daemontest.Client, conversation string) int {
	return daemontest.Must(c, wire.ConversationGet, wire.ConversationParams{Conversation: conversation}).Hunks
}

// The turn changes a third of the pages by a patch, a third by a command, and a third by a command beside a job.
func turnScene(v *victim, round int) (func() error, func()) {
	const third = pages / 3
	sed := func(from int) Step {
		command := "sed -i -e s/first.=.0/'first = 1'/ -e s/last.=.0/'last = 1'/"
		for n := range third {
			command += " " + pageName(from+n)
		}
		return Use("shell.exec", Args{"command": command})
	}
	v.print(0)
	c, prompt, mode := v.start(), fmt.Sprintf("reprint, round %d.", round), []string{"review", "auto"}[round%2]
	intact := v.bystander(c)
	v.Model.When(prompt, Use("code.grep", Args{"pattern": "first"}), Use("fs.patch", Args{"diff": reprint(0, third)}), sed(third),
		Use("shell.exec", Args{"command": "sleep 600", "background": true}), sed(2*third), Say("reprinted"))
	turn := daemontest.Must(c, wire.TurnStart, wire.TurnParams{Prompt: prompt, Overrides: wire.Overrides{Approval: mode}})
	var announced []wire.Event
	work := func() error {
		for e, err := range c.Follow(v.T.Context(), turn) {
			if failed, ok := e.Data.(event.ToolEnd); err != nil || ok && failed.Error {
				return errors.Join(err, errors.New(failed.Content))
			} else if !e.IsPiece() {
				announced = append(announced, e)
			}
		}
		return nil
	}
	return work, func() {
		v.Model.Forget(prompt)
		v.editions()
		c := v.start()
		stored, hunks := wholeLog(c, turn), 0
		for _, e := range stored {
			if update, ok := e.Data.(event.DraftUpdate); ok {
				hunks = update.Pending
			}
		}
		Equal(v.T, slices.ContainsFunc(stored, wire.Event.EndsTurn), true)
		Equal(v.T, stored[:min(len(stored), len(announced))], announced)
		Equal(v.T, pending(c, turn.Conversation), hunks)
		if hunks > 0 {
			daemontest.Must(c, wire.DraftAccept, wire.AcceptParams{Selection: wire.Selection{Conversation: turn.Conversation}})
		}
		editions, steps := v.editions(), 0
		for part := range slices.Chunk(editions, third) {
			Equal(v.T, slices.Min(part), slices.Max(part))
			steps += part[0]
		}
		Equal(v.T, steps, proposals(stored))
		v.hasNoStrayFile()
		intact(c)
		// The model refuses a history in which a call has no result.
		v.Model.When(prompt, Say("went on"), Say("went on"))
		Equal(v.T, c.Run(wire.TurnParams{Conversation: turn.Conversation, Prompt: "go on"}).End().Type(), event.Done{}.Type())
		v.Model.Forget(prompt)
	}
}

// wholeLog reads past the turn's end, since a landing that a restart completes is recorded after that.
func wholeLog(c daemontest.Client, from wire.Turn) (log []wire.Event) {
	for last := daemontest.Must(c, wire.ConversationGet, wire.ConversationParams{Conversation: from.Conversation}).Seq; from.After < last; from.After = log[len(log)-1].Seq {
		log = append(log, daemontest.Must(c, wire.EventsRead, from)...)
	}
	return log
}

func proposals(log []wire.Event) (n int) {
	for _, e := range log {
		if update, ok := e.Data.(event.DraftUpdate); ok && update.Cause == event.Proposed {
			n++
		}
	}
	return n
}

// The work is a landing, and then its undoing.
func landingScene(v *victim, _ int) (func() error, func()) {
	v.print(0)
	c := v.start()
	intact := v.bystander(c)
	made := daemontest.Must(c, wire.DocumentImport, wire.ImportParams{Content: []byte(reprint(0, pages))})
	all, undo, answered := wire.Selection{Conversation: made.Conversation}, wire.UndoParams{Conversation: made.Conversation}, false
	work := func() error {
		_, err := client.Call(v.T.Context(), c.Client, wire.DraftAccept, wire.AcceptParams{Selection: all})
		if answered = err == nil; answered {
			_, err = client.Call(v.T.Context(), c.Client, wire.LandingUndo, undo)
		}
		return err
	}
	return work, func() {
		v.editions()
		c := v.start()
		v.hasNoStrayFile()
		intact(c)
		edition := v.editions()[0]
		Equal(v.T, v.editions(), slices.Repeat([]int{edition}, pages))
		// The history agrees with the files: whichever step comes next works.
		switch left := pending(c, made.Conversation); {
		case left > 0:
			Equal(v.T, []any{left, edition, answered}, []any{len(made.Hunks), 0, false})
			daemontest.Must(c, wire.DraftAccept, wire.AcceptParams{Selection: all})
		case edition == 1:
			daemontest.Must(c, wire.LandingUndo, undo)
		default:
			daemontest.Must(c, wire.LandingRedo, undo)
		}
		Equal(v.T, v.editions(), slices.Repeat([]int{1 - edition}, pages))
	}
}

// Each round changes the files under the last one's cache. The index is ready once it has written the next.
func indexingScene(v *victim, round int) (func() error, func()) {
	const files, functions = 100, 40
	intact := v.bystander(v.start())
	v.kill()
	for file := range files {
		var source strings.Builder
		for n := range functions {
			fmt.Fprintf(&source, "def f%d_%d(x):\n    return round%d(x)\n", file, n, round)
		}
		Write(v.T, v.Root, fmt.Sprintf("code/m%d.py", file), source.String())
	}
	v.launch()
	Check(v.T, <-v.serving)
	c := v.Connect()
	work := func() error {
		for {
			if index, err := client.Call(v.T.Context(), c.Client, wire.IndexStatus, wire.None{}); err != nil || index.State == wire.Ready {
				return err
			}
		}
	}
	return work, func() {
		c := v.start()
		intact(c)
		Equal(v.T, len(daemontest.Must(c, wire.IndexReferences, wire.NameParams{Name: fmt.Sprint("round", round)})), files*functions)
		Equal(v.T, daemontest.Must(c, wire.IndexReferences, wire.NameParams{Name: fmt.Sprint("round", round-1)}), nil)
	}
}

// The work is the first start on a new store, from when its first file appears.
func migrationScene(v *victim, round int) (func() error, func()) {
	dir := filepath.Join(v.Home, fmt.Sprint("stores", round))
	v.Env = append(v.Env, "JARVIS_DB_URL="+v.store+"://"+dir+"/store")
	watcher, err := fsnotify.NewWatcher()
	Check(v.T, errors.Join(err, os.Mkdir(dir, 0o700), watcher.Add(dir)))
	v.launch()
	<-watcher.Events
	Check(v.T, watcher.Close())
	return func() error { return <-v.serving }, func() {
		intact := v.bystander(v.start())
		c := v.start()
		intact(c)
		daemontest.Must(c, wire.MemoryList, wire.MemoryQuery{})
		daemontest.Must(c, wire.TodoAdd, wire.TodoFields{Title: new("stored")})
	}
}
