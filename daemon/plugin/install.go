package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"jarvis/daemon/internal/place"
)

const maxBytes, maxFiles = 256 << 20, 20_000

const workspaceDir = ".jarvis/plugins"

// A Home is where one user's plugins are, by their environment.
type Home []string

// InEffect returns a workspace's own plugins if it is trusted, and then the installed ones. It says why it skips any.
// With no root, there is no workspace.
func (h Home) InEffect(root string, trusted bool) (plugins []Plugin, problems []string) {
	if own := filepath.Join(root, workspaceDir); root != "" {
		if plugins, problems = readAll(own); len(plugins)+len(problems) > 0 && !trusted {
			plugins, problems = nil, []string{own + " is not in effect; read its plugins, then run `jarvis trust`"}
		}
	}
	for i := range plugins {
		plugins[i].InWorkspace = true
	}
	installed, broken := readAll(place.Env(h).PluginDir())
	return append(plugins, installed...), append(problems, broken...)
}

// Has reports whether a plugin is installed, even if it is broken.
func (h Home) Has(name string) bool {
	_, err := os.Lstat(h.dir(name))
	return err == nil && CheckName(name) == nil
}

func (h Home) dir(name string) string { return filepath.Join(place.Env(h).PluginDir(), name) }

// A Staged plugin has been copied, so what the user is shown is what they get. It is not in effect.
type Staged struct {
	Plugin
	home    Home
	scratch string
}

// Stage fetches a plugin: one of the marketplace's by name, a folder, or a git address with an optional #BRANCH or #TAG.
// The caller must Discard it, even after installing it.
func (h Home) Stage(ctx context.Context, source string) (s Staged, err error) {
	s.home = h
	if err := os.MkdirAll(place.Env(h).PluginDir(), 0o700); err != nil {
		return s, fmt.Errorf("%w; set XDG_DATA_HOME to a folder that you can write to", err)
	}
	if s.scratch, err = os.MkdirTemp(place.Env(h).PluginDir(), ".staged"); err != nil {
		return s, err
	}
	files, err := h.open(ctx, source, filepath.Join(s.scratch, "clone"))
	if err != nil {
		return s, err
	}
	dir := filepath.Join(s.scratch, "plugin")
	if err = copyPlugin(dir, files); err == nil {
		s.Plugin, err = Read(dir)
	}
	if err == nil && len(s.Problems) > 0 {
		err = errors.New(strings.Replace(s.Problems[0], " is skipped", "", 1))
	}
	if err != nil {
		return s, fmt.Errorf("%s cannot be installed: %s", source, strings.ReplaceAll(err.Error(), dir+"/", ""))
	}
	return s, nil
}

func (h Home) open(ctx context.Context, source, clone string) (fs.FS, error) {
	if listed, ok := fromMarketplace(source); ok {
		return listed, nil
	}
	folder := strings.TrimSuffix(source, Manifest)
	if _, err := os.Stat(filepath.Join(folder, Manifest)); err == nil {
		return os.DirFS(filepath.Clean(folder)), nil
	}
	address, ref, _ := strings.Cut(source, "#")
	if !regexp.MustCompile(`^(https?|ssh|git|file)://|^\w[\w.-]*@[\w.-]+:|\.git/?$`).MatchString(address) {
		return nil, fmt.Errorf("%s is not a folder with a %s, a git address, or in the marketplace; `jarvis plugin marketplace` lists that", source, Manifest)
	}
	arguments := []string{"clone", "--quiet", "--depth=1"}
	if ref != "" {
		arguments = append(arguments, "--branch="+ref)
	}
	git := exec.CommandContext(ctx, "git", append(arguments, "--", address, clone)...)
	git.Env = h
	if said, err := git.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git cannot clone it (%s); check the address and the #REF, or clone it yourself and name the folder", cmp.Or(strings.TrimSpace(string(said)), err.Error()))
	}
	return os.DirFS(clone), nil
}

// copyPlugin leaves .git out, and keeps a link only if it stays inside.
func copyPlugin(dir string, files fs.FS) error {
	var size, count int64
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		to := filepath.Join(dir, name)
		switch size, count = size+info.Size(), count+1; {
		case size > maxBytes || count > maxFiles:
			return fmt.Errorf("it is over %d MiB or %d files; keep the plugin in a folder of its own", maxBytes>>20, maxFiles)
		case entry.IsDir() && (entry.Name() == ".git" || strings.HasPrefix(entry.Name(), ".staged")):
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(to, 0o755)
		case entry.Type() == fs.ModeSymlink:
			return copyLink(files, name, to)
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return os.WriteFile(to, content, 0o644|info.Mode()&0o111)
	})
}

func copyLink(files fs.FS, name, to string) error {
	target, err := fs.ReadLink(files, name)
	if err != nil {
		return err
	} else if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		return fmt.Errorf("%s is a link that leads out of it; put a copy there", name)
	}
	return os.Symlink(filepath.Clean(target), to) // cleaned, it cannot climb out through another link
}

// Install puts the plugin in effect, in place of one with its name.
func (s Staged) Install() (Plugin, error) {
	dir, earlier := s.home.dir(s.Name), filepath.Join(s.scratch, "earlier")
	if err := os.Rename(dir, earlier); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Plugin{}, err
	}
	if err := os.Rename(s.Dir, dir); err != nil {
		_ = os.Rename(earlier, dir) // if there was one
		return Plugin{}, err
	}
	_ = os.RemoveAll(place.Env(s.home).PluginCache(s.Name)) // stale, it would last only until the server starts
	return Read(dir)
}

// Discard deletes what is left of staging.
func (s Staged) Discard() {
	_ = os.RemoveAll(s.scratch)
	s.home.tidy()
}

// Remove deletes a plugin. Every daemon notices, and ends its servers.
func (h Home) Remove(name string) error {
	if !h.Has(name) {
		return fmt.Errorf("no plugin called %s is installed; `jarvis plugin list` says which are, and a workspace's own goes with its folder in %s", name, workspaceDir)
	}
	defer h.tidy()
	return errors.Join(os.RemoveAll(h.dir(name)), os.RemoveAll(place.Env(h).PluginCache(name)))
}

// tidy removes the folders that are for plugins alone, if they are empty.
func (h Home) tidy() {
	_, _ = os.Remove(h.dir("")), os.Remove(place.Env(h).PluginCache(""))
}
