// Package skill reads skills: folders whose SKILL.md holds instructions for one kind of task.
//
// It takes what other agents take, and is no stricter about a name or a length than it has to be.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jarvis/agent/internal/front"
	"jarvis/agent/internal/lazy"
	"jarvis/index"
	"jarvis/index/text"
)

// File is the one that makes a folder a skill.
const File = "SKILL.md"

const (
	maxFileBytes   = 256 << 10
	maxDescription = 1024
)

// A Skill is one that can be loaded.
type Skill struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	OnlyByUser  bool   `yaml:"disable-model-invocation"`
	Dir         string `yaml:"-"` // its real path
	Source      string `yaml:"-"` // whose it is
	Body        string `yaml:"-"`
}

// A Set is the skills in effect, and what is wrong with those that are not.
type Set struct {
	Skills   []Skill
	Problems []error
}

// AddAll adds the skills in a folder, which need not exist. They may be grouped in folders, one deep.
func (s *Set) AddAll(folder, source string) { s.addWithin(folder, source, 2) }

func (s *Set) addWithin(folder, source string, depth int) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		dir := filepath.Join(folder, entry.Name())
		if _, err := os.Lstat(filepath.Join(dir, File)); err == nil {
			s.Add(dir, source)
		} else if strings.EqualFold(entry.Name(), File) || strings.EqualFold(entry.Name(), File+".txt") {
			s.Problems = append(s.Problems, fmt.Errorf("the skill %s is skipped; name it %s, in a folder of its own", dir, File))
		} else if depth > 0 && !strings.HasPrefix(entry.Name(), ".") {
			s.addWithin(dir, source, depth-1)
		}
	}
}

// Add adds one skill, unless an earlier one has its name.
func (s *Set) Add(dir, source string) {
	found, err := read(dir)
	if found.Source = source; err != nil {
		s.Problems = append(s.Problems, fmt.Errorf("the skill %s is skipped: %w", filepath.Join(dir, File), err))
	} else {
		s.Join(Set{Skills: []Skill{found}})
	}
}

// Join adds another set in the same way.
func (s *Set) Join(other Set) {
	for _, skill := range other.Skills {
		if _, taken := Named(s.Skills, skill.Name); !taken {
			s.Skills = append(s.Skills, skill)
		}
	}
	s.Problems = append(s.Problems, other.Problems...)
}

// KeepWithin skips the skills that a link has brought in from outside a real path, since the model could read them.
func (s *Set) KeepWithin(root, remedy string) {
	s.Skills = slices.DeleteFunc(s.Skills, func(skill Skill) bool {
		file, _ := filepath.EvalSymlinks(filepath.Join(skill.Dir, File))
		for _, path := range []string{skill.Dir, file} {
			if within, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(within) {
				s.Problems = append(s.Problems, fmt.Errorf("the skill %s is skipped: it is a link out of %s, to %s; %s", skill.Name, root, path, remedy))
				return true
			}
		}
		return false
	})
}

// Named finds a skill.
func Named(skills []Skill, name string) (Skill, bool) {
	if at := slices.IndexFunc(skills, func(s Skill) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		return skills[at], true
	}
	return Skill{}, false
}

func read(dir string) (Skill, error) {
	path, err := filepath.EvalSymlinks(filepath.Join(dir, File))
	if err != nil {
		return Skill{}, err
	}
	file, err := index.OpenText(filepath.Split(path))
	if err != nil {
		return Skill{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(content) > maxFileBytes {
		return Skill{}, fmt.Errorf("it is over %d KiB; move the details to other files in its folder", maxFileBytes>>10)
	} else if err != nil {
		return Skill{}, err
	}
	s, err := Parse(string(content), filepath.Base(dir))
	s.Dir, _ = filepath.EvalSymlinks(dir)
	return s, err
}

var wellNamed = lazy.Pattern(`^[\pL\pN][\pL\pN_.:-]{0,63}$`)

// Parse reads the text of a SKILL.md. One that gives no usable name has its folder's.
func Parse(content, folder string) (s Skill, err error) {
	if s.Body, err = front.Read(content, &s); err != nil {
		return s, err
	}
	if s.Name = strings.TrimSpace(s.Name); !wellNamed().MatchString(s.Name) {
		s.Name = folder
	}
	s.Description = text.Abridge(strings.Join(strings.Fields(s.Description), " "), maxDescription)
	switch {
	case !wellNamed().MatchString(s.Name):
		return s, errors.New("it has no name of one word; give it one, such as name: release-notes")
	case s.Description == "":
		return s, errors.New("it has no description; add a description: that says when to use it")
	}
	return s, nil
}

const maxFilesListed = 50

// Load returns what a model is told when the skill is called for.
func (s Skill) Load() string {
	var files []string
	_ = fs.WalkDir(os.DirFS(s.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == "." || path == File:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case len(files) == maxFilesListed:
			files = append(files, "and more")
			return fs.SkipAll
		case !entry.IsDir():
			files = append(files, path)
		}
		return nil
	})
	loaded := fmt.Sprintf("The skill %s:\n\n%s\n", s.Name, cmp.Or(s.Body, s.Description))
	if len(files) > 0 {
		loaded += fmt.Sprintf("\nPaths in the skill are relative to %s, which also has: %s\n", s.Dir, strings.Join(files, ", "))
	}
	return loaded
}
