package shadow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"

	"jarvis/agent/shadow/internal/confine"
	"jarvis/index"
	"jarvis/index/lineage"
)

// An overlay is mounted on the workspace's own path, for as long as something runs in it.
// Its upper layer lasts while one conversation uses it, and is written only through the mount.
type overlay struct {
	*Shadow
	holder    *confine.Holder
	private   bool     // the holder has a network of its own
	env       []string // moves the caches that the user does not have
	stamps    map[string]stamp
	unmounted sync.WaitGroup
}

var isolation = []string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--unshare-ipc"}

// Past this, as after a checkout, starting afresh is quicker than comparing.
const maxFollowed = 500

func (o *overlay) open(_ context.Context, u update) (*tree, error) {
	live := o.pool.hostsJobs(o.Shadow)
	if !live && o.private != (u.network == confine.Private) {
		o.rest()
	}
	fresh := o.stamps == nil || !live && (u.expired || u.afresh || len(u.changes) > maxFollowed)
	if fresh {
		o.rest()
		o.stamps, u.changes = map[string]stamp{}, nil
		if err := errors.Join(removeAll(o.writes()), emptyFolder(o.temp())); err != nil {
			return nil, err
		}
	}
	if !live {
		if err := o.sweep(u, fresh); err != nil {
			return nil, err
		}
	}
	if o.holder == nil {
		if err := o.mount(u); err != nil {
			return nil, err
		}
	}
	t := &tree{root: o.holder.Tree, workspace: o.pool.Root, inward: o.outward, sensitive: u.Policy.IsSensitive, stamps: o.stamps}
	var err error
	for _, e := range u.changes {
		// A mount does not see changes under it. A new one does, but for what the upper layer hides.
		if !u.covered(e.Path) && (!e.Ignored || e.Kind != index.Folder && t.knows(e.Path)) {
			err = errors.Join(err, t.copy(e.Path, live))
		}
	}
	secrets := o.Secrets()
	for _, folder := range o.ignored {
		secrets = append(secrets, slices.DeleteFunc(slices.Clone(folder.files), func(name string) bool { return !t.sensitive(name) })...)
	}
	for _, name := range secrets {
		if !t.knows(name) {
			err = errors.Join(err, t.remove(name))
		}
	}
	return t, err
}

// sweep lets the disk show through litter again, also where the user has built something newer.
func (o *overlay) sweep(u update, fresh bool) error {
	if fresh {
		clear(o.signatures)
		clear(o.litter)
		return nil
	}
	for name, folder := range o.ignored {
		if folder.changed && folder.use != buildTree {
			u.sweepings = append(u.sweepings, name)
		}
	}
	if len(u.sweepings) == 0 {
		return nil
	}
	o.rest()
	upper, err := os.OpenRoot(o.writes())
	if err != nil {
		return err
	}
	for _, name := range u.sweepings {
		if _, missing := upper.Lstat(name); missing == nil {
			err = errors.Join(err, removeIn(upper, name))
		}
		maps.DeleteFunc(o.stamps, func(known string, _ stamp) bool { return lineage.Within(known, name) })
		delete(o.signatures, name)
	}
	return errors.Join(err, upper.Close())
}

func (o *overlay) writes() string { return filepath.Join(o.dir, "workspace", "upper") }

func (o *overlay) mount(u update) error {
	options, err := o.options(u)
	if err != nil {
		return err
	}
	if o.private = u.network == confine.Private; o.private {
		options = append(options, "--unshare-net")
	}
	if o.holder, err = confine.Hold(o.choice.bubblewrap, options, o.pool.Root); err != nil {
		o.unmounted.Wait() // some kernels refuse a layer until its last mount has been flushed
		o.holder, err = confine.Hold(o.choice.bubblewrap, options, o.pool.Root)
	}
	// The kernel closes its work folders, which would keep the user from deleting the cache.
	for i, option := range options {
		if option == "--overlay" {
			_ = os.Chmod(filepath.Join(options[i+2], "work"), 0o700)
		}
	}
	return err
}

// ownCaches is where commands find the caches that the user does not have.
const ownCaches = "/tmp/.caches"

