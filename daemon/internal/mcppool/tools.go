package mcppool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/index/text"
)

const maxTools, maxDescriptionBytes = 5000, 4 << 10

// A listed tool is what a model needs to know of one.
type listed struct {
	Name, Description, Schema string
	ReadOnly                  bool
}

// list reads every page. The order is its own, so that a restart does not spoil the service's cache of the prompt.
func list(ctx context.Context, session *sdk.ClientSession, timeout time.Duration) ([]listed, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tools := []listed{}
	if offers := session.InitializeResult().Capabilities; offers == nil || offers.Tools == nil {
		return tools, nil
	}
	for t, err := range session.Tools(ctx, nil) {
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return nil, fmt.Errorf("that takes over %s, which is [limits].mcp_timeout_ms", timeout)
		case err != nil:
			return nil, err
		case len(tools) == maxTools:
			return nil, fmt.Errorf("there are over %d", maxTools)
		}
		tools = append(tools, listed{
			Name: t.Name, Description: text.Prefix(cmp.Or(t.Description, t.Title), maxDescriptionBytes), Schema: objectSchema(t.InputSchema),
			ReadOnly: t.Annotations != nil && t.Annotations.ReadOnlyHint,
		})
	}
	slices.SortStableFunc(tools, func(a, b listed) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(tools, func(a, b listed) bool { return a.Name == b.Name }), nil
}

// objectSchema gives a schema the top that every service takes, since one that a service refuses would fail the whole request.
// The server checks the arguments against its own.
func objectSchema(given any) string {
	schema, _ := given.(map[string]any)
	plain, properties := map[string]any{}, map[string]any{}
	maps.Copy(plain, schema)
	for _, choice := range []string{"anyOf", "oneOf", "allOf"} {
		branches, _ := plain[choice].([]any)
		for _, branch := range branches {
			maps.Copy(properties, propertiesOf(branch))
		}
		delete(plain, choice)
	}
	maps.Copy(properties, propertiesOf(schema))
	plain["type"], plain["properties"] = "object", properties
	delete(plain, "$schema")
	encoded, _ := json.Marshal(plain) // it was decoded from JSON
	return string(encoded)
}

func propertiesOf(schema any) map[string]any {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	return properties
}

func (s Spec) cacheFile() string { return filepath.Join(s.CacheDir, s.key()+".json") }

// remembered returns the tools of an earlier run, which can be offered while a slow server starts.
func (s Spec) remembered() (tools []listed) {
	if stored, err := os.ReadFile(s.cacheFile()); err != nil || json.Unmarshal(stored, &tools) != nil {
		return nil
	}
	return tools
}

func (s Spec) remember(tools []listed) {
	encoded, _ := json.Marshal(tools) // texts always encode
	if os.MkdirAll(s.CacheDir, 0o700) == nil {
		_ = renameio.WriteFile(s.cacheFile(), encoded, 0o600) // without it, the next start is only slower
	}
}
