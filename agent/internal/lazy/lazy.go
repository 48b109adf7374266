// Package lazy puts off work that every command of the program would otherwise wait for at its start.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used.
func Pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}
