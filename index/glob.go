package index

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob compiles a filter on paths, which are tried from the root and from dir. A glob with no
// slash is matched against the file's name, a leading ! excludes, and the empty glob selects everything.
func Glob(glob, dir string) (func(path string) bool, error) {
	pattern, excludes := strings.CutPrefix(glob, "!")
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("the glob %q is malformed; close each [ and {, or put a backslash before it", glob)
	}
	anywhere := !strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return func(name string) bool {
		if anywhere {
			name = path.Base(name)
		}
		return glob == "" || excludes != (doublestar.MatchUnvalidated(pattern, name) ||
			dir != "" && doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(name, dir+"/")))
	}, nil
}
