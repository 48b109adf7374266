package lsp_test

import (
	"fmt"
	"testing"

	"go.lsp.dev/protocol"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

const lint = `[verify]
commands = ["! grep -Hn 'return 0' cart.py | sed 's/ *return 0/ error: it is always zero/' | grep ."]`

func TestAFailureIsADiagnosticUntilItsFixHasLanded(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, mendTotal, Say("Mended."))
	Write(t, w.Home, ".config/jarvis/config.toml", lint)
	e := w.OpenEditor(rich)
	e.Open("cart.py")
	e.Type("cart.py", 0, 0, "# unsaved\n")
	awaitError := func(line int, message string) {
		e.Await(message, func(s Screen) bool {
			found := s.Diagnostics["cart.py"]
			return len(found) == 1 && found[0].Severity == protocol.DiagnosticSeverityError &&
				fmt.Sprint(found[0].Range.Start.Line, found[0].Message) == fmt.Sprint(line, protocol.String(message))
		})
	}
	Check(t, command(e, "jarvis.check"))
	awaitError(2, "it is always zero")
	e.Type("cart.py", 0, 0, "# more\n")
	awaitError(3, "it is always zero (before your latest changes)")

	Check(t, choose(t, e, 3, "Fix with Jarvis: it is always zero"))
	awaitMessage(e, "1 hunk to review; passed. Mended.")
	Contains(t, w.Model.Requests()[0].Text(), "- cart.py:4: it is always zero")
	Check(t, choose(t, e, 3, "Accept"))
	awaitMarks(e, "cart.py")
}

func TestAHunkShowsHowItsDraftHasFared(t *testing.T) {
	t.Parallel()
	w, e, _ := drafted(t)
	const hunk = "2 Replace 1 line with: return sum(items)"
	awaitMarks(e, "cart.py", hunk+" [not checked]")
	Write(t, w.Home, ".config/jarvis/config.toml", lint)
	Check(t, choose(t, e, 2, "Verify all"))
	awaitMarks(e, "cart.py", hunk+" [passed]")
	Contains(t, hover(t, e, 2), "Verify: passed (! grep")
	e.Type("cart.py", 0, 0, "#")
	awaitMarks(e, "cart.py", hunk+" [out of date]")
}
