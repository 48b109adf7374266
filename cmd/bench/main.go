// Bench measures Jarvis beside ripgrep and ctags, on a copy of Go's source tree.
//
// Times drift between machines, so each target is a multiple of a peer's time
// in the same run. It exits 1 if a target is missed. It reads /proc, so it needs Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

func main() {
	program := flag.String("jarvis", "bin/jarvis", "the `binary` to measure")
	copies := flag.Int("scale", 10, "also measure a tree of this many `copies`; 1 leaves that out")
	onlyHTTP := flag.Bool("http", false, "measure only the HTTP door")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	met, err := run(ctx, *program, *copies, *onlyHTTP)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
	if err != nil || !met {
		os.Exit(1)
	}
}

// A failure ends the run. Steps panic with it, so that each reads as what it measures.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func run(ctx context.Context, program string, copies int, onlyHTTP bool) (met bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.error
		}
	}()
	scratch := must(os.MkdirTemp("", "jarvis-bench-"))
	defer os.RemoveAll(scratch) //nolint:errcheck // scratch
	source := filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src")
	program = must(filepath.Abs(program))

	table := &report{}
	crowded := newSite(ctx, program, filepath.Join(scratch, "crowded"), must(os.MkdirTemp(scratch, "empty")), 1)
	defer crowded.stop()
	if measureCrowd(crowded, table); onlyHTTP {
		return !table.missed, nil
	}
	crowded.stop()
	single := newSite(ctx, program, filepath.Join(scratch, "single"), source, 1)
	defer single.stop()
	base := measureIndex(single, table)
	measureDrafts(single, table, base.r)
	measureAgent(single, table, base.r)
	measureRecall(single, table, base.r)
	small := newSite(ctx, program, filepath.Join(scratch, "small"), must(os.MkdirTemp(scratch, "empty")), 1)
	defer small.stop()
	measureWarmth(small, table)
	measureLogs(small, table)
	if copies > 1 {
		single.stop()
		large := newSite(ctx, program, filepath.Join(scratch, "large"), source, copies)
		defer large.stop()
		measureGrowth(single, large, table, base, copies)
	}
	return !table.missed, nil
}
