package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"jarvis/daemon/internal/place"
)

// The log and one older file are kept, each of at most this many MiB.
const logMiB = 2

func (d *daemon) openLog() (closeLog func(), err error) {
	var level slog.Level
	named := cmp.Or(place.Env(d.Source.Environ).Get("JARVIS_LOG"), "info")
	if level.UnmarshalText([]byte(named)) != nil {
		return nil, fmt.Errorf("JARVIS_LOG is %q, but takes debug, info, warn or error", named)
	}
	file := &lumberjack.Logger{Filename: d.place.Log(), MaxSize: logMiB, MaxBackups: 1}
	var out io.Writer = file
	if d.Echo != nil {
		out = io.MultiWriter(file, d.Echo)
	}
	d.logger = slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: level}))

	// A crash cannot go through the logger. Its trace joins the log at the next start.
	if trace, _ := os.ReadFile(d.place.CrashLog()); len(trace) > 0 {
		d.logger.Error("the last daemon crashed")
		_, _ = file.Write(trace[:min(len(trace), 256<<10)])
	}
	if crashes, err := os.Create(d.place.CrashLog()); err == nil {
		_, _ = debug.SetCrashOutput(crashes, debug.CrashOptions{}), crashes.Close()
	}
	return func() { _ = file.Close() }, nil
}

// ReadLog returns a workspace's log, followed by the trace of a crash that has not joined it yet.
func ReadLog(root string, environ []string) ([]byte, error) {
	where := place.Of(root, environ)
	log, err := os.ReadFile(where.Log())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	trace, _ := os.ReadFile(where.CrashLog())
	return append(log, trace...), err
}
