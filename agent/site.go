package agent

import (
	"cmp"
	"fmt"
	"slices"

	"jarvis/agent/draft"
	"jarvis/index"
	"jarvis/index/text"
)

// A site is the places where some files are to change: each in a buffer, or else on disk.
type site struct {
	snapshot *index.Snapshot
	editors  map[string]Editor
	contents map[string]draft.Content
}

// survey finds the site of some files. Those that are dirty, or open in the asker, change in the buffer.
func (a *Agent) survey(snapshot *index.Snapshot, files []draft.File, asker Editor) (site, error) {
	s := site{snapshot, map[string]Editor{}, map[string]draft.Content{}}
	whole := map[string]bool{}
	for _, f := range files {
		whole[f.Path] = whole[f.Path] || slices.ContainsFunc(f.Hunks, func(h draft.Hunk) bool { return h.Kind != draft.Edit })
	}
	for path := range whole {
		content, err := draft.In(snapshot)(path)
		if err != nil {
			return site{}, err
		}
		s.contents[path] = content
		holder := a.editor(snapshot.Editor(path))
		editor := cmp.Or(holder, asker)
		if editor == nil || holder == nil && (whole[path] || content.Absent) {
			continue
		}
		buffer, open := editor.Buffer(path)
		if open && holder == nil && !text.LoadedFrom(buffer, content.Text) {
			// Changed by the landing, that old text would be dirty, and hide the newer file.
			return site{}, fmt.Errorf("%s differs on disk from what %s shows; reload or save it there", path, editor.Name())
		} else if open {
			s.editors[path], s.contents[path] = editor, draft.Content{Text: buffer, Form: content.Form}
		}
	}
	return s, nil
}

func (s site) read(path string) (draft.Content, error) { return s.contents[path], nil }

// route divides changes at the site between the disk and the editors. A mode changes on disk even under a buffer.
func (s site) route(files draft.Draft) (onDisk draft.Draft, deliveries []delivery, err error) {
	for _, f := range files {
		editor := s.editors[f.Path]
		if editor == nil {
			onDisk = append(onDisk, f)
			continue
		}
		saved, err := draft.OnDisk(s.snapshot)(f.Path)
		proposed := f.Proposed()
		if err != nil {
			return nil, nil, err
		}
		if proposed.Absent || proposed.IsLink() || proposed.Encoding != f.Base.Encoding || proposed.Mode != f.Base.Mode && saved.Absent {
			return nil, nil, fmt.Errorf("%s changes as a whole, but has unsaved changes in %s; save or close it there", f.Path, editor.Name())
		}
		if proposed.Mode != f.Base.Mode {
			onDisk = append(onDisk, draft.Change(f.Path, saved, draft.Content{Text: saved.Text, Form: proposed.Form}))
		}
		if f = f.Only(func(h draft.Hunk) bool { return h.Kind != draft.Reform }); len(f.Hunks) > 0 {
			deliveries = append(deliveries, delivery{editor, f})
		}
	}
	return onDisk, deliveries, nil
}

// checkBuffersSaw refuses to reverse landings that are on disk, under a buffer which does not have them.
func (s site) checkBuffersSaw(landings []draft.Draft, reversed draft.Draft) error {
	if len(s.editors) == 0 {
		return nil
	}
	saved, _ := draft.ReverseAll(landings, draft.OnDisk(s.snapshot))
	for _, f := range saved {
		if _, changes := reversed.File(f.Path); !changes && s.editors[f.Path] != nil {
			return fmt.Errorf("%s has that change on disk, but not in %s; save or reload it there", f.Path, s.editors[f.Path].Name())
		}
	}
	return nil
}
