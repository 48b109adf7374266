package chat

import (
	"testing"

	"jarvis/index/testkit"
)

func TestSurfaceOfTheChat(t *testing.T) {
	var offered []string
	for _, command := range slashCommands() {
		offered = append(offered, command.name)
	}
	testkit.Surface(t, "chat", offered)
}
