package guard

import (
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	. "jarvis/index/testkit"
)

// A file is closed or open however it is named: from the workspace, absolutely, or by way of the parent folder.
func FuzzSensitivePath(f *testing.F) {
	for _, seed := range []string{".env", "api/.env.example", "tests/id_rsa", "../../.ssh/config", "keys/openai.json", "Server.PEM", "a/.GIT/config"} {
		f.Add(seed)
	}
	policy := plainPolicy
	policy.Keys, policy.Open = []string{policy.Root + "/keys/openai.json"}, []string{".env.test", "~/.npmrc"}
	f.Fuzz(func(t *testing.T, name string) {
		if name = path.Clean(name); path.IsAbs(name) || among(path.Base(name), ". ..") {
			t.Skip("it names no file from the workspace")
		}
		want := policy.IsSensitive(path.Join(policy.Root, name))
		Equal(t, []bool{policy.IsSensitive(name), policy.IsSensitive("../shop/" + name)}, []bool{want, want})
		Fails(t, CheckWrite(".git/"+name), ".git")
	})
}

// A host, as the user is told to write it in a setting, is accepted there and allows that host.
func FuzzHost(f *testing.F) {
	for _, seed := range []string{"https://Example.com./a", "http://localhost:3000", "http://[::1]:9", "https://[2001:db8::1]/", "http://bücher.example:8080", "http://192.0.2.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		address, err := url.Parse(written)
		if err != nil || !among(address.Scheme, "http https") {
			t.Skip("it is no web address")
		}
		host := HostOf(address)
		if _, notAddress := netip.ParseAddr(host.Name); notAddress != nil && !regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`).MatchString(host.Name) {
			t.Skip("it cannot be looked up")
		}
		policy := Policy{Hosts: []string{host.String()}}
		Check(t, policy.Check())
		Equal(t, []bool{policy.AllowsHost(host), policy.AllowsHost(Host{"x" + host.Name, host.Port})}, []bool{true, false})
	})
}

func FuzzMatchWord(f *testing.F) {
	f.Add("test:*", "test:unit")
	f.Add("*a*b", "aab.")
	f.Add("*a*a*a*a*b", strings.Repeat("a", 3000)) // backtracking would take hours
	f.Fuzz(func(t *testing.T, pattern, word string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(word) || len(pattern) > 1000 {
			t.Skip("the reference cannot take it")
		}
		reference := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
		Equal(t, matchWord(pattern, word), reference.MatchString(word))
	})
}

// A key is hidden whatever stands around it.
func FuzzHidingKeys(f *testing.F) {
	const key = "sk-0123456789abcdefghij"
	f.Add("the token is ", ", see https://u:p@example.com")
	f.Add("-----BEGIN PRIVATE KEY-----", key[:9])
	redact := Redactor([]string{"OPENAI_API_KEY=" + key})
	f.Fuzz(func(t *testing.T, before, after string) {
		Lacks(t, redact(before+key+after), key)
		Lacks(t, Scrub(strings.ReplaceAll(before, key, "")+" "+key+" "), key)
	})
}
