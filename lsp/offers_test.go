package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

const instructed = "-- cart.py --\n# jarvis: add them up\ndef total(items):\n    return 0\n"

func TestAStockEditorPlansAnswersAndGoesOn(t *testing.T) {
	t.Parallel()
	w := Start(t, instructed,
		Use("user.ask", Args{"question": "Which way?", "options": []string{"sum", "a loop"}}), Say("1. Use sum."),
		Step{Status: 400, Body: `{"error":{"message":"not now"}}`},
		Use("fs.edit", Args{"path": "cart.py", "old_string": "return 0", "new_string": "return sum(items)"}), Say("done"))
	e := w.OpenEditor(bare)
	e.Open("cart.py")
	Check(t, choose(t, e, 0, "Plan this instruction first"))
	awaitMarks(e, "cart.py", "0 Question: Which way?")
	Contains(t, hover(t, e, 0), "- a loop")
	Contains(t, titles(actions(t, e, 0)), "Send this as the answer to: Which way?")
	Check(t, choose(t, e, 0, "Answer: sum"))

	awaitMarks(e, "cart.py", "0 1. Use sum.")
	Equal(t, w.Model.Last().Results(), []string{"The user answers: sum"})
	Check(t, choose(t, e, 0, "Carry out the plan"))
	e.Await("the failure", func(s Screen) bool {
		marks := s.Diagnostics["cart.py"]
		return len(marks) == 1 && strings.Contains(fmt.Sprint(marks[0].Message), "not now")
	})
	Check(t, choose(t, e, 0, "Go on"))
	awaitMarks(e, "cart.py", "0 Remove 1 line [not checked]", "2 Replace 1 line with: return sum(items) [not checked]")
}
