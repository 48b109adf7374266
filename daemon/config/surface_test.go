package config

import (
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

func TestSurfaceOfSettings(t *testing.T) {
	offered := []string{"setting mcp_servers", "provider " + demoName}
	for _, name := range []string{configVariable, serversVariable, openAIModelVariable, codexHomeVariable, embeddingKey, TokenVariable, heldVariable} {
		offered = append(offered, "variable "+name)
	}
	for _, s := range new(Config).settings() {
		offered = append(offered, "setting "+s.key)
		if name, negated := strings.CutPrefix(s.variable, "!"); negated {
			offered = append(offered, "variable "+name+" turns off "+s.key)
		} else if name != "" {
			offered = append(offered, "variable "+name+" sets "+s.key)
		}
	}
	for _, s := range services {
		offered = append(offered, "provider "+s.Name, "variable "+s.KeyVariable+" is the key of "+s.Name)
	}
	for ours, theirs := range customary {
		offered = append(offered, "variable "+theirs+" stands for "+ours)
	}
	// The daemon reads these by itself.
	for _, name := range strings.Fields("JARVIS_LOG XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR") {
		if strings.Contains(Read(t, "..", "log.go")+Read(t, "..", "internal/place/place.go"), `"`+name+`"`) {
			offered = append(offered, "variable "+name)
		}
	}
	Surface(t, "settings", offered)
}
