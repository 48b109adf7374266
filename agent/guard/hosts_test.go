package guard

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestOnlyPublicAddressesPass(t *testing.T) {
	host := Host{"example.com", "443"}
	for kind, addresses := range map[string]string{
		"loopback":   "127.0.0.1 127.8.9.10 ::1 0.0.0.0 :: ::ffff:127.0.0.1 64:ff9b::7f00:1",
		"link-local": "169.254.1.2 fe80::1 fe80::1%eth0 ::ffff:169.254.1.2 2002:a9fe:102::",
		"private":    "10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 fd00::1 100.64.0.1 198.18.0.1 0.1.2.3 224.0.0.1 255.255.255.255 ff02::1 ::10.0.0.1 64:ff9b::a00:1",
		"":           "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := (Policy{Hosts: []string{"*"}}).CheckAddress(host, netip.MustParseAddr(address)); kind == "" {
				Check(t, err)
			} else {
				Fails(t, err, kind+" address", `add "example.com" to [tools].private_hosts`)
			}
			Check(t, Policy{PrivateHosts: []string{"example.com"}}.CheckAddress(host, netip.MustParseAddr(address)))
		}
	}
}

func TestAllowingThisMachineDoesNotAllowANameThatLeadsToIt(t *testing.T) {
	p := Policy{PrivateHosts: []string{"localhost"}}
	Check(t, p.CheckName(HostAt("[::1]:3000")))
	Check(t, p.CheckName(HostAt("example.com")))
	Fails(t, p.CheckAddress(HostAt("example.com"), netip.MustParseAddr("127.0.0.1")), "loopback")
	Fails(t, p.CheckName(HostAt("10.0.0.1")), "private")
}

func TestHostPatterns(t *testing.T) {
	p := Policy{Hosts: []string{"Example.com", "*.example.org", "127.0.0.1:3000", "bücher.example"}}
	Check(t, p.Check())
	for address, allowed := range map[string]bool{
		"https://EXAMPLE.com./x": true, "http://example.com:8080": true, "https://a.b.example.org": true, "http://localhost:3000": true,
		"https://xn--bcher-kva.example": true,
		"https://a.example.com":         false, "https://notexample.org": false, "https://example.com.test": false, "http://localhost": false,
		"https://example.com@other.test": false, "https://еxample.com": false,
	} {
		parsed, err := url.Parse(address)
		Check(t, err)
		if p.AllowsHost(HostOf(parsed)) != allowed {
			t.Errorf("%s: want %v", address, allowed)
		}
	}
	for _, pattern := range []string{"", "https://example.com", "10.*", "*example.com", "10.0.0.0/8"} {
		Fails(t, Policy{PrivateHosts: []string{pattern}}.Check(), "is not a host")
	}
}
