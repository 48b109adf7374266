package syntax

import (
	"path"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/lua"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// A Language is a grammar, its query, and the few rules that a query cannot state.
type Language struct {
	Name string
	// Family is shared by the languages whose files can use each other's names.
	Family string
	// Self is the words for the current object or type.
	Self []string
	// ImplicitSelf says that a plain name may mean a member of the enclosing type.
	ImplicitSelf bool
	// Constructor is the name of a type's, unless that is the type's own.
	Constructor string

	extensions []string
	grammar    func() *sitter.Language
	queries    []string

	comment           string   // starts a line comment
	docstrings        bool     // documentation is a string at the start of the body
	wrappers          []string // generic types and functions that stand for their first argument
	angles            bool     // < and > enclose type arguments
	hoists            bool     // a local is in sight throughout its scope, even above its declaration
	definesAfterDot   bool     // as in self.name = 1
	bareImportsRepeat bool     // one statement matches both a bare import pattern and a fuller one
	usesHeap          bool     // its scanner calls malloc as it goes, so the process cannot outlive a crash in it

	once  sync.Once
	query *query
}

var languages = []*Language{
	{
		Name: "go", Family: "go", extensions: []string{".go"}, grammar: golang.GetLanguage, queries: []string{"go"},
		comment: "//", wrappers: []string{"new", "make", "append"},
	},
	{
		Name: "python", Family: "python", extensions: []string{".py", ".pyi"}, grammar: python.GetLanguage, queries: []string{"python"},
		comment: "#", docstrings: true, Self: []string{"self", "cls"}, Constructor: "__init__", hoists: true, definesAfterDot: true,
		wrappers: []string{"Optional", "Type", "type", "list", "List", "Sequence", "Iterable", "Iterator", "cast"},
	},
	ecmascript("javascript", javascript.GetLanguage, "javascript", ".js", ".jsx", ".mjs", ".cjs"),
	ecmascript("typescript", typescript.GetLanguage, "typescript", ".ts", ".mts", ".cts"),
	ecmascript("tsx", tsx.GetLanguage, "typescript", ".tsx"),
	{
		Name: "rust", Family: "rust", extensions: []string{".rs"}, grammar: rust.GetLanguage, queries: []string{"rust"},
		comment: "//", Self: []string{"self", "Self"}, angles: true, wrappers: []string{"Option", "Result", "Box", "Rc", "Arc", "Vec"},
	},
	{
		Name: "java", Family: "jvm", extensions: []string{".java"}, grammar: java.GetLanguage, queries: []string{"java"},
		comment: "//", Self: []string{"this"}, ImplicitSelf: true, angles: true,
	},
	{
		Name: "c", Family: "c", extensions: []string{".c"}, grammar: c.GetLanguage, queries: []string{"c"},
		comment: "//",
	},
	{
		// A .h file may be either language, and the C++ grammar reads nearly all C.
		Name: "cpp", Family: "c", extensions: []string{".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".ipp"}, grammar: cpp.GetLanguage, queries: []string{"cpp", "c"},
		comment: "//", Self: []string{"this"}, ImplicitSelf: true, angles: true, wrappers: []string{"unique_ptr", "shared_ptr", "make_unique", "make_shared", "optional"},
	},
	{
		Name: "csharp", Family: "csharp", extensions: []string{".cs"}, grammar: csharp.GetLanguage, queries: []string{"csharp"},
		comment: "//", Self: []string{"this"}, ImplicitSelf: true, angles: true, definesAfterDot: true, wrappers: []string{"Task", "ValueTask", "Nullable"},
	},
	{
		Name: "ruby", Family: "ruby", extensions: []string{".rb", ".rake", ".gemspec", ".ru"}, grammar: ruby.GetLanguage, queries: []string{"ruby"},
		comment: "#", Self: []string{"self"}, Constructor: "initialize", ImplicitSelf: true, definesAfterDot: true,
	},
	{
		Name: "php", Family: "php", extensions: []string{".php"}, grammar: php.GetLanguage, queries: []string{"php"},
		comment: "//", Self: []string{"$this", "self", "static"}, Constructor: "__construct", usesHeap: true,
	},
	{
		Name: "kotlin", Family: "jvm", extensions: []string{".kt", ".kts"}, grammar: kotlin.GetLanguage, queries: []string{"kotlin"},
		comment: "//", Self: []string{"this"}, Constructor: "constructor", ImplicitSelf: true, angles: true, definesAfterDot: true,
	},
	{
		Name: "swift", Family: "swift", extensions: []string{".swift"}, grammar: swift.GetLanguage, queries: []string{"swift"},
		comment: "//", Self: []string{"self", "Self"}, Constructor: "init", ImplicitSelf: true, angles: true,
	},
	{
		Name: "lua", Family: "lua", extensions: []string{".lua"}, grammar: lua.GetLanguage, queries: []string{"lua"},
		comment: "--", Self: []string{"self"}, definesAfterDot: true, bareImportsRepeat: true,
	},
	{
		Name: "bash", Family: "bash", extensions: []string{".sh", ".bash"}, grammar: bash.GetLanguage, queries: []string{"bash"},
		comment: "#",
	},
}

func ecmascript(name string, grammar func() *sitter.Language, dialect string, extensions ...string) *Language {
	return &Language{
		Name: name, Family: "ecmascript", extensions: extensions, grammar: grammar, queries: []string{"ecmascript", dialect},
		comment: "//", Self: []string{"this"}, Constructor: "constructor", angles: true, hoists: true, definesAfterDot: true, bareImportsRepeat: true,
		wrappers: []string{"Promise", "Array", "ReadonlyArray", "Readonly", "Partial"},
	}
}

var byExtension = func() map[string]*Language {
	all := map[string]*Language{}
	for _, l := range languages {
		for _, extension := range l.extensions {
			all[extension] = l
		}
	}
	return all
}()

// For returns the language that a file's extension stands for, or nil.
func For(name string) *Language { return byExtension[path.Ext(name)] }

// MaxShebang is how much of a script OfScript needs. Linux reads no more of its first line.
const MaxShebang = 256

var interpreters = map[string]string{
	"sh": ".sh", "bash": ".sh", "dash": ".sh", "ash": ".sh", "ksh": ".sh", "python": ".py", "pypy": ".py", "uv": ".py", "ruby": ".rb", "php": ".php",
	"node": ".js", "nodejs": ".js", "deno": ".ts", "bun": ".ts", "tsx": ".ts", "ts-node": ".ts", "lua": ".lua", "luajit": ".lua", "swift": ".swift",
}

// OfScript returns the language that a #! line at the start of source names, or nil.
func OfScript(source string) *Language {
	line, _, _ := strings.Cut(source[:min(len(source), MaxShebang)], "\n")
	command, isScript := strings.CutPrefix(line, "#!")
	for word := range strings.FieldsSeq(command) {
		if program := path.Base(word); isScript && program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return byExtension[interpreters[strings.TrimRight(program, "0123456789.")]]
		}
	}
	return nil
}

// Compiling a query takes up to a few hundred milliseconds, so each waits for its first file.
func (l *Language) compiled() *query {
	l.once.Do(func() { l.query = compile(l) })
	return l.query
}
