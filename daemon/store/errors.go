package store

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent"
)

// A verdict is an error that already names its remedy.
type verdict struct{ error }

func tooNew(stored, known int64) error {
	return verdict{fmt.Errorf("a newer Jarvis wrote it (format %d; this one knows %d); upgrade Jarvis", stored, known)}
}

func noStep(number int64) error {
	return verdict{fmt.Errorf("step %d has left the history, so it can be neither undone nor redone", number)}
}

func noTodo(id string) error { return fmt.Errorf("%w: %s", agent.ErrNoTodo, id) }

// explain adds to a failure the store's name and a remedy. The refusals of agent.Store pass as they are.
func explain(name string, err error, remedy func(error) string) error {
	switch {
	case err == nil, errors.Is(err, agent.ErrBehind), errors.Is(err, agent.ErrClaimed), errors.Is(err, agent.ErrNoTodo):
		return err
	case errors.As(err, new(verdict)), errors.Is(err, context.Canceled):
		return fmt.Errorf("%s: %w", name, err)
	}
	return fmt.Errorf("%s: %w; %s", name, err, remedy(err))
}

func taken(kind string, id any) error {
	return verdict{fmt.Errorf("there is a %s %v already; try again", kind, id)}
}
