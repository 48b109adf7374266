package check

import (
	"path"
	"slices"
	"strings"
)

// CoveredBy compares the check with shell text that ran on the same content.
// It is covered if that text's passing means that the check would pass, and the
// same if, besides, that text's failure means that the check would fail.
//
// A Custom check recognises an absolute path only once On has told it the root.
func (c Check) CoveredBy(command string) (covered, same bool) {
	if strings.TrimSpace(command) == strings.TrimSpace(c.Command) {
		return true, true
	}
	wanted, ran := runs(c.Command, c.root), runs(command, c.root)
	same = slices.EqualFunc(ran, wanted, run.equals)
	// An unknown program may have changed the files, or how the later ones behave.
	if i := slices.IndexFunc(ran, func(r run) bool { return r.runner == nil && !inspects().MatchString(r.program) }); i >= 0 && !same {
		ran = ran[:i+1]
	}
	covered = len(wanted) > 0 && !slices.ContainsFunc(wanted, func(w run) bool {
		return !slices.ContainsFunc(ran, func(r run) bool { return r.covers(w) })
	})
	return covered, covered && same
}

// A runner is the grammar of a test command. A word that it does not know, such
// as a filter, is an option that both commands must share.
type runner struct {
	program  lazyPattern // its spellings
	valued   lazyPattern // flags whose value is the next word; the others see them joined by =
	cosmetic lazyPattern // flags that change no verdict
	stricter lazyPattern // flags that can only add failures, or stop at the first
	target   lazyPattern
	includes func(ran, wanted []string) bool // compares targets
}

// exactly compiles a pattern for whole words. The empty one suits a runner that has no such flags.
func exactly(pattern string) lazyPattern { return lazily(`^(?:` + pattern + `)$`) }

// inspects matches programs that change nothing that a later test depends on.
var inspects = lazily(`^(echo|pwd|ls|go (build|vet)|gofmt -l|cargo (build|check|clippy))( |$)`)

var (
	runners = []*runner{goRunner, pytestRunner, unittestRunner, scriptRunner, cargoRunner, mavenRunner}

	goRunner = &runner{
		program:  exactly(`go test`),
		valued:   exactly(`-count|-timeout|-p`),
		cosmetic: exactly(`-v|-cover|-count=1|-p=\d+`),
		stricter: exactly(`-race|-failfast|-timeout=.*|-count=[1-9]\d*`),
		target:   exactly(`\.(/.*)?`),
		includes: includesPackages,
	}
	pytestRunner = &runner{
		program:  exactly(`(uv run |poetry run )?(\S*/)?(python[\d.]* -m )?pytest`),
		valued:   exactly(`--tb|--color|--maxfail|-p`),
		cosmetic: exactly(`-[qvs]+|-r\w+|--(quiet|verbose|no-header|(tb|color)=\w+)|-p=no:cacheprovider`),
		stricter: exactly(`-[qvs]*x[qvs]*|--maxfail=\d+`),
		target:   exactly(`[^-@].*`),
		includes: includesPaths,
	}
	unittestRunner = &runner{
		program:  exactly(`(\S*/)?python[\d.]* -m unittest`),
		valued:   exactly(`-s`),
		cosmetic: exactly(`-[qvb]|--verbose|discover`),
		stricter: exactly(`-f`),
		target:   exactly(`[^-].*\.py`),
		includes: includesPaths,
	}
	scriptRunner = &runner{
		program:  exactly(`(npm|pnpm|yarn) (run )?test|bun run test`),
		valued:   exactly(``),
		cosmetic: exactly(`--|--(run|runTestsByPath|verbose|silent|watch(All)?=false)`),
		stricter: exactly(``),
		target:   exactly(`[^-].*`),
		includes: includesPaths,
	}
	cargoRunner = &runner{
		program:  exactly(`cargo test`),
		valued:   exactly(`-p|--package`),
		cosmetic: exactly(`-q|--(quiet|offline|no-fail-fast)`),
		stricter: exactly(`--locked`),
		target:   exactly(`-p=.*|--workspace`),
		includes: includesCrates,
	}
	mavenRunner = &runner{
		program:  exactly(`mvn|\./mvnw`),
		valued:   exactly(`-pl`),
		cosmetic: exactly(`-[Bqoe]|-ntp|--(batch-mode|quiet|offline)|-Dsurefire.failIfNoSpecifiedTests=false`),
		stricter: exactly(`clean`),
		target:   exactly(`-pl=.*|-am|-Dtest=.*`),
		includes: includesClasses,
	}
)

