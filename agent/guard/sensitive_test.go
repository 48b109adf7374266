package guard

import (
	"slices"
	"testing"

	. "jarvis/index/testkit"
)

func TestIsSensitive(t *testing.T) {
	for _, c := range readCases(t, "files.txt") {
		if c.policy.IsSensitive(c.text) != (c.want == "closed") {
			t.Errorf("%s should be %s", c.text, c.want)
		}
	}
}

func TestCredentials(t *testing.T) {
	policy := plainPolicy
	policy.Open = []string{"~/.npmrc", "~/.aws/**", ".netrc"}
	hidden := policy.Credentials()
	for name, want := range map[string]bool{
		".ssh": true, ".netrc": true, ".npmrc": false, ".aws": false, ".gitconfig": false, ".m2/settings.xml": false,
	} {
		Equal(t, slices.Contains(hidden, "/home/u/"+name), want)
	}
}

func BenchmarkIsSensitive(b *testing.B) {
	for b.Loop() {
		plainPolicy.IsSensitive("services/cart/internal/total_test.go")
	}
}
