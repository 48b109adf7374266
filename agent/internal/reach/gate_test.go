package reach

import (
	"net"
	"testing"

	"jarvis/agent/guard"
	. "jarvis/index/testkit"
)

func TestTheAddressIsJudgedOnceTheNameIsResolved(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { Check(t, listener.Close()) })
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	dial := func(g Gate) error {
		conn, err := g.Dial(t.Context(), "tcp4", "localhost:"+port)
		if err == nil {
			err = conn.Close()
		}
		return err
	}
	none, all := func(int) bool { return false }, func(int) bool { return true }
	Fails(t, dial(Gate{Serves: none}), "tool denied", "loopback")
	Check(t, dial(Gate{Serves: all}))
	Check(t, dial(Gate{Serves: none, Policy: guard.Policy{PrivateHosts: []string{"localhost:" + port}}}))
}
