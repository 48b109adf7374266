package shadow

import (
	"os"
	"path/filepath"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"
)

// A cache is a folder outside the workspace that a toolchain writes to.
type cache struct {
	variable string // that moves it, if one does
	place    string // by default, as the shell would write it
	// A store holds downloads, which a build only reads. The mirror leaves it in its place.
	store bool
}

const cacheHome = "${XDG_CACHE_HOME:-$HOME/.cache}"

var caches = []cache{
	{"GOCACHE", cacheHome + "/go-build", false},
	{"GOLANGCI_LINT_CACHE", cacheHome + "/golangci-lint", false},
	{"STATICCHECK_CACHE", cacheHome + "/staticcheck", false},
	{"npm_config_cache", "$HOME/.npm", false},
	{"YARN_CACHE_FOLDER", cacheHome + "/yarn", false},
	{"PIP_CACHE_DIR", cacheHome + "/pip", false},
	{"UV_CACHE_DIR", cacheHome + "/uv", false},
	{"CCACHE_DIR", cacheHome + "/ccache", false},
	{"GOMODCACHE", "${GOPATH:-$HOME/go}/pkg/mod", true},
	{"", "${GOPATH:-$HOME/go}/pkg/sumdb", true},
	{"CARGO_HOME", "$HOME/.cargo", true},
	{"GRADLE_USER_HOME", "$HOME/.gradle", true},
	{"", "$HOME/.m2", true},
}

// find returns the real path of the user's own, or "".
func (c cache) find(environ []string) string {
	env := expand.ListEnviron(environ...)
	place := env.Get(c.variable).String()
	if place == "" {
		place, _ = shell.Expand(c.place, func(name string) string { return env.Get(name).String() })
	}
	found, err := filepath.EvalSymlinks(place)
	if info, _ := os.Stat(found); err != nil || info == nil || !info.IsDir() || !filepath.IsAbs(found) {
		return ""
	}
	return found
}

// movedTo returns the variable that moves the cache under a folder of the shadow's.
func (c cache) movedTo(dir string) string { return c.variable + "=" + filepath.Join(dir, c.variable) }
