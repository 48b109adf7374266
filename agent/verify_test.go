package agent_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

// The check fails for each line that says "bad", and leaves a file behind.
const checked = `
-- check.sh --
touch litter
! grep -Hn bad *.txt | sed 's/:bad/: error: bad/' | grep .
-- a.txt --
one
-- b.txt --
two
`

func startChecked(t *testing.T, script ...Step) (*World, Client) {
	w := Start(t, checked, script...)
	Write(t, w.Home, ".config/jarvis/config.toml", "[verify]\ncommands = ['sh check.sh']\n")
	return w, w.Connect()
}

func replace(path, old, next string) Step {
	return Use("fs.edit", Args{"path": path, "old_string": old, "new_string": next})
}

func summaries(log Log) (all []string) {
	for _, result := range All[event.CheckResult](log) {
		all = append(all, phrase.Checks(result))
	}
	return all
}

const passed, failed = "passed (sh check.sh)", "failed (sh check.sh)"

func standing(c Client) string { return phrase.Checks(*Must(c, wire.DraftGet, wire.Selection{}).Check) }

func TestAFailureGoesBackToTheModel(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"review", "auto"} {
		w, c := startChecked(t, replace("a.txt", "one", "bad"), Say("done"), replace("a.txt", "bad", "good"), Say("repaired"))
		Equal(t, summaries(c.Run(mode(name))), []string{failed, passed})
		Contains(t, w.Model.Last().Text(), "Jarvis ran `sh check.sh` on your changes, and it failed:\na.txt:1: error: bad")
		Equal(t, len(pending(c)), map[string]int{"review": 1}[name])
	}
}

func TestRepairsAreBounded(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, replace("a.txt", "one", "bad 1"), Say("done"), replace("a.txt", "1", "2"), Say("done"), replace("a.txt", "2", "3"), Say("done"))
	log := c.Run(wire.TurnParams{})
	Equal(t, []any{summaries(log), log.End()}, []any{[]string{failed, failed, failed}, completed})
	Equal(t, len(All[event.CheckStart](log)), 4) // the files without the draft are checked once

	w.Model.Add(replace("a.txt", "3", "4"), Say("done"), Say("it cannot be mended"))
	Equal(t, summaries(c.Run(wire.TurnParams{Continue: true})), []string{failed})
}

func TestWhatFailedBeforeIsNotTheDraftsToRepair(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"review", "auto"} {
		w, c := startChecked(t, replace("a.txt", "one", "fine"), Say("done"), replace("a.txt", "fine", "bad too"), Say("done"), Say("no"))
		Write(t, w.Root, "b.txt", "bad already\n")
		Equal(t, summaries(c.Run(mode(name))), []string{"already failing (sh check.sh)"})
		again := mode(name)
		again.Continue = true
		Equal(t, summaries(c.Run(again)), []string{failed})
		Contains(t, w.Model.Last().Text(), "These fail without your changes too:\n  bad already\n")
	}
}

func TestTheModelCanRunACommandWithoutItsChanges(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"review", "auto"} {
		w := Start(t, checked, replace("a.txt", "one", "new"), Use("shell.exec", Args{"command": "cat a.txt; cp a.txt b.txt", "without_changes": true}),
			Use("shell.exec", Args{"command": "cat a.txt b.txt"}), Say("done"))
		Write(t, w.Home, ".config/jarvis/config.toml", "[approval]\nallow = ['cat', 'cp']\n")
		w.Connect().Run(mode(name))
		results := w.Model.Last().Results()
		Contains(t, results[1], "one\n", "thrown away", "earlier turns")
		Contains(t, results[2], "new\ntwo\n")
	}
}

func TestTestsThatNeverLoadedGiveNoVerdict(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, replace("a.txt", "one", "fine"), Say("done"))
	Write(t, w.Root, "check.sh", "echo '!!!!!! Interrupted: 2 errors during collection !!!!!!'; exit 2\n")
	result := All[event.CheckResult](c.Run(wire.TurnParams{}))[0]
	Equal(t, result.Status, event.NotChecked)
	Contains(t, result.Checks[0].Note, "no test ran")
}

