package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"jarvis/cmd/jarvis/internal/chat"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/lsp/wire"
)

// An app holds what every command shares.
type app struct {
	workspace  string
	editorRoot string // the folder that an editor has named
	configFile string
	json       bool
	answerOnly bool // of all that the model says in a turn, only its last reply is a result
	environ    []string
	out, err   *render.Terminal
	host       chat.Host // nil, unless the command runs within the chat
}

func newApp() *app {
	return &app{environ: os.Environ(), out: render.NewTerminal(os.Stdout), err: render.NewTerminal(os.Stderr)}
}

// situate returns where the settings come from, and what may name the workspace.
func (a *app) situate() (config.Source, config.Clues, error) {
	dir, err := os.Getwd()
	if err != nil {
		return config.Source{}, config.Clues{}, fmt.Errorf("the current folder is gone (%w); change to one that exists", err)
	}
	file := cmp.Or(a.configFile, os.Getenv("JARVIS_CONFIG"))
	if file != "" && !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	return config.Source{Environ: a.environ, File: file}, config.Clues{Flag: a.workspace, Editor: a.editorRoot, Dir: dir}, nil
}

// locate returns the settings' source and the workspace's root, once the settings are known to load.
func (a *app) locate() (config.Source, string, error) {
	source, clues, err := a.situate()
	if err != nil {
		return source, "", err
	}
	root, err := config.FindWorkspace(source, clues)
	return source, root, err
}

func (a *app) clientOptions() (client.Options, error) {
	source, root, err := a.locate()
	if err != nil {
		return client.Options{}, err
	}
	program, err := os.Executable()
	return client.Options{
		Workspace: root, Environ: source.Environ, ConfigFile: source.File, Program: program, Version: version,
		Notice: a.note,
	}, err
}

func (a *app) note(message string) { a.err.Note(message) }

// sayIfNone keeps an empty result from passing for a command that did nothing. A script needs no such word.
func (a *app) sayIfNone(found int, message string) {
	if found == 0 && a.out.IsScreen {
		a.err.Printf("%s\n", message)
	}
}

// connected runs work with a connection to the daemon.
func (a *app) connected(ctx context.Context, work func(*client.Client) error) error {
	options, err := a.clientOptions()
	if err != nil {
		return err
	}
	c, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer c.Close()
	return work(c)
}

// call makes one request, and shows that it waits. The chat shows that by itself.
func call[P, R any](ctx context.Context, a *app, c *client.Client, method wire.Method[P, R], params P) (R, error) {
	if a.host == nil {
		defer a.err.Busy(activityOf(string(method)))()
	}
	return client.Call(ctx, c, method, params)
}

func activityOf(method string) string {
	switch {
	case method == string(wire.ProjectCheck) || method == string(wire.ProjectFix) || method == string(wire.DraftVerify):
		return "Running the checks"
	case strings.HasPrefix(method, "jarvis/index/"):
		return "Reading the workspace"
	}
	return "Working"
}

// obtain connects, and returns the result of one request.
func obtain[P, R any](ctx context.Context, a *app, method wire.Method[P, R], params P) (result R, err error) {
	err = a.connected(ctx, func(c *client.Client) (err error) {
		result, err = call(ctx, a, c, method, params)
		return err
	})
	return result, err
}

// request connects, and shows the result of one request.
func request[P, R any](ctx context.Context, a *app, method wire.Method[P, R], params P, draw func(R)) error {
	return a.connected(ctx, func(c *client.Client) error { return show(ctx, a, c, method, params, draw) })
}

// show makes one request, and prints its result as JSON or with draw.
func show[P, R any](ctx context.Context, a *app, c *client.Client, method wire.Method[P, R], params P, draw func(R)) error {
	result, err := call(ctx, a, c, method, params)
	if err != nil {
		return err
	}
	return a.result(result, func() { draw(result) })
}

// result prints a value as one line of JSON, or calls draw.
func (a *app) result(value any, draw func()) error {
	if !a.json {
		return a.out.Batch(draw)
	}
	encoded, err := protocol.Marshal(value) // as on the wire: an empty list is [], never null
	if err != nil {
		return err
	}
	return a.out.Batch(func() { a.out.Printf("%s\n", encoded) })
}
