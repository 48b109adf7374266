package prompt

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/index"
	"jarvis/index/text"
)

var instructionNames = []string{"agents.md", "claude.md", "agent.md"}

// InstructionFiles returns the names of the instruction files in a folder, ignored ones too.
func InstructionFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var found []string
	for _, name := range instructionNames {
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) && !entry.IsDir() {
				found = append(found, entry.Name())
			}
		}
	}
	return found
}

// Instructions gathers the instruction files that the model has not been given yet.
type Instructions struct {
	Known    []string // the files given earlier
	MaxBytes int      // for all that are gathered here; 0 gathers none
	Policy   guard.Policy

	Files []string // the files gathered
	Text  string
	Cut   bool // one is not whole
	texts []string
	used  int
}

// AddUsers adds the files in the user's own settings folder.
func (in *Instructions) AddUsers(dir string) {
	for _, name := range InstructionFiles(dir) {
		raw, err := os.ReadFile(filepath.Join(dir, name))
		in.add("the user's own "+name, string(text.Decode(raw)), err)
	}
}

// AddFor adds the files of each folder from the root down to the one that holds a path.
func (in *Instructions) AddFor(snapshot *index.Snapshot, file string) {
	dir := ""
	for name := range strings.SplitSeq(file, "/") {
		for _, instructions := range InstructionFiles(filepath.Join(snapshot.Root(), dir)) {
			label := path.Join(dir, instructions)
			target, err := snapshot.Resolve(label)
			if err == nil {
				err = in.Policy.CheckOpen(target) // it may be a link to a secret
			}
			content := ""
			if err == nil {
				content, err = snapshot.Read(target)
			}
			in.add(label, content, err)
		}
		dir = path.Join(dir, name)
	}
}

func (in *Instructions) add(label, content string, err error) {
	if in.MaxBytes == 0 || slices.Contains(in.Known, label) || slices.Contains(in.Files, label) {
		return
	}
	in.Files = append(in.Files, label)
	content = strings.TrimSpace(strings.ReplaceAll(content, "\r\n", "\n"))
	switch {
	case err != nil:
		content = fmt.Sprintf("[not read: %v]", err)
	case content == "" || slices.Contains(in.texts, content): // CLAUDE.md is often a link to AGENTS.md
		return
	default:
		in.texts = append(in.texts, content)
		kept := text.Prefix(content, in.MaxBytes-in.used)
		if in.used += len(kept); len(kept) < len(content) {
			in.Cut, content = true, kept+"\n[cut at [agent].project_context_max_bytes; read the file for the rest]"
		}
	}
	in.Text += fmt.Sprintf("\n<instructions file=%q>\n%s\n</instructions>\n", label, content)
}
