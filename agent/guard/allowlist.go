package guard

import (
	"slices"
	"strings"
)

// ordinary programs need no prompt, save for the uses that objections.go picks out.
const ordinary = `
	: [ break cd continue dirs echo exit false getopts hash jobs mapfile popd printf pushd pwd read readarray return
	set shift shopt test true type ulimit umask unset wait activate deactivate

	ag awk base64 basename bc cat cksum cloc cmp column comm cut date df diff dirname du egrep expand expr fd fgrep file
	find fmt fold free gawk getconf grep head hexdump hostname id jq join ldd less locale ls lscpu lsof md5sum mkdir mktemp
	more netstat nl nm nproc objdump od paste pgrep printenv ps readelf readlink realpath rev rg sed seq sha1sum sha256sum
	sha512sum shasum sleep sort ss stat strings tac tail tokei tr tree uname uniq uptime wc whereis which whoami xmllint
	xxd yes yq zcat zgrep zipinfo

	benchstat gofmt gofumpt goimports golangci-lint gopls gotestsum govulncheck mockgen revive staticcheck stringer
	black coverage flake8 flask isort mypy nox py.test pycodestyle pydoc pyflakes pylint pyright pytest ruff sphinx-build
	tox ty uvicorn yapf
	astro ava biome c8 esbuild eslint jest mocha next nx nyc oxlint prettier rollup stylelint svelte-check tsc tsup turbo
	vite vitest vue-tsc webpack
	rustc rustdoc rustfmt
	gradle gradlew jar java javac javap kotlinc ktlint mvn mvnw sbt scalac
	ar c++ cc clang clang++ clang-format clang-tidy cmake ctest g++ gcc gcov just make meson ninja pkg-config task valgrind
	buf ghc hadolint markdownlint phpstan phpunit protoc rake rspec rubocop shellcheck shfmt swiftc yamllint`

// ordinarySubcommands need no prompt. A colon joins a subcommand to one of its own.
var ordinarySubcommands = map[string]string{
	"git": `archive blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index diff-tree
		for-each-ref grep help log ls-files ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref
		status whatchanged stash:list stash:show worktree:list submodule:status remote:get-url`,
	"go":         "build clean doc env fix fmt generate help list run test tool version vet mod:graph mod:tidy mod:verify mod:why",
	"cargo":      "b bench build c check clean clippy doc expand fix fmt metadata nextest r run t test tree",
	"rustup":     "show which",
	"npm":        "explain list ll ls prefix root run run-script start t test why config:get pkg:get",
	"pnpm":       packageScripts,
	"yarn":       packageScripts,
	"bun":        packageScripts,
	"deno":       "bench check doc fmt info lint run task test",
	"playwright": "test",
	"pip":        "check freeze list show",
	"uv":         "build tree pip:check pip:freeze pip:list pip:show",
	"poetry":     "build check show env:info",
	"hatch":      "build fmt run test",
	"bundle":     "check list show",
	"composer":   "show test validate",
	"dotnet":     "build clean format run test",
	"swift":      "build format run test",
	"zig":        "build fmt run test",
	"bazel":      "build query run test",
	"mix":        "compile credo format run test",
	"dart":       "analyze format run test",
	"flutter":    "analyze build test",
	"stack":      "build run test",
	"cabal":      "build run test",
	"terraform":  "fmt validate",
}

// These package managers run a script or a tool without `run`.
const packageScripts = `list ls why run build build:* check check:* dev format format:* fmt lint lint:* start test test:*
	typecheck type-check biome eslint jest mocha prettier tsc vite vitest *.js *.ts`

// lastingSubcommands are run for an effect that a draft cannot hold.
var lastingSubcommands = map[string]string{
	"git": `add am bisect branch checkout cherry-pick clone commit config fetch init merge pull push rebase remote reset
		revert stash submodule switch tag worktree`,
	"npm":  "add ci i install link publish remove uninstall update",
	"pnpm": jsInstalls, "yarn": jsInstalls, "bun": jsInstalls,
	"pip": installs, "pipx": installs, "gem": installs, "bundle": installs, "composer": installs + " require",
	"conda": installs, "mamba": installs, "micromamba": installs, "poetry": installs, "pdm": installs, "pipenv": installs,
	"apt": installs, "apt-get": installs, "apk": installs, "dnf": installs, "yum": installs, "brew": installs, "rustup": installs,
	"uv":    "add publish remove sync pip:install pip:sync pip:uninstall tool:install",
	"go":    "get install mod:download",
	"cargo": "install publish uninstall",
	"twine": "upload",
}

const (
	installs   = "add install publish remove sync uninstall update upgrade"
	jsInstalls = installs + " i link"
)

// listed returns the command's leading words if a table has them: "uv pip install".
func (c command) listed(table map[string]string) string {
	sub := c.sub()
	for entry := range strings.FieldsSeq(table[c.name]) {
		if matchWord(entry, sub.name) {
			return c.name + " " + sub.name
		}
		if entry == sub.name+":"+first(sub.args) {
			return c.name + " " + sub.name + " " + sub.args[0]
		}
	}
	return ""
}

func (c command) isOrdinary() bool {
	return c.is(ordinary) || c.listed(ordinarySubcommands) != "" || c.name == "git" && gitLists(c.sub()) || readsArchive(c)
}

func readsArchive(c command) bool {
	return c.name == "unzip" && c.has("-l -p") || c.name == "tar" && among(strings.TrimPrefix(first(c.args), "-"), "tf tvf tzf tzvf")
}

// gitLists reports whether a subcommand that can also change things only shows them.
func gitLists(c command) bool {
	bare := len(c.operands()) == 0
	switch c.name {
	case "branch", "tag":
		return !c.has("-d -D -m -M -c -C -f -u --delete --move --set-upstream-to --unset-upstream") &&
			(bare || c.has("-l --list --contains --merged --no-merged --points-at"))
	case "config":
		return c.has("-l --list --get --get-all --get-regexp") || among(first(c.args), "get list") || len(c.args) == 1 && !bare
	case "remote":
		return bare
	case "reflog":
		return !c.mentions("expire delete drop")
	case "apply":
		return c.has("--check --stat") && !c.has("--apply")
	}
	return false
}

// lasting returns the command's leading words if its point is an effect outside the draft.
func (c command) lasting() string {
	switch {
	case c.name == "yarn" && len(c.words()) == 0:
		return c.name
	case c.isOrdinary(), c.name == "git" && c.sub().name == "checkout" && c.mentions("--"): // restored files become hunks
		return ""
	}
	return c.listed(lastingSubcommands)
}

// Programs whose operands name goals that the project defines.
const taskRunners = "make just task rake ninja mvn mvnw gradle gradlew sbt turbo nx setup.py"

// outwardGoal returns the goal or script that, by its name, installs or publishes, or "".
func (c command) outwardGoal() string {
	var goals []string
	if sub := c.sub(); c.is(taskRunners) {
		goals = c.operands()
	} else if c.is("npm pnpm yarn bun deno") && sub.is("run run-script task") {
		goals = []string{first(sub.operands())}
	}
	if i := slices.IndexFunc(goals, isOutward); i >= 0 {
		return goals[i]
	}
	return ""
}

func isOutward(goal string) bool {
	if strings.ContainsAny(goal, "=/") {
		return false
	}
	words := strings.FieldsFunc(goal, func(r rune) bool { return strings.ContainsRune(":-_.", r) })
	return !among(first(words), "test tests build check lint") && slices.ContainsFunc(words, func(word string) bool {
		return among(word, "deploy install push release uninstall upload") || strings.HasPrefix(word, "publish")
	})
}
