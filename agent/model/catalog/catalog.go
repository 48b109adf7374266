// Package catalog says what is known of models, without asking any service.
package catalog

import (
	"regexp"
	"slices"
	"strings"

	"jarvis/agent/model"
)

// An Entry is what is known of one model.
type Entry struct {
	Provider string // whose price it is
	Model    string
	Window   int
	Output   int // the most that a reply can take
	Blind    bool
	Efforts  string // those that it takes, with spaces between; "" if that is not known
	Price    model.Price
}

// Find returns a provider's entry for a model, or else that of another provider without its price.
// The name may end in a date. Of a model with no entry, its family may still give the efforts.
func Find(provider, name string) (found Entry, ok bool) {
	for _, entry := range entries {
		if rest, begins := strings.CutPrefix(name, entry.Model); !begins || rest != "" && !isDate(rest) {
			continue
		}
		if entry.Provider == provider {
			found, ok = entry, true
			break
		}
		found, ok = entry, true
		found.Price = model.Price{}
	}
	for _, family := range families {
		if found.Efforts == "" && regexp.MustCompile(family.pattern).MatchString(name) {
			found.Efforts = family.efforts
		}
	}
	return found, ok
}

// Names returns a provider's models.
func Names(provider string) (names []string) {
	for _, e := range entries {
		if e.Provider == provider {
			names = append(names, e.Model)
		}
	}
	return names
}

func isDate(suffix string) bool {
	return strings.HasPrefix(suffix, "-20") && strings.Trim(suffix, "-0123456789") == ""
}

// Nearest returns the effort that the model takes in place of another: the next one up, or else its highest.
func (e Entry) Nearest(effort string) string {
	taken := strings.Fields(e.Efforts)
	if e.Efforts == fixed {
		return ""
	} else if effort == "" || len(taken) == 0 {
		return effort
	}
	for _, higher := range model.Efforts[slices.Index(model.Efforts, effort):] {
		if slices.Contains(taken, higher) {
			return higher
		}
	}
	return taken[len(taken)-1]
}
