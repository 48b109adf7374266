package syntax

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

var languages = []*Language{
	{Name: "go", extensions: []string{".go"}, grammar: golang.GetLanguage, queries: []string{"go"}},
	{Name: "python", extensions: []string{".py", ".pyi"}, grammar: python.GetLanguage, queries: []string{"python"}},
	{Name: "javascript", extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, grammar: javascript.GetLanguage, queries: []string{"ecmascript", "javascript"}},
	{Name: "typescript", extensions: []string{".ts", ".mts", ".cts"}, grammar: typescript.GetLanguage, queries: []string{"ecmascript", "typescript"}},
	{Name: "tsx", extensions: []string{".tsx"}, grammar: tsx.GetLanguage, queries: []string{"ecmascript", "typescript"}},
}

//go:embed queries
var queryFiles embed.FS

// A Language is a grammar and the queries that read its trees.
type Language struct {
	Name       string
	extensions []string
	grammar    func() *sitter.Language
	queries    []string

	once  sync.Once
	query *sitter.Query
}

// For returns the language of a file, or nil if it has none.
func For(name string) *Language {
	extension := path.Ext(name)
	for _, l := range languages {
		if slices.Contains(l.extensions, extension) {
			return l
		}
	}
	return nil
}

// Compiling a query takes milliseconds, so each waits for its first file.
func (l *Language) compiled() *sitter.Query {
	l.once.Do(func() {
		var source []byte
		for _, name := range l.queries {
			part, err := queryFiles.ReadFile("queries/" + name + ".scm")
			if err != nil {
				panic(err)
			}
			source = append(source, part...)
		}
		query, err := sitter.NewQuery(source, l.grammar())
		if err != nil {
			panic(fmt.Errorf("the %s query: %w", l.Name, err))
		}
		l.query = query
	})
	return l.query
}
