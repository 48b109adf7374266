package check

import (
	"regexp"
	"sync"
)

// A lazyPattern is compiled when it is first used. This package has so many that every command would start 1.5 ms later.
type lazyPattern func() *regexp.Regexp

func lazily(pattern string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
