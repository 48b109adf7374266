package exchange

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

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
		if err := checkName(f.Path); err != nil {
			return nil, fmt.Errorf("%w; export a patch instead", err)
		}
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
		} else if err := checkName(path); err != nil {
			return nil, fmt.Errorf("%w; rename or ignore that file", err)
		}
		if !found.Absent {
			all.Files = append(all.Files, file{path, *encodeContent(found)})
		}
	}
	return encode(all)
}

// checkName refuses a path that JSON would silently turn into another.
func checkName(path string) error {
	if !utf8.ValidString(path) {
		return fmt.Errorf("the name %q is not UTF-8, so JSON cannot hold it", path)
	}
	return nil
}

// Log writes a conversation's stored events.
func Log(conversation, title string, stored []event.Event) ([]byte, error) {
	return encode(runLog{header{logFormat, version}, conversation, title, stored})
}
