// Package place says where Jarvis keeps its own files, all outside the workspace.
package place

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/net/http/httpproxy"
)

// Env is a client's environment, which need not be this process's.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, variable := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Proxy goes by the client's variables, where net/http would take the daemon's.
func (e Env) Proxy() func(*url.URL) (*url.URL, error) {
	get := func(name string) string { return cmp.Or(e.Get(name), e.Get(strings.ToLower(name))) }
	return (&httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}).ProxyFunc()
}

// ConfigDir is the folder of the user's settings and instruction files.
func (e Env) ConfigDir() string { return e.base("XDG_CONFIG_HOME", ".config") }

// PluginDir holds the user's plugins, a folder each.
func (e Env) PluginDir() string {
	return filepath.Join(e.base("XDG_DATA_HOME", ".local/share"), "plugins")
}

// PluginCache holds what is remembered of one plugin, for all workspaces.
func (e Env) PluginCache(name string) string {
	return filepath.Join(e.base("XDG_CACHE_HOME", ".cache"), "plugins", name)
}

func (e Env) base(variable, fallback string) string {
	if dir := e.Get(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "jarvis")
	}
	if home := e.Get("HOME"); home != "" {
		return filepath.Join(home, fallback, "jarvis")
	}
	return filepath.Join(os.TempDir(), fmt.Sprint("jarvis-", os.Getuid()), fallback)
}

// A Place is where one workspace's files are.
type Place struct {
	Data  string // lasts: the store, and trust
	State string // the lock, the log, and scratch files
	Cache string // may be deleted at any time
	env   Env
}

// Of returns the place for the workspace whose real path is root.
func Of(root string, env Env) Place {
	sum := sha256.Sum256([]byte(root))
	key := fmt.Sprintf("%x", sum[:8])
	return Place{
		Data:  filepath.Join(env.base("XDG_DATA_HOME", ".local/share"), "workspaces", key),
		State: filepath.Join(env.base("XDG_STATE_HOME", ".local/state"), "workspaces", key),
		Cache: filepath.Join(env.base("XDG_CACHE_HOME", ".cache"), "workspaces", key),
		env:   env,
	}
}

// Private returns all of Jarvis's own folders, for every workspace. Plugins are not, since commands run their skills' scripts.
func (p Place) Private() []string {
	own := []string{p.env.ConfigDir(), sharedSockets(), filepath.Dir(p.Data)}
	for _, dir := range []string{p.State, p.Cache} {
		own = append(own, filepath.Dir(filepath.Dir(dir)))
	}
	if runtime := p.env.Get("XDG_RUNTIME_DIR"); filepath.IsAbs(runtime) {
		own = append(own, filepath.Join(runtime, "jarvis"))
	}
	return own
}

func sharedSockets() string { return fmt.Sprint("/tmp/jarvis-", os.Getuid()) }

// Lock is held by the daemon for its whole life.
func (p Place) Lock() string { return filepath.Join(p.State, "daemon.lock") }

// StartLock is held by a client while it starts or stops the daemon.
func (p Place) StartLock() string { return filepath.Join(p.State, "start.lock") }

// Address is a link to the daemon's socket. Clients follow it, since an editor
// and a terminal may disagree on XDG_RUNTIME_DIR.
func (p Place) Address() string { return filepath.Join(p.State, "socket") }

// Log is the daemon's log.
func (p Place) Log() string { return filepath.Join(p.State, "daemon.log") }

// CrashLog receives the trace of a daemon that crashes.
func (p Place) CrashLog() string { return filepath.Join(p.State, "crash.log") }

// NewSocket returns where to listen, in a folder that only this user can enter.
func (p Place) NewSocket() (string, error) {
	const maxSocketPath = 103 // on macOS; Linux allows four more
	// Daemons with different state folders share no lock, so they must not share a socket.
	sum := sha256.Sum256([]byte(p.State))
	name := fmt.Sprintf("%x.sock", sum[:8])
	runtime := p.env.Get("XDG_RUNTIME_DIR")
	dir := filepath.Join(runtime, "jarvis")
	// The runtime folder goes when its user logs out, and then cannot be made again.
	if _, err := os.Stat(runtime); err != nil || !filepath.IsAbs(runtime) || len(dir)+1+len(name) > maxSocketPath {
		dir = sharedSockets()
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("%w; set XDG_RUNTIME_DIR to a folder that you can write to", err)
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is open to other users, so the daemon's socket cannot go there; remove it, or set XDG_RUNTIME_DIR", dir)
	}
	return filepath.Join(dir, name), nil
}
