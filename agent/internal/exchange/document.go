// Package exchange writes and reads the files that drafts, workspaces and
// conversations travel in. docs/drafts.md describes the formats.
package exchange

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"

	"jarvis/agent/draft"
	"jarvis/agent/event"
)

// The formats, and the one version of each so far.
const (
	changesFormat  = "jarvis-changes"
	snapshotFormat = "jarvis-snapshot"
	logFormat      = "jarvis-log"
	version        = 1
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type changeSet struct {
	header
	Files []change `json:"files"`
}

// A change has no Before if it creates a file, and no After if it deletes one.
type change struct {
	Path   string   `json:"path"`
	From   string   `json:"from,omitempty"` // the old path of a renamed file, whose deletion is listed too
	Before *content `json:"before"`
	After  *content `json:"after"`
}

type workspace struct {
	header
	Files []file `json:"files"`
}

type file struct {
	Path string `json:"path"`
	content
}

type runLog struct {
	header
	Conversation string        `json:"conversation"`
	Title        string        `json:"title"`
	Events       []event.Event `json:"events"`
}

// A content has exactly one of Text, Base64 and Link.
type content struct {
	Text       *string `json:"text,omitempty"`
	Base64     []byte  `json:"base64,omitempty"` // for bytes that are not UTF-8
	Link       string  `json:"link,omitempty"`
	Executable bool    `json:"executable,omitempty"`
}

const plainMode, executableMode = 0o100644, 0o100755 // as git has them

func encodeContent(c draft.Content) *content {
	switch raw, executable := c.Bytes(), c.GitMode() == executableMode; {
	case c.Absent:
		return nil
	case c.IsLink():
		return &content{Link: c.Text}
	case utf8.Valid(raw) && c.IsText():
		return &content{Text: new(string(raw)), Executable: executable}
	default:
		return &content{Base64: raw, Executable: executable}
	}
}

// decode returns the content, with as much of another's permissions as it leaves open.
func (c *content) decode(like draft.Content) (draft.Content, error) {
	if like.Absent {
		like.Form = draft.NewForm()
	}
	mode := plainMode
	switch {
	case c == nil:
		return draft.Content{Absent: true}, nil
	case count(c.Text != nil, c.Base64 != nil, c.Link != "") != 1:
		return draft.Content{}, errors.New(`it needs exactly one of "text", "base64" and "link"`)
	case c.Link != "":
		return draft.Link(c.Link), nil
	case c.Text != nil:
		c.Base64 = []byte(*c.Text)
	}
	if c.Executable {
		mode = executableMode
	}
	return draft.Decode(c.Base64, like.WithGitMode(mode).Mode), nil
}

func count(facts ...bool) int {
	return len(slices.DeleteFunc(facts, func(holds bool) bool { return !holds }))
}

func encode(document any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.Bytes(), err
}
