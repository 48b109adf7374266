package tool

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestTheManualHasEveryToolAndArgument(t *testing.T) {
	rows := strings.Split(Read(t, "../../docs", "tools.md"), "\n")
	for _, tool := range builtIn() {
		var schema struct{ Properties map[string]any }
		Check(t, json.Unmarshal(tool.Schema(), &schema))
		at := slices.IndexFunc(rows, func(row string) bool {
			return strings.HasPrefix(row, "| `") && strings.Contains(row, "`"+tool.Name+"`")
		})
		if at < 0 {
			t.Fatalf("docs/tools.md has no row for %s", tool.Name)
		}
		for argument := range maps.Keys(schema.Properties) {
			Contains(t, rows[at], "`"+argument+"`")
		}
	}
}

// A call is taken only with all that its tool requires, and a refusal shows the model what would fit.
func FuzzArguments(f *testing.F) {
	f.Add(`{"path":"a","offset":null,"limit":1e2}`)
	f.Add(`{"items":[{"id":"1","title":null,"status":"pending"}]}`)
	f.Add(`"{\"path\":"`)
	f.Fuzz(func(t *testing.T, written string) {
		for _, tool := range builtIn() {
			if _, err := tool.Bind([]byte(written)); err != nil {
				Fails(t, err, tool.Name, string(tool.Schema()))
				Equal(t, len(err.Error()) < len(tool.Schema())+500, true)
				continue
			}
			var schema struct{ Required []string }
			var given map[string]any
			Check(t, json.Unmarshal(tool.Schema(), &schema))
			Check(t, json.Unmarshal([]byte(written), &given))
			for _, name := range schema.Required {
				Equal(t, given[name] != nil, true)
			}
		}
	})
}
