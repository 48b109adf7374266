package doctor

import (
	"fmt"
	"strings"

	"jarvis/lsp/wire"
)

func scores(h wire.Health) Finding {
	if h.Score == nil {
		return Finding{"health", Skipped, h.Summary}
	}
	lines := []string{h.Summary}
	for _, c := range h.Capabilities {
		if c.Score == nil {
			lines = append(lines, c.Title+": nothing to go by yet")
			continue
		}
		lines = append(lines, fmt.Sprintf("%s: %d (%d of %d; likely %d to %d)", c.Title, *c.Score, c.Good, c.Sample, c.Low, c.High))
		for _, failure := range c.Evidence {
			lines = append(lines, fmt.Sprintf("  %s, in %s: %s", failure.Time.Local().Format("Jan 2 15:04"), failure.Conversation, failure.Summary))
		}
	}
	status := OK
	if len(h.Actions) > 0 {
		status = Warning
	}
	return Finding{"health", status, strings.Join(append(lines, h.Actions...), "\n")}
}
