package wire

import (
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// CodeRefused is the code of a request that was understood, and not carried out.
const CodeRefused = -32803

// A Refusal is the data of such an error.
type Refusal struct {
	Kind string `json:"kind,omitzero"` // one of those below, if any fits
}

// The kinds of a Refusal.
const (
	NotFound  = "not_found" // it names what does not exist
	Conflict  = "conflict"  // it would do, but for the state of things: a running turn, a hunk that has changed
	Forbidden = "forbidden" // a restricted client may not
	TooLarge  = "too_large" // the Go client did not send it, since it is over [limits].frame_bytes
)

// KindOf returns the kind of a refusal, and otherwise "".
func KindOf(err error) string {
	var refusal Refusal
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok && coded.Code == CodeRefused {
		_ = protocol.Unmarshal(coded.Data, &refusal) // it may have no data
	}
	return refusal.Kind
}
