package guard

import (
	"regexp"
	"slices"
	"strings"
)

var credential = regexp.MustCompile(`(?i)^([^=]*_(KEY|TOKEN|SECRET|PASSWORD)|JARVIS_DB_URL)=`)

// WithoutKeys returns an environment without the variables that hold credentials.
func WithoutKeys(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), credential.MatchString)
}

// Redactor returns a function that hides the environment's API keys in a text.
func Redactor(environ []string) func(string) string {
	// Local servers take placeholders such as "ollama". Hiding that word would garble the user's code.
	const shortestKey = 12
	var pairs []string
	for _, variable := range environ {
		if name, key, _ := strings.Cut(variable, "="); strings.HasSuffix(name, "_API_KEY") && len(key) >= shortestKey {
			pairs = append(pairs, key, "[hidden "+name+"]")
		}
	}
	return strings.NewReplacer(pairs...).Replace
}