func TestAnOldCrashThatStopsTheTestsGivesNoVerdict(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, replace("a.txt", "one", "fine"), Say("done"))
	Write(t, w.Root, "check.sh", `printf -- '--- FAIL: TestOld (0.00s)\npanic: nil map\nFAIL\tshop\t0.1s\n'; exit 1`)
	result := All[event.CheckResult](c.Run(wire.TurnParams{}))[0]
	Equal(t, result.Status, event.NotChecked)
	Contains(t, result.Checks[0].Note, "those after it did not run")
}

func TestAnOldFailureInTheMirrorNamesItsHiddenFolder(t *testing.T) {
	t.Parallel()
	w, _ := startChecked(t, replace("a.txt", "one", "fine"), Say("done"))
	Write(t, w.Root, "check.sh", `case $(pwd -P) in */.*) echo refused; exit 1; esac`)
	result := All[event.CheckResult](w.Connect("JARVIS_SANDBOX=mirror").Run(wire.TurnParams{}))[0]
	Equal(t, result.Status, event.AlreadyFailing)
	Contains(t, result.Checks[0].Note, "hidden folder", "XDG_CACHE_HOME")
}

func TestOutputThatNamesNoFailureIsComparedWhole(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, replace("a.txt", "one", "fine"), Say("done"), replace("a.txt", "fine", "bad too"), Say("done"), Say("no"))
	Write(t, w.Root, "check.sh", "echo broken after $$ ms; grep -h bad *.txt; exit 1\n")
	Equal(t, summaries(c.Run(wire.TurnParams{})), []string{"already failing (sh check.sh)"})
	Equal(t, summaries(c.Run(wire.TurnParams{Continue: true})), []string{failed})
	Contains(t, w.Model.Last().Text(), "bad too", "also fails without the changes")
}

func TestACheckThatTheModelRanIsNotRepeated(t *testing.T) {
	t.Parallel()
	check := Use("shell.exec", Args{"command": "sh check.sh"})
	w, c := startChecked(t, replace("a.txt", "one", "fine"), check, Say("done"), check, replace("a.txt", "fine", "finer"), Say("done"))
	Write(t, w.Root, ".gitignore", "litter\n")
	log := c.Run(wire.TurnParams{})
	Equal(t, []any{summaries(log), len(All[event.CheckStart](log))}, []any{[]string{passed}, 0})
	Equal(t, len(All[event.CheckStart](c.Run(wire.TurnParams{Continue: true}))), 1)
}

func TestADraftsStandingFollowsItsContent(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, replace("a.txt", "one", "fine"), replace("b.txt", "two", "good"), Say("done"))
	Equal(t, summaries(w.Connect("JARVIS_VERIFY=off").Run(wire.TurnParams{})), nil)
	Equal(t, standing(c), "not checked")
	Must(c, wire.DraftVerify, wire.Selection{})
	Must(c, wire.DraftAccept, wire.AcceptParams{Selection: only(pending(c)[0])})
	w.StartDaemon()
	c = w.Connect()
	Equal(t, standing(c), passed)
	Write(t, w.Root, "c.txt", "bad\n")
	Equal(t, standing(c), "out of date (sh check.sh)")
}

func TestWithNoSandboxChecksWaitToBeAskedFor(t *testing.T) {
	t.Parallel()
	w, _ := startChecked(t, replace("a.txt", "one", "fine"), Say("done"))
	c := w.Connect("JARVIS_SANDBOX=none")
	Contains(t, summaries(c.Run(wire.TurnParams{}))[0], "not checked (there is no sandbox")
	Equal(t, phrase.Checks(Must(c, wire.DraftVerify, wire.Selection{})), "passed (sh check.sh; with no sandbox)")
}

func TestADeathBySignalIsExplained(t *testing.T) {
	t.Parallel()
	w, c := startChecked(t, Use("shell.exec", Args{"command": "exit 139"}), replace("a.txt", "one", "1"), Say("done"), Say("no"))
	Write(t, w.Root, "check.sh", "grep -q one a.txt || exit 137\n")
	c.Run(mode("auto"))
	Contains(t, w.Model.Last().Text(), "exit code 139\n[It seems to have been ended by SIGSEGV.]", "It was killed, as when memory runs out.")
}
