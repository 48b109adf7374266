package shadow

import (
	"context"
	"os"
	"slices"

	"jarvis/agent/guard"
	"jarvis/agent/shadow/internal/confine"
)

// A Command is bash text for the workspace's root. Its standard input is empty.
type Command struct {
	Text       string
	Network    bool
	Background bool // it is to become a job
	// Output receives whole lines where it can. Calls are never concurrent.
	Output func(stream, text string)
}

// Nobody can answer an editor, a pager or a prompt.
var unattended = []string{"GIT_EDITOR=true", "GIT_PAGER=cat", "PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "PYTHONUNBUFFERED=1"}

func (c Command) launch(root string, environ []string) confine.Launch {
	return confine.Launch{Spec: confine.Spec{Command: c.Text, Dir: root, Env: slices.Concat(guard.WithoutKeys(environ), unattended, []string{"PWD=" + root})}}
}

// InPlace starts a command on the user's own files, with no confinement.
func InPlace(c Command, root string, environ []string) (*Run, error) {
	launch := c.launch(root, environ)
	launch.Output = func(stream string, piece []byte) { c.Output(stream, string(piece)) }
	return start(launch)
}

// Serve starts a program of the user's own choosing, with no confinement and exactly that environment.
func Serve(command, dir string, environ []string, input *os.File, output func(stream string, piece []byte)) (*Run, error) {
	return start(confine.Launch{Spec: confine.Spec{Command: command, Dir: dir, Env: environ}, Input: input, Output: output})
}

// A Run is a command that has started. None of its processes outlives it, or the daemon.
type Run struct{ *confine.Process }

func start(launch confine.Launch) (*Run, error) {
	process, err := launch.Start()
	return &Run{process}, err
}

// Finish returns the exit code. If ctx ends first, it stops the command and returns ctx's error.
func (r *Run) Finish(ctx context.Context) (int, error) {
	select {
	case <-r.Done():
		return r.Wait()
	case <-ctx.Done():
		r.Stop()
		return 0, ctx.Err()
	}
}
