package syntax

import (
	"slices"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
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
	if l.Name == "lua" {
		luaScanner.Lock()
		defer luaScanner.Unlock()
	}
	l.walk(source, patience, func(cursor *sitter.TreeCursor) {
		for {
			node := cursor.CurrentNode()
			class := classOf(node, cursor.CurrentFieldName())
			if start, end := int(node.StartByte()), min(int(node.EndByte()), len(source)); class != "" && start < end {
				tokens = append(tokens, Token{start, end, class})
			} else if cursor.GoToFirstChild() {
				continue
			}
			for !cursor.GoToNextSibling() {
				if !cursor.GoToParent() {
					return
				}
			}
		}
	})
	return tokens
}

func classOf(node *sitter.Node, field string) string {
	kind := node.Type()
	has := func(words ...string) bool {
		return slices.ContainsFunc(strings.Split(kind, "_"), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case !node.IsNamed() && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_#") == "":
		return "keyword"
	case !node.IsNamed():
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
	case has("identifier", "name", "word") && field == "name" && node.ChildCount() == 0:
		if parent := node.Parent().Type(); strings.Contains(parent, "function") || strings.Contains(parent, "method") {
			return "function"
		}
	}
	return ""
}