// A run is a step, as its runner understands it.
type run struct {
	dir      string
	runner   *runner // or nil, and then program is the whole call
	program  string
	options  []string
	stricter []string
	targets  []string
}

func runs(command, root string) []run {
	var found []run
	for _, s := range steps(command, root) {
		found = append(found, parseRun(s))
	}
	return found
}

func parseRun(s step) run {
	const longestProgram = 5
	for n := 1; n <= min(longestProgram, len(s.words)); n++ {
		program := strings.Join(s.words[:n], " ")
		if i := slices.IndexFunc(runners, func(r *runner) bool { return r.program().MatchString(program) }); i >= 0 {
			r := run{dir: s.dir, runner: runners[i], program: strings.Replace(program, " run test", " test", 1)}
			r.classify(s.words[n:])
			return r
		}
	}
	return run{dir: s.dir, program: strings.Join(s.words, " "), options: s.words}
}

func (r *run) classify(words []string) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		if r.runner.valued().MatchString(word) && i+1 < len(words) {
			i++
			word += "=" + words[i]
		}
		switch {
		case r.runner.cosmetic().MatchString(word):
		case r.runner.stricter().MatchString(word):
			r.stricter = append(r.stricter, word)
		case r.runner.target().MatchString(word):
			r.targets = append(r.targets, path.Clean(word))
		default:
			// What follows an unknown flag may be its value, and so is no target.
			r.options = append(r.options, word)
			if strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && i+1 < len(words) {
				i++
				r.options = append(r.options, words[i])
			}
		}
	}
	r.targets = sortedSet(r.targets)
}

func (r run) covers(wanted run) bool {
	return r.dir == wanted.dir && r.runner == wanted.runner && slices.Equal(r.options, wanted.options) &&
		all(wanted.stricter, func(flag string) bool { return slices.Contains(r.stricter, flag) }) &&
		(r.runner == nil || r.runner.includes(r.targets, wanted.targets))
}

// equals minds the program's spelling: "pytest" can fail on an import that "python3 -m pytest" finds.
func (r run) equals(other run) bool {
	return r.program == other.program && r.covers(other) && other.covers(r)
}

func all(list []string, test func(string) bool) bool { return len(filter(list, test)) == len(list) }

// includesEach reports whether every wanted target lies within one that ran. No target means the current folder.
func includesEach(ran, wanted []string, within func(wanted, ran string) bool) bool {
	orHere := func(targets []string) []string {
		if len(targets) == 0 {
			return []string{"."}
		}
		return targets
	}
	return all(orHere(wanted), func(w string) bool {
		return slices.ContainsFunc(orHere(ran), func(r string) bool { return within(w, r) })
	})
}

func includesPaths(ran, wanted []string) bool { return includesEach(ran, wanted, under) }

func includesPackages(ran, wanted []string) bool {
	return includesEach(ran, wanted, func(w, r string) bool { return w == r || path.Base(r) == "..." && under(w, path.Dir(r)) })
}

func includesCrates(ran, wanted []string) bool {
	return includesEach(ran, wanted, func(w, r string) bool { return w == r || r == "--workspace" })
}

// includesClasses compares no lists, since Maven's selectors narrow one another.
func includesClasses(ran, wanted []string) bool { return len(ran) == 0 || slices.Equal(ran, wanted) }
