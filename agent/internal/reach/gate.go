// Package reach makes the agent's connections to the web.
//
// Every one passes a Gate, which judges the address that it is really made to,
// so a name cannot resolve one way for the guard and another for the request.
package reach

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"

	"jarvis/agent/guard"
)

// A Gate applies the address rule.
type Gate struct {
	Policy guard.Policy
	Serves func(port int) bool // one of the conversation's own jobs does
}

// IsOwn reports whether a host is a job in the conversation's shadow, which needs nobody's leave.
func (g Gate) IsOwn(host guard.Host) bool {
	port, _ := strconv.Atoi(host.Port)
	return host.Name == guard.Localhost && g.Serves(port)
}

// Dial connects, unless the rule refuses the address.
func (g Gate) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	host := guard.HostAt(address)
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil || g.IsOwn(host) {
			return err
		}
		return g.Policy.CheckAddress(host, to.Addr())
	}}
	return dialer.DialContext(ctx, network, address)
}

// Parse reads a model's address.
func Parse(written string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(written))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, fmt.Errorf("%q is not a web address; give a whole one, that starts with http:// or https://", written)
	}
	return address, nil
}
