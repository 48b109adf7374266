package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jarvis/agent/guard"
	"jarvis/agent/internal/process"
)

// Watchers of a turn get this much of a command's output as it runs. It is held in memory.
const maxStreamed = 1 << 20

type shellArguments struct {
	Command   string `json:"command"`
	TimeoutMS int64  `json:"timeout_ms,omitempty" jsonschema:"for a command that needs more than 30 seconds"`
}

var shellExec = define("shell.exec", guard.Runs,
	"Run a bash command in the workspace's root, with no input. It sees only what is saved on disk: not your pending edits, nor unsaved typing. Use the other tools to read, search and edit.",
	func(ctx context.Context, env Env, a shellArguments) (Result, error) {
		if limit := env.Limits.MaxCommandTimeout; a.TimeoutMS > limit.Milliseconds() {
			return Result{}, fmt.Errorf("timeout_ms is over [limits].command_timeout_ms, which is %d; ask for less", limit.Milliseconds())
		}
		timeout := env.Limits.CommandTimeout
		if a.TimeoutMS > 0 {
			timeout = time.Duration(a.TimeoutMS) * time.Millisecond
		}
		timed, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()

		output := excerpt{limit: env.Limits.OutputChars}
		code, err := process.Command{
			Text: a.Command, Dir: env.Snapshot.Root(), Env: guard.WithoutKeys(env.Environ),
			Output: func(stream string, piece []byte) {
				if output.total < maxStreamed {
					env.Progress(stream, string(piece))
				}
				output.add(piece)
			},
		}.Run(timed)

		verdict := fmt.Sprintf("exit code %d", code)
		if errors.Is(err, context.DeadlineExceeded) {
			verdict = fmt.Sprintf("stopped after %s; if it needs longer, pass timeout_ms, or the user can raise [tools].shell_timeout_ms", timeout)
		} else if err != nil {
			return Result{}, err
		}
		return Result{Text: verdict + "\n" + output.String() + unseen(env), Failed: code != 0 || err != nil}, nil
	})

// unseen warns of the changes that a command run on the disk could not see.
func unseen(env Env) string {
	paths := slices.Concat(env.Draft.Paths(), env.Snapshot.Unsaved())
	if len(paths) == 0 {
		return ""
	}
	slices.Sort(paths)
	return fmt.Sprintf("\n[The command ran on the files on disk. It cannot see the draft or unsaved buffers, which change: %s]\n", strings.Join(slices.Compact(paths), ", "))
}

// An excerpt keeps the head and the tail of a text of any length.
type excerpt struct {
	limit      int
	total      int
	head, tail []byte
}

func (e *excerpt) add(piece []byte) {
	e.total += len(piece)
	half := e.limit / 2
	n := min(len(piece), half-len(e.head))
	e.head, e.tail = append(e.head, piece[:n]...), append(e.tail, piece[n:]...)
	if extra := len(e.tail) - half; extra > 0 {
		e.tail = e.tail[:copy(e.tail, e.tail[extra:])]
	}
}

func (e *excerpt) String() string {
	gap := ""
	if missing := e.total - len(e.head) - len(e.tail); missing > 0 {
		gap = fmt.Sprintf("\n[cut: %d bytes left out, to fit [limits].output_chars]\n", missing)
	}
	return string(e.head) + gap + string(e.tail)
}

func excerptOf(text string, limit int) string {
	e := excerpt{limit: limit}
	e.add([]byte(text))
	return e.String()
}
