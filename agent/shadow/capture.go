package shadow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// A Capture is what commands have written.
type Capture struct {
	draft.Changes          // merged with what the user has done meanwhile
	Ignored       []string // the output that stays in the shadow, the first time that it does
	Dropped       []string // a sentence for each change that could not be kept
	litter        []string
}

// Littered reports whether the commands wrote output that is not for review, and that later ones may read.
func (c Capture) Littered() bool { return len(c.litter) > 0 }

// A draft is held in memory, and reviewed by a person.
const maxCapturedFiles, maxCapturedBytes = 5000, 64 << 20

// Capture returns what has changed in the tree since it was last called, on top of the present view.
// A change that is not in the next view shown is taken back.
func (s *Shadow) Capture(ctx context.Context, now View) (Capture, error) {
	c := Capture{Changes: draft.Changes{Contents: map[string]draft.Content{}, Renames: map[string]string{}}}
	if s.drained = !s.RunsJobs(); s.disk == nil || !s.shown {
		return c, nil
	}
	touched, err := s.backing.touched(ctx, s.disk)
	if err != nil {
		return c, err
	}
	saved, size := map[string]bool{}, 0
	for _, e := range now.Snapshot.Changes(s.disk) {
		saved[e.Path] = true
	}
	files := s.sort(ctx, touched, now, &c)
	for _, name := range c.litter {
		s.litter[name] = true
	}
	for _, name := range files {
		before, covered := s.held[name]
		s.held[name] = draft.Content{Absent: true, Text: "unknown"} // equals no view's
		if s.tree.note(name); len(c.Contents) > maxCapturedFiles || size > maxCapturedBytes {
			continue
		}
		after, err := s.read(name)
		if err != nil {
			c.Dropped = append(c.Dropped, err.Error())
			continue
		}
		s.held[name] = after
		current, err := now.read(name)
		if !covered {
			before, _ = draft.OnDisk(now.Snapshot)(name)
		}
		if after.IsText() && after != before {
			after.Text = s.backing.outward(after.Text)
		}
		switch merged := draft.Change(name, before, after).Rebase(current); {
		case err != nil && after.Absent: // a folder, whose files are listed too
		case err != nil:
			c.Dropped = append(c.Dropped, err.Error())
		case after == current || after == before:
		case !covered && (saved[name] || s.savedUnseen(name)) || slices.ContainsFunc(merged.Hunks, draft.IsConflict): // its earlier text is not known
			c.Dropped = append(c.Dropped, name+": the user changed it while the command ran; run it again")
		default:
			c.Contents[name], size = merged.Proposed(), size+len(after.Text)
		}
	}
	if len(c.Contents) > maxCapturedFiles || size > maxCapturedBytes {
		clear(c.Contents)
		c.Dropped = []string{fmt.Sprintf("all of them, being over %d files or %d MiB; add the output to .gitignore, or run it in_place", maxCapturedFiles, maxCapturedBytes>>20)}
	}
	c.pairRenames(now)
	return c, nil
}

// savedUnseen reports whether the user has written an ignored file since the shadow was shown. The index does not watch those.
func (s *Shadow) savedUnseen(name string) bool {
	info, err := os.Lstat(filepath.Join(s.pool.Root, name))
	return err == nil && !s.disk.Lists(name) && info.ModTime().After(s.shownAt)
}

// read returns a file of the tree. Where a folder stands, there is none.
func (s *Shadow) read(name string) (draft.Content, error) {
	if info, err := s.tree.root.Lstat(name); err != nil || kindOf(info.Mode()) == index.Gone || info.IsDir() {
		return draft.Content{Absent: true}, nil
	}
	content, err := draft.Load(s.tree.root, name, s.disk.Limits().SearchedBytes)
	if content.IsLink() {
		content.Text = s.backing.outward(content.Text)
	}
	if errors.Is(err, index.ErrTooLarge) {
		err = fmt.Errorf("%s: it is over [limits].searched_file_bytes", name)
	}
	return content, err
}

// pairRenames takes a deleted file and a new one with the same text for one that was moved.
func (c Capture) pairRenames(now View) {
	names, deleted := slices.Sorted(maps.Keys(c.Contents)), map[string]string{}
	for _, name := range names {
		if was, _ := now.read(name); c.Contents[name].Absent && strings.TrimSpace(was.Text) != "" {
			deleted[was.Text] = name
		}
	}
	for _, name := range names {
		if from, ok := deleted[c.Contents[name].Text]; ok {
			if was, _ := now.read(name); was.Absent {
				c.Renames[name] = from
				delete(deleted, c.Contents[name].Text)
			}
		}
	}
}

// Summary says, for the model, what did not reach the draft.
func (c Capture) Summary() string {
	var out strings.Builder
	if len(c.Ignored) > 0 {
		fmt.Fprintf(&out, "It changed ignored files, which stay in the shadow for your later commands and do not reach the workspace, in: %s\n", text.Abridge(strings.Join(c.Ignored, ", "), 300))
	}
	if len(c.Dropped) > 0 {
		fmt.Fprintf(&out, "Changes that were not kept: %s\n", text.Prefix(strings.Join(c.Dropped, "; "), 2000))
	}
	return out.String()
}
