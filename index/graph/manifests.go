package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"jarvis/index/text"
)

// BrokenManifests describes the manifests that imports cannot be followed through. Those of tests may be so on purpose.
func (g *Graph) BrokenManifests() (problems []string) {
	ecmascript{}.packages(g)
	g.crates()
	for _, manifest := range append(g.source.Named("tsconfig.json"), g.source.Named("jsconfig.json")...) {
		ecmascript{}.settings(g, manifest)
	}
	for _, manifest := range g.source.Named("go.mod") {
		g.goModuleAt(manifest)
	}
	for manifest, err := range g.broken {
		if g.source.Has(manifest) && !SupportsTests(manifest) && !InFolder(manifest, "node_modules") {
			problems = append(problems, fmt.Sprintf("%s does not parse (%s), so imports are not followed through it; mend it, or ignore it in .gitignore", manifest, text.Abridge(err.Error(), 200)))
		}
	}
	return problems
}

// readManifest decodes a manifest. One that does not parse says nothing to a query, and is noted for BrokenManifests.
func readManifest[T any](g *Graph, manifest string, decode func(raw []byte, into *T) error) (value T) {
	// The libraries recurse at each bracket, and a stack that overflows would end the process.
	const maxBrackets = 50_000
	if !fs.ValidPath(manifest) { // one manifest may name another, outside the workspace
		return value
	}
	content, err := g.source.Read(manifest)
	if raw := []byte(content); bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > maxBrackets {
		err = fmt.Errorf("it has over %d brackets", maxBrackets)
	} else if err == nil {
		err = decode(raw, &value)
	}
	if err != nil {
		g.broken[manifest] = err
		return *new(T)
	}
	return value
}

// fromJSON allows comments and trailing commas, and like tsc a file of nothing else. A field of the wrong type is passed over.
func fromJSON[T any](raw []byte, into *T) error {
	standard, err := hujson.Standardize(append(raw, '\n')) // which ends a last comment
	if err == nil {
		_ = json.Unmarshal(standard, into)
	} else if _, notBlank := hujson.Parse(append(raw, "\n0"...)); notBlank == nil {
		return nil
	}
	return err
}

func fromTOML[T any](raw []byte, into *T) error {
	err := toml.Unmarshal(raw, into)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// fromGoMod gives the module's path, and minds no fault that leaves it readable. A go.mod with no path only marks a folder off.
func fromGoMod(raw []byte, path *string) error {
	if *path = modfile.ModulePath(raw); gomodule.CheckImportPath(*path) == nil {
		return nil
	}
	*path = ""
	file, err := modfile.Parse("go.mod", raw, nil)
	if err == nil && file.Module != nil {
		*path = file.Module.Mod.Path
	}
	return err
}
