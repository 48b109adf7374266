package model

import "time"

// A Fault is a failed request, with what can be done about it. Any other error is Permanent.
type Fault struct {
	Kind   FaultKind
	Cause  string        // in plain words, with no key in it
	Remedy string        // for the user, once Jarvis has given up
	Wait   time.Duration // that the service asks for before the next attempt, or 0
	Window int           // the context's size in tokens, if an Overflow names it

	Unauthorised bool // the key was refused, so a renewed one may help
	StaleSeal    bool // the seal of an earlier reply was refused
}

// A FaultKind says what may help.
type FaultKind int

// The kinds of fault.
const (
	Permanent FaultKind = iota
	Passing             // the same request may succeed later
	Overflow            // the request is too long for the model
	Overrun             // the reply reached the output limit
)

func (f *Fault) Error() string { return f.Cause + "; " + f.Remedy }
