package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"

	"jarvis/index/text"
)

// A manifest that does not parse says nothing to a query. BrokenManifests tells the user.

// BrokenManifests describes the manifests that imports cannot be followed through. Those of tests may be so on purpose.
func (g *Graph) BrokenManifests() (problems []string) {
	asJSON := func(manifest string) error { return g.readJSON(manifest, new(json.RawMessage)) }
	for name, read := range map[string]func(manifest string) error{
		"package.json": asJSON, "tsconfig.json": asJSON, "jsconfig.json": asJSON,
		"Cargo.toml": func(manifest string) error { return g.readTOML(manifest, new(cargoManifest)) },
		"go.mod":     func(manifest string) error { _, err := g.readModulePath(manifest); return err },
	} {
		for _, manifest := range g.source.Named(name) {
			if SupportsTests(manifest) || InFolder(manifest, "node_modules") {
				continue
			}
			if err := read(manifest); err != nil {
				problems = append(problems, fmt.Sprintf("%s does not parse (%s), so imports are not followed through it; mend it, or ignore it in .gitignore", manifest, text.Abridge(err.Error(), 200)))
			}
		}
	}
	return problems
}

// The libraries recurse at each bracket, and a stack that overflows would end the process.
const maxBrackets = 50_000

func (g *Graph) readManifest(manifest string) ([]byte, error) {
	content, err := g.source.Read(manifest)
	raw := []byte(content)
	if bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has over %d brackets", maxBrackets)
	}
	return raw, err
}

// readJSON allows comments and trailing commas, and like tsc a file of nothing else. A field of the wrong type is passed over.
func (g *Graph) readJSON(manifest string, into any) error {
	raw, err := g.readManifest(manifest)
	if err != nil {
		return err
	}
	standard, err := hujson.Standardize(append(raw, '\n')) // which ends a last comment
	if err == nil {
		_ = json.Unmarshal(standard, into)
	} else if _, notBlank := hujson.Parse(append(raw, "\n0"...)); notBlank == nil {
		return nil
	}
	return err
}

func (g *Graph) readTOML(manifest string, into any) error {
	raw, err := g.readManifest(manifest)
	if err == nil {
		err = toml.Unmarshal(raw, into)
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// readModulePath minds no fault that leaves the path readable. A go.mod with no path only marks a folder off.
func (g *Graph) readModulePath(manifest string) (string, error) {
	raw, err := g.readManifest(manifest)
	if path := modfile.ModulePath(raw); path != "" || err != nil {
		return path, err
	}
	file, err := modfile.Parse("go.mod", raw, nil)
	if err != nil || file.Module == nil {
		return "", err
	}
	return file.Module.Mod.Path, nil
}
