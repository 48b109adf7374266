package prompt_test

import (
	"testing"

	"jarvis/agent/internal/savedtest"
	"jarvis/agent/prompt"
	"jarvis/index"
	. "jarvis/index/testkit"
)

func TestInstructionsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const clean = "# Règles\n\n- Be brief.\n"
	root, forms := t.TempDir(), savedtest.Forms(clean)
	for name, saved := range forms {
		Write(t, root, name+"/AGENTS.md", saved)
	}
	w, err := index.Open(root, index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	defer w.Close()
	snapshot, err := w.Sync(t.Context())
	Check(t, err)
	for name := range forms {
		projects, users := prompt.Instructions{MaxBytes: 100}, prompt.Instructions{MaxBytes: 100}
		projects.AddFor(snapshot, name+"/x")
		users.AddUsers(root + "/" + name)
		Equal(t, projects.Text, "\n<instructions file=\""+name+"/AGENTS.md\">\n"+clean+"</instructions>\n")
		Equal(t, users.Text, "\n<instructions file=\"the user's own AGENTS.md\">\n"+clean+"</instructions>\n")
	}
}
