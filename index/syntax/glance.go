package syntax

import (
	"unsafe"

	"jarvis/index/text"
)

// MayDefine reports whether source could define a name. Looking is far cheaper than parsing.
func (l *Language) MayDefine(source []byte, name string) bool {
	return hasWord(source, name, l.definesAfterDot)
}

// MayMention reports whether source could define, use or import a name.
func (l *Language) MayMention(source []byte, name string) bool {
	// `import x from "m"` imports the name default without writing it.
	return name == "default" && l.Family == "ecmascript" || hasWord(source, name, true)
}

func hasWord(source []byte, word string, afterDot bool) bool {
	for rest := unsafe.String(unsafe.SliceData(source), len(source)); ; {
		at := text.IndexWord(rest, word)
		if at <= 0 || afterDot || rest[at-1] != '.' {
			return at >= 0
		}
		rest = rest[at+len(word):]
	}
}
