package guard

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// Localhost is the name of every usual spelling of this machine.
const Localhost = "localhost"

// A Host is where a request goes, as the user is asked about it.
type Host struct{ Name, Port string }

// HostAt reads a name, with or without a port.
func HostAt(address string) Host {
	parsed := url.URL{Host: address}
	name := strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
	if ascii, err := idna.Lookup.ToASCII(name); err == nil { // as it is looked up, and so that no letter passes for another
		name = ascii
	}
	if slices.Contains([]string{"127.0.0.1", "::1", "0.0.0.0"}, name) {
		name = Localhost
	}
	return Host{name, parsed.Port()}
}

// HostOf returns the host of a web address.
func HostOf(address *url.URL) Host {
	host := HostAt(address.Host)
	host.Port = cmp.Or(host.Port, map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[address.Scheme])
	return host
}

// String leaves the web's own ports out, so that one approval covers HTTP and HTTPS.
func (h Host) String() string {
	return strings.TrimSuffix(strings.TrimSuffix(net.JoinHostPort(h.Name, h.Port), ":80"), ":443")
}

func (h Host) isAmong(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		p := HostAt(pattern)
		suffix, wild := strings.CutPrefix(p.Name, "*")
		return (p.Name == h.Name || wild && strings.HasSuffix(h.Name, suffix)) && (p.Port == "" || p.Port == h.Port)
	})
}

func checkHostPattern(pattern string) error {
	name := HostAt(pattern).Name
	_, notAddress := netip.ParseAddr(name)
	if name != "*" && notAddress != nil && (name == "" || strings.ContainsAny(strings.TrimPrefix(name, "*."), "*/:@ ")) {
		return fmt.Errorf(`%q is not a host; give a name with no scheme or path, such as "example.com", "*.example.com" or "localhost:3000"`, pattern)
	}
	return nil
}

// AllowsHost reports whether the user lets a host be reached unasked.
func (p Policy) AllowsHost(h Host) bool { return h.isAmong(p.Hosts) }

// CheckName refuses a host that is off the public internet on its face, so that nobody is asked in vain.
func (p Policy) CheckName(h Host) error {
	if h.Name == Localhost {
		return p.CheckAddress(h, netip.IPv6Loopback())
	} else if literal, err := netip.ParseAddr(h.Name); err == nil {
		return p.CheckAddress(h, literal)
	}
	return nil
}

// CheckAddress refuses an address that a host has resolved to, if it is off the public internet and the user has not allowed that host there.
func (p Policy) CheckAddress(h Host, address netip.Addr) error {
	kind := rangeOf(address)
	if kind == "" || h.isAmong(p.PrivateHosts) {
		return nil
	}
	return Refusal{Boundary, fmt.Sprintf("%s is at a %s address, and is not one of your jobs; go on without it, or ask the user to add %q to [tools].private_hosts", h, kind, h)}
}

var (
	// Shared, benchmarking and reserved ranges, and IPv6's old site-local and local NAT64 ones.
	reserved = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "fec0::/10", "64:ff9b:1::/48")
	// These carry an IPv4 address.
	nat64, sixToFour = netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("2002::/16")
)

func prefixes(written ...string) (all []netip.Prefix) {
	for _, prefix := range written {
		all = append(all, netip.MustParsePrefix(prefix))
	}
	return all
}

// rangeOf returns "" for a public address.
func rangeOf(address netip.Addr) string {
	address = address.Unmap().WithZone("")
	switch raw := address.As16(); {
	case nat64.Contains(address):
		return rangeOf(netip.AddrFrom4([4]byte(raw[12:])))
	case sixToFour.Contains(address):
		return rangeOf(netip.AddrFrom4([4]byte(raw[2:6])))
	case address.IsLoopback(), address.IsUnspecified():
		return "loopback"
	case address.IsLinkLocalUnicast():
		return "link-local"
	case address.IsPrivate(), !address.IsGlobalUnicast(), slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) }):
		return "private"
	}
	return ""
}
