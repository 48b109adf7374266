package search

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// Go's \w, \d and \s are ASCII only. These are Unicode's, which ripgrep uses.
var classes = map[byte]string{
	'w': `\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200C}\x{200D}\x{24B6}-\x{24E9}\x{1F130}-\x{1F149}\x{1F150}-\x{1F169}\x{1F170}-\x{1F189}`,
	'd': `\p{Nd}`,
	's': `\t-\r\x{85}\pZ`,
}

var patternToken = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\.|\[:\^?[a-z]+:\]|.`)

// withUnicodeClasses spells those classes out, in a pattern that is known to parse.
func withUnicodeClasses(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	var out strings.Builder
	inClass, members := false, 0
	for _, token := range patternToken.FindAllString(pattern, -1) {
		switch class := classes[token[len(token)-1]|0x20]; {
		case len(token) == 2 && token[0] == '\\' && class != "":
			if token[1] < 'a' {
				class = complement(class)
			}
			if token = class; !inClass {
				token = "[" + class + "]"
			}
		case !inClass && token == "[":
			inClass, members = true, -1
		case inClass && token == "^" && members == 0:
			members-- // a ] may still come first
		case inClass && token == "]" && members > 0:
			inClass = false
		}
		members++
		out.WriteString(token)
	}
	return out.String()
}

func rangesOf(class string) []rune {
	parsed, _ := syntax.Parse("["+class+"]", syntax.Perl) // one of the constants above
	return parsed.Rune
}

func complement(class string) string {
	var out strings.Builder
	for ranges := rangesOf("^" + class); len(ranges) > 0; ranges = ranges[2:] {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, ranges[0], ranges[1])
	}
	return out.String()
}

var wordClass = sync.OnceValue(func() *syntax.Inst { return &syntax.Inst{Op: syntax.InstRune, Rune: rangesOf(classes['w'])} })

func isWord(r rune) bool {
	if r < 0x80 {
		return syntax.IsWordChar(r)
	}
	return wordClass().MatchRune(r)
}
