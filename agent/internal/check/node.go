package check

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/index/graph"
)

// node runs a package's test script.
type node struct{}

// typescript runs a package's typecheck script, since most test runners only strip types.
type typescript struct{}

const nodeConfigs = "package.json package-lock.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb tsconfig.json tsconfig.base.json"

type packageJSON struct {
	Name, PackageManager                            string
	Scripts                                         map[string]string
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

func readPackage(t *tree, manifest string) (p packageJSON, valid bool) {
	err := json.Unmarshal([]byte(t.read(manifest)), &p)
	return p, err == nil
}

var (
	// Such a script only runs those of the packages below, which are projects themselves.
	delegates = lazily(`^(npm [^&;]*(--workspaces|-ws)\b|pnpm [^&;]*(-r|--recursive)\b|yarn workspaces |(turbo|lerna|nx) )[^&;]*$`)
	watches   = lazily(`--watch(All)?(=true)?(\s|$)|\b(mocha|tsc|vitest|ava)\b[^&;]* -w\b|\bnodemon\b|\bvitest (watch|dev)\b`)
	// These watch unless they believe that they are in CI.
	watchesByDefault = lazily(`\b(vitest|react-scripts|craco|react-app-rewired)\b`)
	// A plain script names no files, and has no option that would swallow a file or mind a partial run.
	plainScript = lazily(`^(jest|vitest|node --test)( (run|watch|-i|--(run|ci|runInBand|verbose|silent|globals|forceExit|passWithNoTests|watch|watchAll|test-reporter=\S+)))*$`)
	nodeTest    = lazily(`\.(test|spec)\.[cm]?[jt]sx?$`)
	builtinTest = lazily(`\.test\.[cm]?js$`) // what every version of node --test finds
	nodeSpawns  = lazily(`child_process|execa`)
)

// packagesWith returns the projects for which script names something to run.
func packagesWith(t *tree, e ecosystem, script func(packageJSON) string) []project {
	all := projectsAt(e, filter(t.named("package.json"), func(manifest string) bool {
		pkg, valid := readPackage(t, manifest)
		return script(pkg) != "" || !valid && e == node{} // a broken manifest should fail, not vanish
	}))
	return filter(all, func(p project) bool {
		pkg, _ := readPackage(t, p.manifest)
		return !delegates().MatchString(pkg.Scripts[script(pkg)]) ||
			!slices.ContainsFunc(all, func(other project) bool { return other != p && under(other.dir, p.dir) })
	})
}

// testScript returns the name of a script that tests and then ends, or "".
func testScript(pkg packageJSON) string {
	for _, name := range []string{"test", "test:ci", "test:run", "test:unit"} {
		script := pkg.Scripts[name]
		canStop := plainScript().MatchString(script) && !strings.HasPrefix(script, "node")
		if script != "" && !strings.Contains(script, "no test specified") && (canStop || !watches().MatchString(script)) {
			return name
		}
	}
	return ""
}

func typecheckScript(pkg packageJSON) string {
	for _, name := range []string{"typecheck", "type-check"} {
		if script := pkg.Scripts[name]; script != "" && !watches().MatchString(script) {
			return name
		}
	}
	return ""
}

// plainRunner returns the program of a test script that can be given files, or "".
func plainRunner(pkg packageJSON) string {
	if match := plainScript().FindStringSubmatch(pkg.Scripts[testScript(pkg)]); match != nil {
		return match[1]
	}
	return ""
}

// packageManager returns the one that the nearest manifest or lock file names.
func packageManager(t *tree, dir string) string {
	locks := [][2]string{{"pnpm", "pnpm-lock.yaml"}, {"yarn", "yarn.lock"}, {"bun", "bun.lock"}, {"bun", "bun.lockb"}, {"npm", "package-lock.json"}}
	for ; ; dir = path.Dir(dir) {
		if _, err := os.Stat(filepath.Join(t.snapshot.Root(), dir, "node_modules/.package-lock.json")); err == nil {
			return "npm" // it did the installing, so the other may be missing
		}
		pkg, _ := readPackage(t, path.Join(dir, "package.json"))
		for _, lock := range locks {
			if strings.HasPrefix(pkg.PackageManager, lock[0]+"@") || pkg.PackageManager == "" && t.has(path.Join(dir, lock[1])) {
				return lock[0]
			}
		}
		if dir == "." {
			return "npm"
		}
	}
}

// runScript spells a script's call. Any arguments begin with a space.
func runScript(t *tree, p project, name, arguments string) string {
	manager := packageManager(t, p.dir)
	if manager == "npm" && arguments != "" {
		arguments = " --" + arguments
	}
	if name == "test" && manager != "bun" { // "bun test" is bun's own runner
		return manager + " test" + arguments
	}
	return manager + " run " + name + arguments
}

// nodeDependents returns the projects of the packages that depend on the one that holds a file.
func nodeDependents(t *tree, projects []project, file string) []project {
	manifests := t.named("package.json")
	holder, found := nearest(projectsAt(node{}, manifests), file)
	if !found {
		return nil
	}
	packages := map[string]packageJSON{}
	for _, manifest := range manifests {
		packages[manifest], _ = readPackage(t, manifest)
	}
	dependents := withDependents([]string{holder.manifest}, manifests, func(manifest, other string) bool {
		pkg, name := packages[manifest], packages[other].Name
		return pkg.Dependencies[name] != "" || pkg.DevDependencies[name] != "" || pkg.PeerDependencies[name] != ""
	})[1:]
	return filter(projects, func(p project) bool {
		return slices.Contains(dependents, p.manifest) && (p.ecosystem == node{} || p.ecosystem.role(file) != unknown)
	})
}

func (node) role(file string) role {
	return roleByName(file, ".js .jsx .mjs .cjs .ts .tsx .mts .cts", nodeConfigs)
}

func (n node) projects(t *tree) []project { return packagesWith(t, n, testScript) }

func (n node) narrow(t *tree, p project, affected []string) []string {
	pkg, _ := readPackage(t, p.manifest)
	runner, tests := plainRunner(pkg), filter(affected, graph.IsTest)
	if runner == "" || len(tests) == 0 {
		return nil
	}
	if len(tests) < len(affected) { // other tests may run it, unseen by the index
		projects := n.projects(t)
		tests = append(tests, filter(t.mentioning(filter(t.below(p.dir), nodeTest().MatchString), nodeSpawns), func(file string) bool {
			owner, _ := nearest(projects, file)
			return owner == p && isOwn(file)
		})...)
	}
	// Only the runner's settings can tell whether any other name is a test or a helper.
	for _, test := range tests {
		if !nodeTest().MatchString(test) || runner == "node --test" && !builtinTest().MatchString(test) {
			return nil
		}
	}
	return tests
}

func (node) command(t *tree, p project, targets []string) string {
	pkg, valid := readPackage(t, p.manifest)
	if !valid {
		return runScript(t, p, "test", "")
	}
	name, runner := testScript(pkg), plainRunner(pkg)
	script, options := pkg.Scripts[name], ""
	switch {
	case runner == "" && watchesByDefault().MatchString(script):
		return "CI=true " + runScript(t, p, name, "")
	case runner == "vitest" && !strings.Contains(script, "run"):
		options = " --run"
	case runner == "jest" && watches().MatchString(script):
		options = " --watch=false --watchAll=false"
	}
	if runner == "jest" && len(targets) > 0 {
		options += " --runTestsByPath" // or it reads them as patterns
	}
	return runScript(t, p, name, options+p.arguments(targets))
}

func (node) readers() []reader {
	return []reader{readTypeScript, readTAP, readNodeSpec, readJest, readVitest, readMocha}
}

func (typescript) role(file string) role { return roleByName(file, ".ts .tsx .mts .cts", nodeConfigs) }

func (ts typescript) projects(t *tree) []project { return packagesWith(t, ts, typecheckScript) }

func (typescript) narrow(*tree, project, []string) []string { return nil }

func (typescript) command(t *tree, p project, _ []string) string {
	pkg, _ := readPackage(t, p.manifest)
	return runScript(t, p, typecheckScript(pkg), "")
}

func (typescript) readers() []reader { return []reader{readTypeScript} }
