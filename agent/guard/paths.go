package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"jarvis/index/lineage"
)

// Programs whose arguments are text, or names that they do not open.
const takesNoPaths = "echo printf basename dirname tr expr seq printenv which type read unset set"

// Programs whose first operand is a pattern or a program, unless a flag brings it.
const patternFirst = "grep egrep fgrep rg ag fd sed awk gawk jq yq"

const grepText = "-e --regexp -A -B -C -m --max-count --include --exclude-dir"

// textFlags take a value that is not a path.
var textFlags = map[string]string{
	"":     "--exclude --ignore --ignore-pattern --grep --message --filter",
	"grep": grepText, "egrep": grepText, "fgrep": grepText,
	"rg":     grepText + " -g --glob --iglob -t --type -T -r --replace -M --max-depth",
	"fd":     "-e -E -t -d",
	"sed":    "-e --expression",
	"awk":    "-F -v",
	"gawk":   "-F -v",
	"find":   "-name -iname -path -ipath -regex -iregex -wholename",
	"git":    "-m -am -S -G -e -c --format --pretty",
	"gh":     "-t --title -b --body",
	"go":     "-run -skip -bench",
	"pytest": "-k -m",
	"tree":   "-I -P",
	"diff":   "-x",
}

// paths returns the arguments that may name files.
func (c command) paths() []string {
	switch sub := c.sub(); {
	case c.is(takesNoPaths), c.name == "go" && sub.name == "doc", c.name == "git" && sub.is("check-ignore config"):
		return nil
	case c.name == "git" && sub.name == "grep":
		return sub.paths()
	case c.name == "find":
		if i := slices.IndexFunc(c.args, func(arg string) bool { return among(arg, "-exec -execdir") }); i >= 0 {
			c.args = c.args[:i] // the rest is judged as a command
		}
	}
	text := textFlags[""] + " " + textFlags[c.name]
	pattern := c.is(patternFirst) && len(c.values("-f --file")) == 0 && !c.mentions("--files") &&
		(c.is("jq yq fd") || len(c.values("-e --regexp --expression")) == 0)
	var paths []string
	for i := 0; i < len(c.args); i++ {
		name, value, joined := strings.Cut(c.args[i], "=")
		switch {
		case among(c.args[i], text):
			i++
		case c.is("jq") && among(name, "--arg --argjson"):
			i += 2
		case isFlag(name) && (!joined || among(name, text)):
		case isFlag(name), joined && c.name == "dd":
			paths = append(paths, value)
		case pattern:
			pattern = false
		default:
			paths = append(paths, c.pathIn(c.args[i]))
		}
	}
	return paths
}

// pathIn returns the path in git's HEAD:path and curl's @path.
func (c command) pathIn(arg string) string {
	switch {
	case strings.Contains(arg, "://") && !strings.HasPrefix(arg, "file://"), strings.HasPrefix(arg, ":!"), strings.HasPrefix(arg, ":(exclude"):
		return ""
	case c.name == "git":
		return arg[strings.LastIndex(arg, ":")+1:]
	case c.name == "curl":
		return strings.TrimPrefix(arg[strings.LastIndex(arg, "@")+1:], "file://")
	}
	return arg
}

// checkPaths refuses sensitive files, and asks about the user's files outside the workspace.
func (j *judge) checkPaths(files []string) {
	for _, file := range files {
		abs := j.shell.abs(file)
		switch {
		case file == "", j.isScratch(file):
		case j.policy.IsSensitive(abs), j.policy.IsSensitive(strings.TrimRight(abs, "*")):
			j.refuse(Sensitive, fmt.Sprintf("%s may hold secrets; do without it, or ask the user to open it with `[tools].open_files`", file))
		case j.isPrivate(abs):
			j.ask(Boundary, file+" is outside the workspace, in the user's home folder", "")
		}
	}
}

// Where package managers keep sources and toolchains under the home folder.
var dependencyFolders = strings.Fields(`/pkg/mod/ /go/bin/ /sdk/go /.cargo/registry/ /.cargo/git/ /.cargo/bin/ /.rustup/
	/site-packages/ /dist-packages/ /.pyenv/ /.virtualenvs/ /node_modules/ /.nvm/ /.m2/repository/ /.gradle/caches/
	/.sdkman/ /.nuget/packages/ /gems/ /.pub-cache/ /.local/bin/`)

func (j *judge) isPrivate(abs string) bool {
	rel, ok := lineage.Rel(abs, j.policy.Home)
	return ok && j.policy.Home != "/" && !lineage.Within(abs, j.policy.Root) && !j.policy.opens(abs) &&
		!slices.ContainsFunc(dependencyFolders, func(folder string) bool { return strings.Contains("/"+rel+"/", folder) })
}

// isScratch reports whether a write to a file changes nothing of the user's.
func (j *judge) isScratch(file string) bool {
	abs := j.shell.abs(file)
	if lineage.Within(abs, j.policy.Root) || j.policy.Home != "/" && lineage.Within(abs, j.policy.Home) {
		return false
	}
	return among(abs, "/dev/null /dev/stdout /dev/stderr") || lineage.Within(abs, "/dev/fd") || lineage.Within(abs, tempDir) || lineage.Within(abs, "/tmp")
}

func (j *judge) allScratch(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !j.isScratch(file) })
}

// isOwn reports whether a file belongs to the project, unlike the tools installed in it.
func (j *judge) isOwn(file string) bool {
	abs := j.shell.abs(file)
	dir := path.Dir(abs)
	installed := strings.HasSuffix(dir, "node_modules/.bin") || strings.HasSuffix(dir, "env/bin")
	return !installed && (lineage.Within(abs, j.policy.Root) || j.isScratch(file))
}
