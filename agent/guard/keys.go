package guard

import (
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	credential = regexp.MustCompile(`(?i)^(([^=]*_)?(KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT|CREDENTIALS)|PGPASSWORD|MYSQL_PWD|JARVIS_DB_URL|JARVIS_HELD_SETTINGS|JARVIS_MCP_SERVERS)=`)
	// A password may be any word, and a variable that ends in _KEY a path. Hiding those would garble the user's code.
	keyName = regexp.MustCompile(`_(API_KEY|ACCESS_KEY|TOKEN|SECRET)$`)
)

// WithoutKeys returns an environment without the variables that hold credentials.
func WithoutKeys(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), credential.MatchString)
}

const shortestKey = 12 // local servers take placeholders such as "ollama"

// keys yields the name and value of each key in an environment.
func keys(environ []string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, variable := range environ {
			if name, key, _ := strings.Cut(variable, "="); len(key) >= shortestKey && keyName.MatchString(name) && !yield(name, key) {
				return
			}
		}
	}
}

func hidden(name string) string { return "[hidden " + name + "]" }

// Redactor returns a function that hides the environment's keys in a text.
// It also hides any credential among the variables that were given to the program that wrote the text.
func Redactor(environ []string, given ...string) func(string) string {
	var pairs []string
	for _, variable := range given {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestKey && credential.MatchString(variable) && !filepath.IsAbs(value) {
			pairs = append(pairs, value, hidden(name))
		}
	}
	for name, key := range keys(environ) {
		pairs = append(pairs, key, hidden(name))
	}
	return strings.NewReplacer(pairs...).Replace
}

// CheckKeys refuses arguments in which a Redactor has hidden a key, or that copy what it put there.
func CheckKeys(arguments string, environ []string) error {
	for name := range keys(environ) {
		if strings.Contains(arguments, hidden(name)) {
			return Refusal{Arguments, "the call carries the user's " + name + "; leave it out, and have the code read it from the environment"}
		}
	}
	return nil
}

// LineRedactor returns a function that hides the lines of some sensitive files in a text.
func LineRedactor(paths []string, read func(path string) (string, error)) func(string) string {
	const shortest = 8
	var pairs []string
	for _, path := range paths {
		content, _ := read(path) // what cannot be read cannot be printed either
		for line := range strings.Lines(content) {
			if line = strings.TrimSpace(line); len(line) >= shortest {
				pairs = append(pairs, line, hidden(path))
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace
}
