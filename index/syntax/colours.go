package syntax

import (
	"slices"
	"strings"
	"time"
)

// A Token is a stretch of source that is worth a colour.
type Token struct {
	Start, End int    // in bytes
	Class      string // keyword, string, number, comment, type or function
}

// Called returns the language that a name or a file extension stands for, as after a code fence, or nil.
func Called(name string) *Language {
	name = strings.ToLower(name)
	if extension := map[string]string{"golang": "go", "c++": "cpp", "c#": "cs", "shell": "sh", "zsh": "sh", "json": "js", "jsonc": "js"}[name]; extension != "" {
		name = extension
	}
	if i := slices.IndexFunc(languages, func(l *Language) bool { return l.Name == name }); i >= 0 {
		return languages[i]
	}
	return byExtension["."+name]
}

// Tokens returns those of a fragment, in order. They go by the names of its nodes, which grammars choose much alike, so no language needs a query.
func (l *Language) Tokens(source []byte) (tokens []Token) {
	const patience = 250 * time.Millisecond // colour is not worth a wait
	walk(job{language: l, source: source, key: l.keyOf("colours", source), patience: patience}, func(n, parent *node) (enter bool) {
		token := Token{int(n.start), min(int(n.end), len(source)), classOf(n, parent)}
		if token.Class == "" || token.Start >= token.End {
			return true
		}
		tokens = append(tokens, token)
		return false
	})
	return tokens
}

func classOf(n, parent *node) string {
	kind, field := n.kind(), n.field()
	has := func(words ...string) bool {
		return slices.ContainsFunc(strings.Split(kind, "_"), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case !n.named && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_#") == "":
		return "keyword"
	case !n.named:
		return ""
	case has("comment"):
		return "comment"
	case kind == "type_identifier", kind == "primitive_type", kind == "predefined_type", kind == "integral_type":
		return "type"
	case has("string", "char", "character", "rune", "regex", "heredoc") && !has("redirect"):
		return "string"
	case has("int", "integer", "float", "floating", "real", "number", "true", "false", "boolean", "nil", "null", "none"):
		return "number"
	case kind == "command_name", has("identifier") && field == "function":
		return "function"
	case has("identifier", "name", "word") && field == "name" && n.leaf:
		if outer := parent.kind(); strings.Contains(outer, "function") || strings.Contains(outer, "method") {
			return "function"
		}
	}
	return ""
}
