package graph

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"jarvis/index/syntax"
)

var testName = regexp.MustCompile(`^tests?[_.-]|[_.-](tests?|spec|unittest)(-d)?\.\w+$|(Tests?|Spec|IT|TestCase)\.\w+$|^Test[A-Z]`)

// IsTest reports whether a source file's path marks it as holding tests.
func IsTest(file string) bool {
	switch path.Ext(file) {
	case ".go":
		return strings.HasSuffix(file, "_test.go")
	case ".py", ".java", ".kt", ".cs", ".php", ".rb", ".swift", ".h": // their runners go by name; the rest of a test folder is support
		return testName.MatchString(path.Base(file))
	}
	return testName.MatchString(path.Base(file)) || InFolder(file, "test", "tests", "__tests__", "spec") && !IsTestData(file)
}

// SupportsTests reports whether a file is a test, or lies among tests or their data.
func SupportsTests(file string) bool {
	return IsTest(file) || IsTestData(file) || InFolder(file, "test", "tests", "Tests", "__tests__", "spec") || path.Base(file) == "conftest.py"
}

// IsTestData reports whether a file is input for tests, whatever it looks like.
func IsTestData(file string) bool { return InFolder(file, "testdata", "fixtures", "__fixtures__") }

// InFolder reports whether a file lies under a folder with one of the names.
func InFolder(file string, names ...string) bool {
	for name := range strings.SplitSeq(folderOf(file), "/") {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// Rust keeps most tests in the file that they test.
func hasInlineTests(f File) bool {
	return f.Language.Family == "rust" && slices.ContainsFunc(slices.Concat(f.Definitions(syntax.NewName("tests")), f.Definitions(syntax.NewName("test"))),
		func(d Definition) bool { return d.Kind == syntax.Module && d.LastLine > d.Line })
}
