// Package front reads Markdown that starts with YAML between two lines of ---.
package front

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

var (
	fenced   = lazy.Pattern(`(?s)\A(\s*)---[ \t]*\n(|.*?\n)---[ \t]*(?:\n|\z)`)
	unquoted = lazy.Pattern(`(?m)^(description|argument-hint):[ \t]+([^"'|>\s].*)$`)
)

// Read decodes the front matter into a struct, and returns what follows it.
func Read(content string, matter any) (body string, err error) {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	parts := fenced().FindStringSubmatch(content)
	if parts == nil {
		return "", errors.New("it does not start with front matter; begin it with a line of ---, its name: and description:, and another ---")
	}
	front := strings.Repeat("\n", 1+strings.Count(parts[1], "\n")) + parts[2] // so that an error has the file's line
	if err := yaml.Unmarshal([]byte(front), matter); err != nil {
		// Many have a colon in the description, or a hint such as [file] [flags], and no quotes, which other agents let pass.
		// One that was copied from a web page may have no-break spaces.
		mended := unquoted().ReplaceAllString(strings.ReplaceAll(front, "\u00a0", " "), "$1: >-\n  $2")
		if yaml.Unmarshal([]byte(mended), matter) != nil {
			return "", fmt.Errorf("its front matter is not valid (%s); mend that YAML", text.Abridge(strings.Join(strings.Fields(err.Error()), " "), 200))
		}
	}
	return strings.TrimSpace(content[len(parts[0]):]), nil
}
