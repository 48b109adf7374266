package guard

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// objection returns why the built-in allow list does not cover a command, or "".
func (j *judge) objection(c command) string {
	own := c.own || strings.Contains(c.program, "/") && j.isOwn(c.program)
	switch {
	case c.asksForHelp():
		return ""
	case c.outwardGoal() != "":
		return "`" + c.name + " " + c.outwardGoal() + "` may install or publish something"
	case own && isOutward(c.name):
		return "`" + c.name + "` may install or publish something"
	case c.isOrdinary():
		return j.sideEffect(c)
	case c.name == "curl":
		return j.curlObjection(c)
	case own && c.lasting() == "", j.changesOnlyScratch(c), killsOwnJobs(c):
		return ""
	}
	return "`" + cmp.Or(c.suggestion(), c.name) + "` is not on the allow list"
}

// changesOnlyScratch reports whether a plain file change stays in the temporary folder.
func (j *judge) changesOnlyScratch(c command) bool {
	files := c.operands()
	switch {
	case c.is("touch rm rmdir mv tee"):
		return j.allScratch(files) && !c.has("--target-directory")
	case c.is("tar"):
		return len(c.values("-C --directory")) > 0 && j.allScratch(c.values("-C --directory")) && !c.has("-c -r -u -P --to-command")
	case c.is("git"): // in a repository made to try something out
		return j.inScratchRepository(c) && c.sub().is("init add commit config checkout switch branch tag rm mv stash") && !c.mentions("--global --system")
	case c.is("chmod"):
		return len(files) > 1 && j.allScratch(files[1:])
	case c.is("cp ln"):
		return len(files) > 1 && j.isScratch(files[len(files)-1]) && !c.has("-t --target-directory")
	}
	return false
}

func (j *judge) inScratchRepository(c command) bool {
	return c.name == "git" && j.isScratch(cmp.Or(first(c.values("-C")), "."))
}

func killsOwnJobs(c command) bool {
	return c.name == "kill" && len(c.operands()) > 0 && !slices.ContainsFunc(c.args[1:], isFlag) &&
		!slices.ContainsFunc(c.operands(), func(id string) bool { return !strings.HasPrefix(id, "%") })
}

// riskyFlags make an ordinary program change files or run another.
var riskyFlags = map[string]string{
	"find":  "-delete -fprint -fprint0 -fprintf -fls",
	"fd":    "-x -X --exec --exec-batch",
	"rg":    "--pre",
	"yq":    "-i --inplace",
	"gawk":  "--include",
	"git":   "--open-files-in-pager",
	"cmake": "--install",
	"date":  "--set",
}

// outputFlags name a file that a reading program writes.
var outputFlags = map[string]string{"sort": "-o --output", "tree": "-o", "git": "--output", "xmllint": "-o --output"}

var (
	// sed's w and e, as commands after an address or as flags of s.
	sedEffect = regexp.MustCompile(`(^|[;{}\n])\s*([\d$,~+!\s]|/(\\.|[^/\\])*/)*([wW]\s*\S|e(\s|$))|[/|#][gpiI\d]*(w\s+\S|e[gpiI]*\s*($|;))`)
	awkString = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	awkEffect = regexp.MustCompile(`system\s*\(|\|&?\s*getline|\bprintf?\b[^;}\n]*[>|]`)
	// Settings for `git -c` that run nothing.
	inertSetting = regexp.MustCompile(`(?i)^(color\.|user\.|advice\.|safe\.|core\.quotepath|core\.pager=(cat)?$)`)
)

// sideEffect returns how this use of an ordinary program writes or runs something, or "".
func (j *judge) sideEffect(c command) string {
	for flag := range strings.FieldsSeq(riskyFlags[c.name]) {
		if c.has(flag) {
			return "`" + c.name + " " + flag + "` changes files or runs other programs"
		}
	}
	for _, file := range outputs(c) {
		if !j.isScratch(file) {
			return "`" + c.name + "` writes to " + file
		}
	}
	if embedsEffect(c) {
		return "`" + c.name + "` is told to write a file or run a command"
	}
	if c.name == "go" && c.sub().name == "env" && c.mentions("-w -u") {
		return "`go env` changes the user's settings"
	}
	return ""
}

// outputs returns the files that a reading program is told to write.
func outputs(c command) []string {
	if c.name == "sed" && c.has("-i --in-place") {
		return c.paths()
	}
	if files := skipFlags(c.args, "-f -s -w -l -c -g"); c.is("uniq xxd") && len(files) == 2 && isOperand(files[1]) {
		return files[1:]
	}
	return c.values(outputFlags[c.name])
}

// embedsEffect looks into the scripts of sed and awk, and the settings given to git.
func embedsEffect(c command) bool {
	switch c.name {
	case "sed":
		scripts := c.values("-e --expression")
		if len(scripts) == 0 {
			scripts = []string{first(c.operands())}
		}
		return slices.ContainsFunc(scripts, sedEffect.MatchString)
	case "awk", "gawk":
		return c.mentions("inplace") || awkEffect.MatchString(awkString.ReplaceAllString(first(skipFlags(c.args, "-F -v")), `""`))
	case "git":
		c.args = c.args[:len(c.args)-len(c.words())]
		return slices.ContainsFunc(c.values("-c"), func(setting string) bool { return !inertSetting.MatchString(setting) })
	}
	return false
}

const curlValued = `-X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json -F --form -o --output
	-w --write-out -m --max-time --connect-timeout --retry --retry-delay -u --user -A -b --cookie -c -D -so -sSo`

func (j *judge) curlObjection(c command) string {
	for args := skipFlags(c.args, curlValued); len(args) > 0; args = skipFlags(args[1:], curlValued) {
		if !isLoopback(args[0]) {
			return "`curl` reaches " + args[0] + ", which is not a loopback address"
		}
	}
	if c.has("-O -K --remote-name --config --proxy --resolve --connect-to --unix-socket --url") {
		return "`curl` is told to save a file or to connect elsewhere"
	}
	for _, file := range c.values("-o --output -so -sSo -c -D") {
		if file != "-" && !j.isScratch(file) {
			return "`curl` writes to " + file
		}
	}
	return ""
}

func isLoopback(address string) bool {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(strings.Replace(address, ":"+unknown, ":0", 1)) // the port is often a variable
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}
