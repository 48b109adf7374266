package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"jarvis/daemon/internal/place"
	"jarvis/index/git"
)

// Clues are what may name the workspace, strongest first. The setting fs_root comes after Editor.
type Clues struct {
	Flag   string
	Editor string // the root in an editor's initialize request
	Dir    string // the current folder
}

// FindWorkspace returns the workspace's real path, and checks that its settings load.
// If only the settings are at fault, it returns the path as well as the error.
func FindWorkspace(source Source, clues Clues) (string, error) {
	user, _ := Load(source, "")
	named := cmp.Or(clues.Flag, clues.Editor, source.env().Get("JARVIS_FS_ROOT"), user.Tools.FSRoot)
	dir := named
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(clues.Dir, dir)
	}
	root, err := filepath.EvalSymlinks(dir)
	if info, _ := os.Stat(root); err != nil || info == nil || !info.IsDir() {
		return "", fmt.Errorf("the workspace %s is not a folder; name one with --workspace", dir)
	}
	home, _ := filepath.EvalSymlinks(source.env().Get("HOME"))
	tooWide := func(dir string) bool { return dir == "/" || dir == home }
	// A home folder that is a repository of dotfiles does not own the projects in it.
	if top, ok := git.WorkTree(root); ok && named == "" && !tooWide(top) {
		root = top
	}
	if tooWide(root) && clues.Flag == "" {
		return "", fmt.Errorf("%s is too wide to be a workspace by accident; run Jarvis in a project's folder, or pass --workspace %s", root, root)
	}
	_, err = Load(source, root)
	return root, err
}

// Trust lets a workspace's own settings take effect, or stops them.
func Trust(source Source, root string, trusted bool) error {
	marker := trustMarker(source, root)
	if trusted {
		return errors.Join(os.MkdirAll(filepath.Dir(marker), 0o700), os.WriteFile(marker, []byte(root+"\n"), 0o600))
	}
	if err := os.Remove(marker); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Trusted reports whether the workspace's own settings and plugins are in effect.
func (c Config) Trusted() bool { return isTrusted(c.source, c.root) }

func isTrusted(source Source, root string) bool {
	_, err := os.Stat(trustMarker(source, root))
	return err == nil
}

func trustMarker(source Source, root string) string {
	return filepath.Join(place.Of(root, source.env()).Data, "trusted")
}
