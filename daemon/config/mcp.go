package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"jarvis/lsp/wire"
)

const serversVariable = "JARVIS_MCP_SERVERS"

// An MCPServer is one that the settings name.
type MCPServer struct {
	wire.MCPServer
	Source string
}

// MCPServers returns them by prefix. A stronger source replaces a weaker one's server whole.
func (c Config) MCPServers() map[string]MCPServer { return c.servers }

func (c *Config) addServers(written map[string]any, source string) error {
	servers, err := ParseServers(written)
	for prefix, server := range servers {
		if c.servers == nil {
			c.servers = map[string]MCPServer{}
		}
		c.servers[prefix] = MCPServer{server, source}
	}
	return err
}

// readServersVariable takes a comma for a separator only before a prefix, since arguments have commas too.
func (c *Config) readServersVariable() error {
	value, _ := c.source.variable(serversVariable)
	if value = strings.Trim(value, ", "); value == "" {
		return nil
	}
	starts := regexp.MustCompile(`(?:^|,)\s*([^\s,=]+)\s*=`).FindAllStringSubmatchIndex(value, -1)
	if len(starts) == 0 || starts[0][0] > 0 {
		return fmt.Errorf("%s does not start with a prefix; write it as prefix=command args,other=https://host/mcp", serversVariable)
	}
	written := map[string]any{}
	for _, at := range slices.Backward(starts) {
		written[value[at[2]:at[3]]], value = value[at[1]:], value[:at[0]]
	}
	if err := c.addServers(written, serversVariable); err != nil {
		return fmt.Errorf("%s: %w", serversVariable, err)
	}
	return nil
}

// ParseServers reads a decoded mcp_servers table, of settings or of a plugin.
func ParseServers(written map[string]any) (map[string]wire.MCPServer, error) {
	servers := map[string]wire.MCPServer{}
	for _, prefix := range slices.Sorted(maps.Keys(written)) {
		server, err := parseServer(written[prefix])
		if prefix != Prefix(prefix) {
			err = fmt.Errorf("a prefix has up to %d letters, digits, - and _; call it %s", maxPrefix, Prefix(prefix))
		}
		if err != nil {
			return nil, fmt.Errorf("mcp_servers.%s: %w", prefix, err)
		}
		servers[prefix] = server
	}
	return servers, nil
}

const maxPrefix = 32

// Prefix makes any name fit to be a server's prefix.
func Prefix(name string) string {
	if name = regexp.MustCompile(`[^\w-]+`).ReplaceAllString(name, "_"); name == "" {
		return "server"
	}
	return name[:min(len(name), maxPrefix)]
}

func isWebAddress(s string) bool {
	return strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://")
}

func parseServer(written any) (s wire.MCPServer, err error) {
	const forms = `give "command args", an address, or a table of command, args and env, or of url and headers`
	if line, ok := written.(string); ok && isWebAddress(strings.TrimSpace(line)) {
		s.URL = strings.TrimSpace(line)
	} else if ok {
		s.Command = line
	} else {
		encoded, _ := json.Marshal(written) // it was decoded from as much
		decoder := json.NewDecoder(strings.NewReader(string(encoded)))
		decoder.DisallowUnknownFields()
		table := struct {
			*wire.MCPServer
			Type string // as other agents have it; the rest says as much
		}{MCPServer: &s}
		err := decoder.Decode(&table)
		if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && misfit.Field == "" {
			return s, errors.New(forms)
		} else if ok {
			return s, fmt.Errorf("%s has a %s in the wrong place; args is a list of texts in quotes, env and headers are tables of them, and command and url are one", misfit.Field[strings.LastIndex(misfit.Field, ".")+1:], misfit.Value)
		} else if err != nil {
			return s, fmt.Errorf("%s; %s", strings.TrimPrefix(err.Error(), "json: "), forms)
		}
	}
	switch {
	case (strings.TrimSpace(s.Command) == "") == (s.URL == ""), s.URL != "" && len(s.Args)+len(s.Env) > 0, s.Command != "" && len(s.Headers) > 0:
		return s, errors.New("it needs either a command or a url; " + forms)
	case s.URL != "" && !isWebAddress(s.URL) && !strings.HasPrefix(s.URL, "${"):
		return s, errors.New("its url is no web address; start it with https:// or http://")
	case s.Command != "" && s.Args == nil:
		return split(s)
	}
	return s, nil
}

// split divides a command as a shell would. Variables stay, as ${NAME}, until it is run.
func split(s wire.MCPServer) (wire.MCPServer, error) {
	words, err := shell.Fields(s.Command, func(name string) string {
		if name == "IFS" || !strings.Contains(s.Command, name) && name != "HOME" {
			return ""
		}
		return "${" + name + "}"
	})
	if err != nil || len(words) == 0 {
		return s, fmt.Errorf("its command is not plain words (%v); close its quotes, and put pipes or redirections in `sh -c '…'`", err) //nolint:errorlint // may be nil
	}
	for len(words) > 1 && regexp.MustCompile(`^\w+=`).MatchString(words[0]) {
		if s.Env == nil {
			s.Env = map[string]string{}
		}
		name, value, _ := strings.Cut(words[0], "=")
		s.Env[name], words = value, words[1:]
	}
	if s.Command, s.Args = words[0], words[1:]; s.Command == "" {
		return s, errors.New("its command names no program; begin it with one")
	}
	return s, nil
}
