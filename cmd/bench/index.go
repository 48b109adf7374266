package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jarvis/lsp/wire"
)

const (
	rareName  = "ErrServerClosed"
	itsFile   = "net/http/server.go"
	noLiteral = `\w{30}\(`
	idleAfter = 5 * time.Second
)

// Uncommon names from all over the tree. A figure is the median over first asks, so no cache of answers could help it.
var rareNames = []string{
	rareName, "NewSingleHostReverseProxy", "ParseInLocation", "DisallowUnknownFields", "ErrBadPattern", "NewTripleDESCipher", "MaxBytesReader",
	"SetFinalizer", "ReadBuildInfo", "NewSectionReader", "LookupNetIP", "AppendQuoteToASCII", "ConstantTimeByteEq", "NewCommentMap", "ErrTxDone",
}

const taskText = `The HTTP server keeps idle connections open after Shutdown returns when a handler has hijacked one of them.
We run a reverse proxy in front of a websocket service, and call Shutdown with a context that has a deadline of thirty seconds.
Ordinary requests drain as expected, and the listener is closed at once, but the keep-alive connections that were in the new state
when the signal arrived are never marked idle, so the polling loop spins until the deadline passes and the process is killed.
Serve returns ErrServerClosed as documented. Setting ReadHeaderTimeout makes the problem go away, which suggests that the state
machine relies on the first byte of a request to leave the new state. To reproduce it, start a server on a loopback port, dial it
without writing anything, register a function with RegisterOnShutdown, and then shut down from another goroutine. I expected the
connection to be closed after a short grace period, the tracked set of active connections to become empty, and the call to return
nil. Instead it returns the error of the context. This happens with and without TLS, on both HTTP versions, and the race detector
reports nothing. A fix should come with a regression test.`

// figures are those that later rows compare with.
type figures struct {
	r, complete time.Duration
	idle        int64
}

func measureIndex(s *site, table *report) figures {
	r := medianOf(21, func() { s.run(itsFile, "rg", "-n", rareName, ".") })
	firstAnswer := func() { s.jarvis(itsFile, "def", rareName) }
	first := median(5, func(int) time.Duration { s.forget(); return timed(firstAnswer) })
	s.stop() // or it would go on indexing beside ctags
	c, complete := alternating(5, func(int) time.Duration {
		return timed(func() { s.run("", "ctags", "-R", "--languages=Go", "-f", "../tags", ".") })
	}, func(int) time.Duration { return indexTime(s) })
	fmt.Printf("R, one ripgrep search: %s\nC, one ctags run: %s\n", duration(r), duration(c))

	table.time("Cold start to the first right `def`", first, "C / 2", c/2)
	table.time("Cold start to a complete index", complete, "5 C", 5*c)
	open := s.connect()
	time.Sleep(idleAfter)
	idle, peak := open.memory()
	table.size("Peak memory", peak, 500<<20)
	table.size("Idle memory", idle, 150<<20)
	before := open.wakeUps()
	time.Sleep(idleAfter)
	wakeUps := open.wakeUps() - before
	table.row("Wake-ups in 5 s of idling", fmt.Sprint(wakeUps), "0", 2*float64(wakeUps))
	table.size("Cache on disk", s.cacheBytes(), 80<<20)

	measureQueries(open, table, r)
	table.time("A write to a 500-line file, until a query sees it", median(31, changeTimer(open)), "R / 4", r/4)
	open.Close()
	table.time("Restart to the first answer", median(5, func(int) time.Duration { s.stop(); return timed(firstAnswer) }), "5 R", 5*r)
	return figures{r, complete, idle}
}

// indexTime builds the index from nothing, and leaves the daemon running.
func indexTime(s *site) time.Duration {
	s.forget()
	return timed(s.awaitIndex)
}

func measureQueries(c connection, table *report, r time.Duration) {
	eachName := func(count func(name string) int) time.Duration {
		return median(len(rareNames), func(i int) time.Duration {
			return timed(func() {
				if count(rareNames[i]) == 0 {
					check(fmt.Errorf("nothing was found for %s", rareNames[i]))
				}
			})
		})
	}
	table.time("A definition, on an open connection", eachName(func(name string) int {
		return len(ask(c, wire.IndexDefinitions, wire.NameParams{Name: name}))
	}), "R / 75", r/75)
	table.time("The callers of an uncommon name, likewise", eachName(func(name string) int {
		return len(ask(c, wire.IndexReferences, wire.NameParams{Name: name}))
	}), "R / 75", r/75)
	table.time("A selective search, likewise", eachName(func(name string) int {
		return len(ask(c, wire.IndexGrep, wire.GrepParams{Pattern: name}).Matches)
	}), "R / 40", r/40)
	table.time("The same as a whole `jarvis grep` process", eachName(func(name string) int { return len(c.jarvis(name, "grep", name)) }), "R / 4", r/4)

	var theirs, ours string
	peer := medianOf(5, func() { theirs = c.run("(", "rg", "-n", noLiteral, ".") })
	table.time("A pattern with no literal, `"+noLiteral+"`", medianOf(5, func() { ours = c.jarvis("(", "grep", noLiteral) }), "4 times ripgrep's", 4*peer)
	if strings.Count(ours, "\n") != strings.Count(theirs, "\n") {
		check(fmt.Errorf("jarvis found %d lines for %s, and ripgrep %d", strings.Count(ours, "\n"), noLiteral, strings.Count(theirs, "\n")))
	}
	table.time("`locate` with a 200-word task", medianOf(5, func() { c.jarvis(itsFile, "locate", taskText) }), "2 R", 2*r)
}

// changeTimer returns a measure from the start of a write until the file's outline has the change.
func changeTimer(c connection) func(run int) time.Duration {
	name := c.first + "net/http/cgi/changing.go"
	body := strings.Join(strings.SplitAfter(string(must(os.ReadFile(filepath.Join(c.root, c.first, "net/http/client.go")))), "\n")[:497], "")
	head, rest, _ := strings.Cut(body, "\ntype Client ")
	return func(run int) time.Duration {
		added := fmt.Sprint("added", run)
		return timed(func() {
			check(os.WriteFile(filepath.Join(c.root, name), []byte(head+"\nfunc "+added+"() {}\n\ntype Client "+rest), 0o600))
			if symbols := ask(c, wire.IndexOutline, wire.PathParams{Path: name}); symbols[0].Name != added {
				check(fmt.Errorf("the outline starts with %s after %s was written", symbols[0].Name, added))
			}
		})
	}
}

// measureGrowth checks that a larger tree costs no more than its share. The allowances are for noise.
func measureGrowth(single, large *site, table *report, base figures, copies int) {
	table.time(fmt.Sprintf("%d copies: a complete index", copies), indexTime(large), fmt.Sprintf("%d times, and a tenth", copies), base.complete*time.Duration(copies)*11/10)
	open := large.connect()
	defer open.Close()
	time.Sleep(idleAfter)
	idle, _ := open.memory()
	table.size(fmt.Sprintf("%d copies: idle memory", copies), idle, base.idle*int64(copies))

	single.awaitIndex()
	peer := single.connect()
	defer peer.Close()
	small, grown := alternating(101, rested(changeTimer(peer)), rested(changeTimer(open)))
	table.time(fmt.Sprintf("%d copies: one changed file", copies), grown, "the same, and a quarter", small*5/4)
}

// rested pauses before a measure, so that what one daemon does after its answer does not count against the other.
func rested(measure func(run int) time.Duration) func(run int) time.Duration {
	return func(run int) time.Duration {
		time.Sleep(50 * time.Millisecond)
		return measure(run)
	}
}
