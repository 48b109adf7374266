package shadow

import (
	"regexp"
	"strings"
	"sync"
)

// A path begins after a colour, or what is no part of a path or its expansion. An option such as -I, or a URL's slashes, may stand between.
var beforePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\pL\pN_./~*})-]|\x1b\[[\d;]*[mK])(-[\w-]*|/+)?$`)
})

// replacePath replaces a path wherever it is whole, and not the start or the end of another.
func replacePath(text, old, next string) string {
	const lookBack = 64
	var out strings.Builder
	for rest := text; ; {
		before, after, found := strings.Cut(rest, old)
		if out.WriteString(before); !found {
			return out.String()
		}
		at := len(text) - len(after) - len(old)
		if after != "" && isInName(after[0]) || !beforePath().MatchString(text[max(at-lookBack, 0):at]) {
			out.WriteString(old)
		} else if next != "/" || !strings.HasPrefix(after, "/") {
			out.WriteString(next)
		}
		rest = after
	}
}

func isInName(b byte) bool {
	return b >= 0x80 || strings.IndexByte("_-.", b) >= 0 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
