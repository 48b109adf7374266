package config

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"jarvis/lsp/rpc"
)

// Server is the settings of `jarvis serve`.
type Server struct {
	Addr              string   `toml:"addr" env:"JARVIS_ADDR"`
	Origins           []string `toml:"origins"` // under which a proxy offers it
	RequestsPerMinute int      `toml:"requests_per_minute"`
	BodyBytes         int      `toml:"body_bytes"`
	ConcurrentTurns   int      `toml:"concurrent_turns"`
	WriteTimeoutMS    int      `toml:"write_timeout_ms"`
}

func defaultServer() Server {
	return Server{Addr: "127.0.0.1:7001", RequestsPerMinute: 1200, BodyBytes: rpc.DefaultFrameBytes, ConcurrentTurns: 32, WriteTimeoutMS: 30_000}
}

// Check is for `jarvis serve` alone, so that a fault here stops no other command.
func (s Server) Check() error {
	_, port, _ := net.SplitHostPort(s.Addr)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%q is no address to listen on; give --addr, JARVIS_ADDR or [server].addr a host and a port, as in 127.0.0.1:7001", s.Addr)
	}
	for _, origin := range s.Origins {
		if !isOrigin(origin) {
			return fmt.Errorf("[server].origins has %q; write it as a browser does, in lower case and with no path or default port: https://jarvis.example.com", origin)
		}
	}
	return nil
}

func isOrigin(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil {
		return false
	}
	defaultPort, isWeb := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	return isWeb && u.Host != "" && u.Port() != defaultPort && !strings.Contains(u.Host, "*") && origin == strings.ToLower(u.Scheme+"://"+u.Host)
}

// TokenVariable gives `jarvis serve` its token.
const TokenVariable = "JARVIS_TOKEN"

// Token returns the user's token, or else makes one, which is stored nowhere.
func (c Config) Token() (token string, generated bool, err error) {
	token, _ = c.source.variable(TokenVariable)
	if token == "" {
		return rand.Text(), true, nil
	} else if !isKey(token) {
		return "", false, fmt.Errorf("%s holds spaces or other characters that a header cannot carry; set it to one word of ASCII, or unset it", TokenVariable)
	}
	return token, false, nil
}
