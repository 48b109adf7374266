package agent

import (
	"errors"
	"fmt"
)

// A Kind says why a request is refused, where a program would act on that.
type Kind string

// The kinds.
const (
	NotFound  Kind = "not_found" // it names what does not exist
	Conflict  Kind = "conflict"  // it would do, but for the state of things
	Forbidden Kind = "forbidden" // this client may not
)

type refusal struct {
	error
	kind Kind
}

func (r *refusal) Unwrap() error { return r.error }

// Errorf is fmt.Errorf for a refusal of this kind.
func (k Kind) Errorf(format string, arguments ...any) error {
	return &refusal{fmt.Errorf(format, arguments...), k}
}

// KindOf returns the kind of an error, or "" if it has none.
func KindOf(err error) Kind {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.kind
	}
	return ""
}
