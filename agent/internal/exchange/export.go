package exchange

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"jarvis/agent/draft"
	"jarvis/agent/event"
	"jarvis/index"
)

// ErrTooLarge is returned for a document that would pass its limit.
var ErrTooLarge = errors.New("too large")

// Changes writes a draft, without its conflicts, as a change set.
func Changes(d draft.Draft) ([]byte, error) {
	set := changeSet{header{changesFormat, version}, []change{}}
	for _, f := range d.Clean() {
		set.Files = append(set.Files, change{f.Path, f.From, encodeContent(f.Base), encodeContent(f.Proposed())})
	}
	return encode(set)
}

// Snapshot writes every file that is not ignored, with unsaved typing, if they come to at most limit bytes.
func Snapshot(snapshot *index.Snapshot, limit int) ([]byte, error) {
	paths, size := snapshot.Paths(""), int64(0)
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(snapshot.Root(), path)); err == nil {
			size += info.Size()
		}
		if size > int64(limit) {
			return nil, ErrTooLarge
		}
	}
	all := workspace{header{snapshotFormat, version}, []file{}}
	for _, path := range paths {
		found, err := draft.In(snapshot)(path)
		if err != nil {
			return nil, fmt.Errorf("%w; or ignore that file", err)
		}
		if !found.Absent {
			all.Files = append(all.Files, file{path, *encodeContent(found)})
		}
	}
	return encode(all)
}

// Log writes a conversation's stored events.
func Log(conversation, title string, stored []event.Event) ([]byte, error) {
	return encode(runLog{header{logFormat, version}, conversation, title, stored})
}
