package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// The file is read whole at each start. Past its limit, the older half goes.
const maxHistoryBytes, maxEntryBytes = 1 << 20, 64 << 10

// A History is what was entered in one scope, such as a folder. All scopes share a file, with a line of JSON for each entry.
type History struct {
	file, scope string
	entries     []string
	back        int    // how many entries back the user has gone
	unsent      string // what they were typing before that
}

type entry struct {
	Scope string `json:"scope"`
	Text  string `json:"text"`
}

// OpenHistory reads the file, if there is one. After an error the history works all the same.
func OpenHistory(file, scope string) (*History, error) {
	h := &History{file: file, scope: scope}
	stored, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	for line := range bytes.Lines(stored) {
		var e entry
		if json.Unmarshal(line, &e) == nil && e.Scope == scope { // a crash may have torn a line
			h.entries = append(h.entries, e.Text)
		}
	}
	kept := stored
	if len(kept) > maxHistoryBytes {
		_, kept, _ = bytes.Cut(kept[len(kept)-maxHistoryBytes/2:], []byte("\n"))
	}
	// A torn last line would swallow the next entry.
	if kept = kept[:bytes.LastIndexByte(kept, '\n')+1]; len(kept) < len(stored) {
		err = renameio.WriteFile(file, kept, 0o600)
	}
	return h, err
}

// Add appends an entry, and stores it for only this user to read.
func (h *History) Add(text string) error {
	if h.back = 0; len(h.entries) > 0 && h.entries[len(h.entries)-1] == text {
		return nil
	}
	if h.entries = append(h.entries, text); len(text) > maxEntryBytes {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(h.file), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry{h.scope, text}), file.Close())
}

// Step puts an older entry in the editor, or with -1 a newer one. After the newest comes what was being typed.
func (h *History) Step(e *Editor, by int) {
	back := h.back + by
	if back < 0 || back > len(h.entries) {
		return
	}
	if h.back == 0 {
		h.unsent = e.Text()
	}
	if h.back = back; back == 0 {
		e.Set(h.unsent)
	} else {
		e.Set(h.entries[len(h.entries)-back])
	}
}

// Search returns the entries that contain some text in any case, the newest first.
func (h *History) Search(text string) (found []string) {
	for _, past := range slices.Backward(h.entries) {
		if strings.Contains(strings.ToLower(past), strings.ToLower(text)) && !slices.Contains(found, past) {
			found = append(found, past)
		}
	}
	return found
}
