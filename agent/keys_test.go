package agent_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestStoredKeysAreClosedWhereverTheyAre(t *testing.T) {
	EachShadow(t, func(t *testing.T, sandbox string) {
		const stored = `{"api_key": "sk-stored-0123456789", "marker": "inside"}`
		w := Start(t, "-- jarvis.toml --\n-- auth/login.py --\nsource\n", Use("shell.exec", Args{"command": "true"}), Say("warm"))
		elsewhere := filepath.Join(w.Home, "elsewhere")
		c := w.Connect(sandbox, "JARVIS_CONFIG="+w.Root+"/jarvis.toml", "CODEX_HOME="+elsewhere, "JARVIS_APPROVAL_MODE=auto")
		c.Run(wire.TurnParams{})

		Write(t, w.Root, "auth/google.json", stored)
		Write(t, elsewhere, "auth.json", stored)
		w.Model.Add(Use("fs.read", Args{"path": "auth/google.json"}), Use("code.grep", Args{"pattern": "marker"}),
			Use("shell.exec", Args{"command": "cat auth/* " + elsewhere + "/*; env"}), Say("done"))
		c.Run(wire.TurnParams{Prompt: "my key is sk-stored-0123456789", Continue: true})
		results := strings.Join(w.Model.Last().Results(), "\n")
		Contains(t, results, "may hold secrets", "source")
		Lacks(t, w.Model.Last().Text(), "inside", "sk-stored", "GOOGLE_API_KEY=")
	})
}
