package web

import (
	"context"
	"path/filepath"

	"jarvis/lsp/wire"
)

type health struct {
	Status string `json:"status"`
}

// health does not ask the daemon, or a monitor would keep starting it.
func (*server) health(context.Context, wire.None) (health, error) { return health{"ok"}, nil }

func (s *server) workspace(ctx context.Context, _ wire.None) (wire.Workspace, error) {
	status, err := call(ctx, s, wire.DaemonStatus, wire.None{})
	return status.Workspace, err
}

// An inWorkspace request may say which workspace it is meant for.
type inWorkspace struct {
	Workspace string `json:"workspace,omitzero" jsonschema:"if given, this server's root"`
}

func callWithin[P, R any](ctx context.Context, s *server, meant inWorkspace, method wire.Method[P, R], params P) (none R, err error) {
	if meant.Workspace != "" {
		if root, _ := filepath.EvalSymlinks(meant.Workspace); root != s.root {
			return none, invalid.because("this server's workspace is %s; leave workspace out, or run `jarvis serve` in %s", s.root, meant.Workspace)
		}
	}
	return call(ctx, s, method, params)
}
