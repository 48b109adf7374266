package front_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"jarvis/agent/internal/front"
	. "jarvis/index/testkit"
)

type matter struct{ Name, Description string }

func TestAnErrorHasTheFilesLine(t *testing.T) {
	_, err := front.Read("\n\n---\nname: a\nname: b\n---\n", &matter{})
	Fails(t, err, "line 5: mapping key")
}

func FuzzRead(f *testing.F) {
	f.Add("---\nname: a\ndescription: Use: when asked\n---\nBody\n---\nmore", "notes")
	f.Add(" \n--- \n---", "a: b\n---\nc")
	f.Fuzz(func(t *testing.T, content, description string) {
		content = strings.ReplaceAll(content, "\r", "")
		var clean, saved matter
		body, err := front.Read(content, &clean)
		savedBody, savedErr := front.Read("\r\n"+strings.ReplaceAll(content, "\n", "\r\n"), &saved)
		if Equal(t, savedErr == nil, err == nil); err == nil {
			Equal(t, []any{saved, savedBody}, []any{clean, body})
			Equal(t, strings.HasSuffix(strings.TrimSpace(content), body), true)
		}

		// It agrees with the library on what that writes, whatever the body.
		written, err := yaml.Marshal(matter{"name", description})
		var want, got matter
		if err == nil && yaml.Unmarshal(written, &want) == nil {
			body, err = front.Read("---\n"+string(written)+"---\n"+content, &got)
			Check(t, err)
			Equal(t, []any{got, body}, []any{want, strings.TrimSpace(content)})
		}
	})
}
