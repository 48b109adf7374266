package exchange

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jarvis/agent/draft"
	"jarvis/agent/internal/propose"
	"jarvis/index"
	"jarvis/index/text"
)

// Read turns a patch, a change set or a snapshot into a draft. The notes say where a patch matched only loosely.
func Read(snapshot *index.Snapshot, raw []byte) (d draft.Draft, notes []string, err error) {
	p, document := propose.New(snapshot, nil), text.Decode(raw)
	base := p.Before
	switch trimmed := bytes.TrimSpace(document); {
	case len(trimmed) == 0:
		err = errors.New("it is empty; give a patch, or what `jarvis export` wrote")
	case trimmed[0] == '{':
		base, err = readDocument(p, document)
	default:
		if err = p.Patch(string(document)); err != nil && isWrappedJSON(document) {
			err = errors.New("it has other text around its JSON; remove all before the first { and after the last }")
		}
	}
	if err != nil {
		return nil, nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(p.Forgiven)) {
		if forgiven := p.Forgiven[path]; len(forgiven) > 0 {
			notes = append(notes, fmt.Sprintf("the patch differs from %s in %s; the file's own style was kept", path, strings.Join(forgiven, " and ")))
		}
	}
	files, err := draft.Draft{}.Propose(p.Changes, base)
	return draft.Draft{}.With(files...), notes, err
}

// isWrappedJSON recognises an export in a code fence, or under a comment.
func isWrappedJSON(document []byte) bool {
	var h header
	_, rest, _ := bytes.Cut(document, []byte("{"))
	return json.NewDecoder(bytes.NewReader(append([]byte("{"), rest...))).Decode(&h) == nil && (h.Format == changesFormat || h.Format == snapshotFormat)
}

// readDocument fills the proposal, and returns the content that the document started from.
func readDocument(p *propose.Proposal, document []byte) (draft.Reader, error) {
	var h header
	if err := decode(document, &h); err != nil {
		return nil, err
	}
	switch {
	case h.Format == logFormat:
		return nil, errors.New("it is a run log, which holds no draft; export the conversation as a patch or as changes instead")
	case h.Format != changesFormat && h.Format != snapshotFormat || h.Version < 1:
		return nil, fmt.Errorf(`it is JSON, but not what "jarvis export" writes: that has a "version", and the "format" %s or %s`, changesFormat, snapshotFormat)
	case h.Version > version:
		return nil, fmt.Errorf("a newer Jarvis wrote it (version %d; this one knows %d); upgrade Jarvis", h.Version, version)
	case h.Format == snapshotFormat:
		return p.Before, readSnapshot(p, document)
	}
	bases, err := readChanges(p, document)
	return func(path string) (draft.Content, error) { return bases[path], nil }, err
}

func readSnapshot(p *propose.Proposal, document []byte) error {
	var all workspace
	if err := decode(document, &all); err != nil {
		return err
	}
	for _, entry := range all.Files {
		f, err := open(p, entry.Path)
		if err != nil {
			return err
		}
		if f.Content, err = entry.decode(f.Content); err != nil {
			return fmt.Errorf("%s: %w", entry.Path, err)
		}
		if err := p.Put(f); err != nil {
			return err
		}
	}
	return nil
}

// readChanges returns the bases too. They may differ from the files, as those of any draft do.
func readChanges(p *propose.Proposal, document []byte) (map[string]draft.Content, error) {
	var set changeSet
	if err := decode(document, &set); err != nil {
		return nil, err
	}
	bases := map[string]draft.Content{}
	for _, entry := range set.Files {
		f, err := open(p, entry.Path)
		if err != nil {
			return nil, err
		}
		before, beforeErr := entry.Before.decode(f.Content)
		after, afterErr := entry.After.decode(before)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Path, err)
		}
		if bases[f.Path], f.Content = before, after; entry.From != "" {
			p.Renames[f.Path] = entry.From
		}
		if err := p.Put(f); err != nil {
			return nil, err
		}
	}
	return bases, nil
}

func open(p *propose.Proposal, path string) (propose.File, error) {
	if path == "" {
		return propose.File{}, errors.New(`one of its files has no "path"`)
	}
	f, err := p.OpenName(path)
	if _, listed := p.Contents[f.Path]; err == nil && listed {
		err = fmt.Errorf("it lists %s twice; keep one", f.Path)
	}
	return f, err
}

func decode(document []byte, into any) error {
	err := json.Unmarshal(document, into)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("its JSON is broken at line %d (%w); it may be cut short, so export it again", 1+bytes.Count(document[:broken.Offset], []byte("\n")), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its %q is a JSON %s, which does not belong there; export it again", wrong.Field, wrong.Value)
	}
	return err
}
