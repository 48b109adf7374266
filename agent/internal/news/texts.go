package news

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"jarvis/agent/draft"
	"jarvis/agent/tool"
	"jarvis/index/text"
)

// Texts are the files as the model last saw them, so that it can be shown what has changed.
// They are not stored. Without them, the log's digests still tell that a file has.
type Texts struct {
	mu     sync.Mutex
	byPath map[string]string
}

// Learn notes the whole texts of files that the model has been shown some of.
func (k *Texts) Learn(texts map[string]string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.byPath == nil {
		k.byPath = map[string]string{}
	}
	maps.Copy(k.byPath, texts)
}

// Follow notes the model's own edit. What others changed before it is still news.
func (k *Texts) Follow(edit draft.Draft) {
	texts := map[string]string{}
	k.mu.Lock()
	for _, f := range edit {
		if known, ok := k.byPath[f.Path]; ok && known != f.Base.Text && !f.Hunks[0].IsWhole() {
			f = f.Rebase(draft.Content{Text: known, Form: f.Base.Form})
		}
		texts[f.Path] = f.Proposed().Text
	}
	k.mu.Unlock()
	k.Learn(texts)
}

// Clear forgets them all.
func (k *Texts) Clear() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.byPath = nil
}

// These bound what is shown. Past them, the model is told to read a file again.
const maxChangeBytes, maxChangesBytes = 4_000, 16_000

// Changes describes how the files differ from what the model knows, and takes them as known.
func (k *Texts) Changes(env tool.Env) string {
	k.mu.Lock()
	known := maps.Clone(k.byPath)
	k.mu.Unlock()
	var diffs strings.Builder
	var others []string
	texts := map[string]string{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(env.Seen))))) {
		current, err := env.Snapshot.Read(path)
		old, ok := known[path]
		if texts[path] = current; ok && old == current || !ok && tool.IsCurrent(env.Seen[path], current) {
			continue
		}
		diff := draft.Draft{draft.Change(path, draft.Content{Text: old}, draft.Content{Text: current})}.Plain()
		switch {
		case err != nil:
			others = append(others, path+" (gone)")
		case !ok || len(diff) > maxChangeBytes || diffs.Len()+len(diff) > maxChangesBytes || text.IsBinary([]byte(diff)):
			others = append(others, path)
		default:
			diffs.WriteString(diff)
		}
	}
	k.Learn(texts)
	var news strings.Builder
	if diffs.Len() > 0 {
		fmt.Fprintf(&news, "\nFiles have changed since you saw them, through the user or a command. Keep these changes:\n%s", strings.ToValidUTF8(diffs.String(), "\uFFFD"))
	}
	if len(others) > 0 {
		fmt.Fprintf(&news, "\nThese have changed since you saw them, so read them again before you rely on them: %s\n", strings.Join(others, ", "))
	}
	return news.String()
}
