// Package daemon is the one process that serves a workspace. It wires the
// index, the agent and the store to the doors.
//
// It holds a lock for its whole life, and only the holder touches the socket,
// so there is never a second daemon, and a killed one leaves nothing in the way.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"jarvis/agent"
	"jarvis/agent/shadow"
	"jarvis/daemon/config"
	"jarvis/daemon/internal/mcppool"
	"jarvis/daemon/internal/place"
	"jarvis/daemon/store"
	"jarvis/index"
	"jarvis/index/syntax"
	"jarvis/lsp"
	"jarvis/lsp/wire"
)

// Options configure a daemon.
type Options struct {
	Root     string // the workspace's real path
	Source   config.Source
	Version  string
	IdleExit time.Duration                // default 30 minutes
	Echo     io.Writer                    // also receives the log, if set
	Ready    func()                       // called once clients can connect, if set
	Fault    func(operation string) error // see agent.Options

	MaxLandlock int // see shadow.Options
}

type daemon struct {
	Options
	place   place.Place
	logger  *slog.Logger
	agent   *agent.Agent
	servers *mcppool.Pool
	store   store.Options
	stop    context.CancelCauseFunc
	anchors []anchor      // the lock, the workspace, and a local store
	visited chan struct{} // receives when a client comes or goes
}

// Run serves the workspace until ctx ends, a client stops it, or it has been idle for long enough.
func Run(ctx context.Context, options Options) error {
	d := &daemon{Options: options, place: place.Of(options.Root, options.Source.Environ), visited: make(chan struct{}, 1)}
	settings, err := config.Load(d.Source, d.Root)
	if err != nil {
		return err
	}
	unlock, err := d.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	defer d.releaseAnchors()
	if err := d.anchor(d.place.Lock(), d.Root); err != nil {
		return err
	}
	closeLog, err := d.openLog()
	if err != nil {
		return err
	}
	defer closeLog()

	// Only the holder of the lock may clear what the last daemon left.
	scratch := filepath.Join(d.place.State, "scratch")
	views := filepath.Join(scratch, "views")
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(views, 0o700)); err != nil {
		return err
	}
	syntax.KeepLedger(filepath.Join(d.place.State, "set-aside"), d.build())
	workspace, err := index.Open(d.Root, index.Options{
		StateDir: scratch, Limits: settings.IndexLimits(),
		CacheFile: filepath.Join(d.place.Cache, "index"), CacheVersion: d.build(), Rested: shrink,
	})
	if err != nil {
		return err
	}
	defer workspace.Close()
	d.store = store.Options{URL: settings.Persistence.URL, Workspace: settings.Persistence.Workspace, Root: d.Root, DataDir: d.place.Data}
	stored, err := store.Open(ctx, d.store)
	if err != nil {
		return err
	}
	defer stored.Close()                    //nolint:errcheck // every write was committed
	if path := d.store.Path(); path != "" { // once it is deleted, writes to it would succeed and be lost
		if err := d.anchor(path); err != nil {
			return err
		}
	}
	d.servers = mcppool.New(d.Root, d.Version, d.logger)
	defer d.servers.Close()
	d.agent, err = agent.Open(ctx, agent.Options{
		Workspace: workspace, Store: stored, Logger: d.logger,
		JournalDir: d.place.State, MaxUndos: settings.Limits.UndoLandings, MaxExchange: settings.Limits.ExchangeBytes, Fault: d.Fault,
		OutputDir: filepath.Join(scratch, "output"),
		Shadows:   shadow.Options{Root: d.Root, Dir: filepath.Join(d.place.Cache, "shadows"), Private: d.place.Private(), MaxLandlock: d.MaxLandlock},
	})
	if err != nil {
		return err
	}
	defer d.agent.Close()

	return d.serve(ctx, &lsp.Server{
		Workspace: workspace, Agent: d.agent, Host: d, Logger: d.logger, ViewDir: views, Roll: lsp.OpenRoll(filepath.Join(d.place.State, "editors")),
		Welcome: wire.Welcome{Version: d.Version, PID: os.Getpid(), FrameBytes: settings.Limits.FrameBytes},
	})
}

// build tells this program from others, even from another build of the same version.
func (d *daemon) build() string {
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		return fmt.Sprint(d.Version, " ", info.Size())
	}
	return d.Version
}

func (d *daemon) serve(ctx context.Context, server *lsp.Server) error {
	listener, err := d.listen()
	if err != nil {
		return err
	}
	ctx, d.stop = context.WithCancelCause(ctx)
	// Connections outlast the turns, so that a client hears how its turn ended.
	connections, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { d.stopWhenIdle(ctx) })
	d.logger.Info("serving", "workspace", d.Root, "version", d.Version, "pid", os.Getpid())
	if d.Ready != nil {
		d.Ready()
	}

	d.attend(ctx, listener, func(conn net.Conn) {
		running.Go(func() {
			d.visit()
			server.Serve(connections, conn)
			d.visit()
		})
	})
	d.logger.Info("stopping", "reason", context.Cause(ctx))
	d.agent.Close()
	hangUp()
	running.Wait()
	return nil
}
