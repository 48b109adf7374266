package shadow

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"jarvis/index"
)

// This file gives a mirror what the index does not list: ignored files, dependencies, and the folders around it.

// An ignored file above this size is linked to, and so cannot be written.
const maxCopiedFile = 8 << 20

func (m *mirror) borrowEntry(e index.Entry) error {
	delete(m.borrowed, e.Path)
	info, err := os.Lstat(filepath.Join(m.pool.Root, e.Path))
	switch {
	case e.Kind == index.Gone || err != nil:
		return m.files.remove(e.Path)
	case path.Base(e.Path) == ".git" && info.IsDir(), e.Kind == index.File && info.Size() > maxCopiedFile && !m.files.sensitive(e.Path):
		m.borrowed[e.Path] = true
		return m.files.link(e.Path, filepath.Join(m.pool.Root, e.Path))
	case e.Kind == index.Folder:
		return nil // see borrowFolder
	}
	return m.files.restore(e.Path)
}

// borrowFolder copies output that is small, links to dependencies and large output, and leaves a build's own tree out.
func (m *mirror) borrowFolder(name string, folder *ignoredFolder) error {
	defer m.hasChanged(name) // so that only what commands do counts
	defer m.files.note(name)
	if delete(m.borrowed, name); folder.use == buildTree {
		return nil
	}
	err := errors.Join(m.files.remove(name), m.files.makeFolder(name))
	if folder.use == packages || folder.large {
		m.borrowed[name] = true
		return errors.Join(err, m.linkEntries(name))
	}
	pristine := m.files.pristine
	m.files.pristine = true // newer times would make it look built from the draft
	for _, file := range slices.Concat(folder.folders, folder.files) {
		err = errors.Join(err, m.files.restore(file))
		m.files.note(file)
	}
	m.files.pristine = pristine
	return err
}

// Tools write to these, in node_modules.
var packageCaches = []string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}

// linkEntries fills a folder with links to the real one's entries. A link there is made anew, so that one to a sibling package leads to the mirror's.
func (m *mirror) linkEntries(dir string) (err error) {
	entries, _ := os.ReadDir(filepath.Join(m.pool.Root, dir))
	for _, entry := range entries {
		switch name := dir + "/" + entry.Name(); {
		case slices.Contains(packageCaches, entry.Name()):
		case entry.Type() == fs.ModeSymlink:
			err = errors.Join(err, m.files.restore(name))
		case entry.IsDir() && isPackageGroup(name):
			err = errors.Join(err, m.linkEntries(name))
		default:
			err = errors.Join(err, m.files.link(name, filepath.Join(m.pool.Root, name)))
		}
	}
	return err
}

// surround links to what lies beside and above the workspace, so that ../sibling and a parent's settings are found.
func (m *mirror) surround() (err error) {
	const maxNeighbours = 500
	for dir, copied := m.pool.Root, m.path; dir != m.anchor; dir, copied = filepath.Dir(dir), filepath.Dir(copied) {
		entries, _ := os.ReadDir(filepath.Dir(dir))
		for _, entry := range entries {
			link := filepath.Join(filepath.Dir(copied), entry.Name())
			if len(entries) <= maxNeighbours && !exists(link) {
				err = errors.Join(err, os.Symlink(filepath.Join(filepath.Dir(dir), entry.Name()), link))
			}
		}
	}
	return err
}

//go:embed sitecustomize.py
var pythonHook []byte

func (m *mirror) hookDir() string { return filepath.Join(m.dir, "python") }

func (m *mirror) writeHook() error {
	return errors.Join(os.MkdirAll(m.hookDir(), 0o755), os.WriteFile(filepath.Join(m.hookDir(), "sitecustomize.py"), pythonHook, 0o644))
}

var setsPythonPath = regexp.MustCompile(`(^|[\s;&(])PYTHONPATH=`)

// keepHook keeps a command from dropping the hook by setting PYTHONPATH.
func (m *mirror) keepHook(command string) string {
	if quoted, _ := syntax.Quote(m.hookDir(), syntax.LangBash); quoted != m.hookDir() {
		return command // no spelling of the path is right both in quotes and out of them
	}
	return setsPythonPath.ReplaceAllString(command, "${0}"+m.hookDir()+":")
}

// languageVariables lead Python's editable installs to the copy, and Java to a temporary folder that it may write to.
func (m *mirror) languageVariables(environ []string) []string {
	env := expand.ListEnviron(environ...)
	return []string{
		"JARVIS_MIRROR_OF=" + m.pool.Root, "JARVIS_MIRROR=" + m.path,
		strings.TrimSuffix("PYTHONPATH="+m.hookDir()+":"+env.Get("PYTHONPATH").String(), ":"),
		"JAVA_TOOL_OPTIONS=" + strings.TrimSpace(env.Get("JAVA_TOOL_OPTIONS").String()+" -XX:-UsePerfData -Djava.io.tmpdir="+strconv.Quote(m.temp())),
	}
}
