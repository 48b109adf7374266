package mcppool

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"jarvis/agent/guard"
	"jarvis/daemon/internal/place"
	"jarvis/lsp/wire"
)

// A Spec is a server as one client wants it.
type Spec struct {
	wire.MCPServer
	Prefix, Source string
	Environ        []string      // the client's
	Timeout        time.Duration // of a call, and of starting
	CacheDir       string        // for its list of tools
	Manifest       string        // of its plugin, if it has one; the server ends when that goes
}

// key is the same for clients that can share a server. Their environments always differ a little, so only the variables that it names count.
func (s Spec) key() string {
	expanded, _ := s.expand()
	encoded, _ := json.Marshal([]any{s.Prefix, s.Manifest, expanded}) // texts always encode
	return fmt.Sprintf("%.16x", sha256.Sum256(encoded))
}

// expand fills in the client's variables.
func (s Spec) expand() (server wire.MCPServer, err error) {
	variable := regexp.MustCompile(`\$\{\w+\}`)
	fill := func(written string) string {
		return variable.ReplaceAllStringFunc(written, func(reference string) string {
			value := place.Env(s.Environ).Get(strings.Trim(reference, "${}"))
			if value == "" {
				err = fmt.Errorf("it needs %s, which is not set; export it where you start Jarvis", reference)
			}
			return value
		})
	}
	server = wire.MCPServer{Command: fill(s.Command), URL: fill(s.URL), Env: map[string]string{}, Headers: map[string]string{}}
	for _, arg := range s.Args {
		server.Args = append(server.Args, fill(arg))
	}
	for name, value := range s.Env {
		server.Env[name] = fill(value)
	}
	for name, value := range s.Headers {
		server.Headers[name] = fill(value)
	}
	return server, err
}

// environ gives a server no key but those that its own settings name.
func (s Spec) environ(expanded wire.MCPServer) []string {
	environ := guard.WithoutKeys(s.Environ)
	for _, name := range slices.Sorted(maps.Keys(expanded.Env)) {
		environ = append(environ, name+"="+expanded.Env[name])
	}
	return environ
}

// redact hides the client's keys and the server's own in what the server says.
func (s Spec) redact(said string) string {
	expanded, _ := s.expand()
	given := s.environ(expanded)
	written := fmt.Sprint(s.MCPServer)
	for _, variable := range s.Environ {
		if name, _, _ := strings.Cut(variable, "="); strings.Contains(written, "${"+name+"}") {
			given = append(given, variable)
		}
	}
	for _, value := range expanded.Headers {
		given = append(given, "HEADER_SECRET="+strings.TrimPrefix(value, "Bearer "))
	}
	if address, err := url.Parse(expanded.URL); err == nil && address.Host != "" { // some services put the key in the path
		given = append(given, "QUERY_SECRET="+address.RawQuery, "ADDRESS_SECRET="+strings.TrimPrefix(address.RequestURI(), "/"))
	}
	return guard.Redactor(s.Environ, given...)(said)
}