// options lays the file system out. Later mounts cover earlier ones.
func (o *overlay) options(u update) ([]string, error) {
	root, env := o.pool.Root, expand.ListEnviron(u.Environ...)
	own, err := o.pool.makeDir("caches")
	if err != nil {
		return nil, err
	}
	options := slices.Concat(isolation, []string{"--bind", o.temp(), "/tmp", "--bind", own, ownCaches})
	for _, needed := range append(filepath.SplitList(env.Get("PATH").String()), root, u.Policy.Home) {
		if rest, ok := strings.CutPrefix(needed, "/tmp/"); ok && rest != "" {
			top := "/tmp/" + strings.Split(rest, "/")[0]
			options = append(options, "--ro-bind-try", top, top)
		}
	}
	o.env = nil
	for i, c := range caches {
		found := c.find(u.Environ)
		if found == "" || lineage.Within(found, root) || lineage.Within(root, found) || lineage.Within(o.dir, found) {
			if found == "" && c.variable != "" {
				o.env = append(o.env, c.movedTo(ownCaches))
			}
			continue
		}
		layer, err := layerOver(found, filepath.Join(o.dir, "caches", fmt.Sprint(i, "-", filepath.Base(found))))
		if err != nil {
			return nil, err
		}
		options = append(options, layer...)
	}
	layer, err := layerOver(root, filepath.Dir(o.writes()))
	options = slices.Concat(options, layer, []string{"--ro-bind-try", root + "/.git", root + "/.git"})
	for _, path := range o.pool.hidden(u.Policy) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			options = append(options, "--tmpfs", path, "--remount-ro", path)
		} else if err == nil {
			options = append(options, "--ro-bind", os.DevNull, path)
		}
	}
	return options, err
}

// layerOver returns the options that send a folder's writes to another.
func layerOver(dir, writes string) ([]string, error) {
	upper, work := filepath.Join(writes, "upper"), filepath.Join(writes, "work")
	return []string{"--overlay-src", dir, "--overlay", upper, work, dir}, errors.Join(os.MkdirAll(upper, 0o755), os.MkdirAll(work, 0o700))
}

// touched walks the upper layer. What that hides is found through the mount, so its format does not matter here.
func (o *overlay) touched(_ context.Context, snapshot *index.Snapshot) ([]index.Entry, error) {
	var found []index.Entry
	ignores, merged := snapshot.Ignorer(), o.holder.Tree
	for name := range o.held { // a file that only the upper layer had leaves no trace
		found = append(found, index.Entry{Path: name})
	}
	var lost func(name string)
	lost = func(name string) {
		if _, err := merged.Lstat(name); err != nil {
			if found = append(found, index.Entry{Path: name}); !ignores(name, true) {
				forEachIn(o.pool.Root, name, lost)
			}
		}
	}
	err := fs.WalkDir(os.DirFS(o.writes()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a folder that a command has closed
		}
		e := index.Entry{Path: name, Kind: kindOf(entry.Type()), Ignored: name != "." && ignores(name, entry.IsDir())}
		if found = append(found, e); e.Ignored && entry.IsDir() {
			return fs.SkipDir
		}
		var present map[string]bool // one listing costs far less than a look at each name
		if entry.IsDir() {
			present = listing(merged, name)
		}
		forEachIn(o.pool.Root, name, func(below string) {
			if !present[filepath.Base(below)] {
				lost(below)
			}
		})
		return nil
	})
	return found, err
}

func listing(root *os.Root, dir string) map[string]bool {
	present := map[string]bool{}
	if folder, err := root.Open(dir); err == nil {
		names, _ := folder.Readdirnames(0)
		for _, name := range names {
			present[name] = true
		}
		_ = folder.Close()
	}
	return present
}

// forEachIn visits the entries of a path of the workspace, if that is a folder.
func forEachIn(root, dir string, visit func(name string)) {
	if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, entry := range entries {
			visit(filepath.Join(dir, entry.Name()))
		}
	}
}

func (o *overlay) prepare(launch *confine.Launch) {
	launch.Holder, launch.Rules.Writable = o.holder, []string{o.pool.Root, "/tmp", "/dev/shm"}
	launch.Env = slices.Concat(launch.Env, o.env, []string{"TMPDIR=/tmp", "GIT_DISCOVERY_ACROSS_FILESYSTEM=1"})
}

func (*overlay) outward(text string) string { return text }

func (o *overlay) rest() {
	if o.holder != nil {
		o.unmounted.Go(o.holder.Close)
		o.holder = nil
	}
}

func (o *overlay) close() {
	o.rest()
	o.unmounted.Wait()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func emptyFolder(dir string) error { return errors.Join(removeAll(dir), os.MkdirAll(dir, 0o700)) }
