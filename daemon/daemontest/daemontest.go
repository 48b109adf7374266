// Package daemontest runs a real daemon in the test's process, against a scripted model.
package daemontest

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"jarvis/agent/event"
	"jarvis/agent/model/modeltest"
	"jarvis/daemon"
	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// A World is a workspace, a home folder, a model and the daemon that joins them.
type World struct {
	T     testing.TB
	Root  string
	Home  string
	Env   []string
	Model *modeltest.Server
	// Options are those of the next daemon.
	Options daemon.Options
	// EditorOptions are the initializationOptions of the next editor.
	EditorOptions Object
	// Exited is closed when the current daemon has exited.
	Exited chan struct{}

	stop func()
}

// New makes a workspace from a txtar archive, with no daemon yet.
func New(t *testing.T, archive string, script ...modeltest.Step) *World {
	w := &World{T: t, Root: testkit.Dir(t, archive), Home: testkit.Dir(t, ""), Model: modeltest.Serve(script...)}
	t.Cleanup(w.Model.Close)
	runtime, err := os.MkdirTemp("", "run") //nolint:usetesting // t.TempDir is too long for a socket
	testkit.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(runtime) })
	w.Env = append(w.Model.Env(), "HOME="+w.Home, "XDG_RUNTIME_DIR="+runtime, "PATH="+os.Getenv("PATH"))
	w.Options = daemon.Options{Root: w.Root, Source: config.Source{Environ: w.Env}, Version: "1.0.0"}
	return w
}

// Start is New, then StartDaemon.
func Start(t *testing.T, archive string, script ...modeltest.Step) *World {
	w := New(t, archive, script...)
	w.StartDaemon()
	return w
}

// StartDaemon starts a daemon, after stopping the last one. It stops with the test.
func (w *World) StartDaemon() {
	w.T.Helper()
	if w.stop != nil {
		w.stop()
	}
	ctx, cancel := context.WithCancel(context.Background())
	options, ready, exited := w.Options, make(chan struct{}), make(chan struct{})
	options.Ready = func() { close(ready) }
	var err error
	go func() {
		defer close(exited)
		err = daemon.Run(ctx, options)
	}()
	w.Exited, w.stop = exited, sync.OnceFunc(func() { cancel(); <-exited })
	w.T.Cleanup(w.stop)
	select {
	case <-ready:
	case <-exited:
		w.T.Fatal(err)
	}
}

// A Client is a connection that ends the test when a request fails.
type Client struct {
	*client.Client
	t testing.TB
}

// Connect connects with the world's environment and some more variables.
func (w *World) Connect(env ...string) Client {
	w.T.Helper()
	return w.connect(client.Options{Environ: slices.Concat(w.Env, env)})
}

// ConnectRestricted is Connect for a client that speaks for others.
func (w *World) ConnectRestricted(env ...string) Client {
	w.T.Helper()
	return w.connect(client.Options{Environ: slices.Concat(w.Env, env), Restricted: true})
}

func (w *World) connect(options client.Options) Client {
	w.T.Helper()
	options.Workspace, options.Program = w.Root, "/nonexistent"
	c, err := client.Connect(w.T.Context(), options)
	testkit.Check(w.T, err)
	w.T.Cleanup(c.Close)
	return Client{c, w.T}
}

// Must makes a request that has to succeed.
func Must[P, R any](c Client, method wire.Method[P, R], params P) R {
	c.t.Helper()
	result, err := client.Call(c.t.Context(), c.Client, method, params)
	testkit.Check(c.t, err)
	return result
}

// Refused makes a request that has to fail, saying all of the parts. It returns the refusal's kind.
func Refused[P, R any](c Client, method wire.Method[P, R], params P, parts ...string) string {
	c.t.Helper()
	_, err := client.Call(c.t.Context(), c.Client, method, params)
	testkit.Fails(c.t, err, parts...)
	return wire.KindOf(err)
}

// A Log is the data of a turn's events.
type Log []event.Data

// Run runs a turn to its end.
func (c Client) Run(params wire.TurnParams) Log {
	c.t.Helper()
	if params.Prompt == "" {
		params.Prompt = "do the task"
	}
	return c.Finish(Must(c, wire.TurnStart, params))
}

// Finish waits for the end of a turn, and returns all of its events.
func (c Client) Finish(turn wire.Turn) Log {
	c.t.Helper()
	var log Log
	for e, err := range c.Follow(c.t.Context(), turn) {
		testkit.Check(c.t, err)
		log = append(log, e.Data)
	}
	return log
}

// Await waits for the turn's next event of type D, and moves turn past it.
func Await[D event.Data](c Client, turn *wire.Turn) D {
	c.t.Helper()
	for e, err := range c.Follow(c.t.Context(), *turn) {
		testkit.Check(c.t, err)
		if data, ok := e.Data.(D); ok {
			turn.After = e.Seq
			return data
		} else if e.EndsTurn() {
			c.t.Fatalf("the turn ended with %+v before any %T", e.Data, data)
		}
	}
	panic("unreachable: Follow ends with an error or the turn's last event")
}

// All returns the events of type D.
func All[D event.Data](log Log) []D {
	var all []D
	for _, data := range log {
		if d, ok := data.(D); ok {
			all = append(all, d)
		}
	}
	return all
}

// End returns the last event.
func (l Log) End() event.Data { return l[len(l)-1] }
