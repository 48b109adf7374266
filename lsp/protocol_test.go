package lsp

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestTheProtocolDocListsEveryMethodAndCommand(t *testing.T) {
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`jarvis[./][^|]*)").FindAllStringSubmatch(testkit.Read(t, "..", "docs/protocol.md"), -1) {
		documented = append(documented, strings.FieldsFunc(row[1], func(r rune) bool { return strings.ContainsRune("`, ", r) })...)
	}
	served := slices.AppendSeq(slices.Collect(maps.Keys(commands)), maps.Keys(handlers))
	served = append(served, string(wire.OverviewChanged), string(wire.TurnBegan), string(wire.FilesLanded))
	served = slices.DeleteFunc(served, func(name string) bool { return !strings.HasPrefix(name, "jarvis") })
	slices.Sort(documented)
	slices.Sort(served)
	testkit.Equal(t, documented, served)
}
