// Package event defines the entries of a conversation's log.
//
// Their JSON form is both stored and sent to clients, so fields are added and
// never renamed. A reader passes over the fields that it does not know, and keeps
// a type that it does not know as Unknown.
//
// The package has no dependencies, for the sake of the Go client.
package event

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// An Event is one numbered entry. Numbers rise within a conversation, with gaps.
type Event struct {
	Seq  int64
	Time time.Time
	Data Data
}

// Data is what an event says: one of this package's other types.
type Data interface{ Type() string }

// Unknown is an event of a type that a later version added.
type Unknown struct {
	Name string
	JSON json.RawMessage
}

// Type implements Data.
func (u Unknown) Type() string { return u.Name }

// MarshalJSON returns the event as it arrived.
func (u Unknown) MarshalJSON() ([]byte, error) { return u.JSON, nil }

// EndsTurn reports whether e is the last event of a turn.
func (e Event) EndsTurn() bool {
	switch e.Data.(type) {
	case Done, Error:
		return true
	}
	return false
}

// IsPiece reports whether e is of a type that is streamed, and not stored.
func (e Event) IsPiece() bool {
	switch e.Data.(type) {
	case Delta, ReasoningDelta, ToolProgress:
		return true
	}
	return false
}

type header struct {
	Type string    `json:"type"`
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
}

// MarshalJSON puts the header's fields and the data's in one object.
func (e Event) MarshalJSON() ([]byte, error) {
	body, err := json.Marshal(e.Data)
	if _, whole := e.Data.(Unknown); whole || err != nil {
		return body, err
	}
	head, err := json.Marshal(header{e.Data.Type(), e.Seq, e.Time})
	if err != nil || string(body) == "{}" {
		return head, err
	}
	head[len(head)-1] = ','
	return append(head, body[1:]...), nil
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (e *Event) UnmarshalJSON(raw []byte) error {
	var head header
	if err := json.Unmarshal(raw, &head); err != nil {
		return err
	}
	e.Seq, e.Time = head.Seq, head.Time
	for _, kind := range kinds {
		if kind.Type() != head.Type {
			continue
		}
		data := reflect.New(reflect.TypeOf(kind))
		if err := json.Unmarshal(raw, data.Interface()); err != nil {
			return fmt.Errorf("event %d (%s): %w", head.Seq, head.Type, err)
		}
		e.Data = data.Elem().Interface().(Data)
		return nil
	}
	e.Data = Unknown{head.Type, append(json.RawMessage(nil), raw...)}
	return nil
}
