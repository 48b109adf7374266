package check

import (
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// cargo tests packages. A project is a Cargo workspace, or a package outside any.
type cargo struct{}

type cargoManifest struct {
	Package   struct{ Name string }
	Workspace *struct{ Exclude []string }

	Dependencies      map[string]any
	DevDependencies   map[string]any `toml:"dev-dependencies"`
	BuildDependencies map[string]any `toml:"build-dependencies"`
}

func readCargo(t *tree, manifest string) (m cargoManifest) {
	_ = toml.Unmarshal([]byte(t.read(manifest)), &m) // cargo will report it
	return m
}

func (m cargoManifest) needs(name string) bool {
	return m.Dependencies[name] != nil || m.DevDependencies[name] != nil || m.BuildDependencies[name] != nil
}

func (cargo) role(file string) role { return roleByName(file, ".rs", "Cargo.toml Cargo.lock") }

func (c cargo) projects(t *tree) []project {
	all := projectsAt(c, t.named("Cargo.toml"))
	workspaces := filter(all, func(p project) bool { return readCargo(t, p.manifest).Workspace != nil })
	return filter(all, func(p project) bool {
		around, found := nearest(workspaces, p.dir)
		return !found || around == p || slices.ContainsFunc(readCargo(t, around.manifest).Workspace.Exclude, func(dir string) bool {
			return under(p.dir, path.Join(around.dir, dir))
		})
	})
}

// narrow returns manifests. It follows their dependencies too, since macros hide uses from the index.
func (c cargo) narrow(t *tree, p project, affected []string) []string {
	if readCargo(t, p.manifest).Workspace == nil {
		return nil
	}
	projects, manifests := c.projects(t), map[string]cargoManifest{}
	members := filter(t.named("Cargo.toml"), func(manifest string) bool {
		owner, _ := nearest(projects, manifest)
		manifests[manifest] = readCargo(t, manifest)
		return owner == p && manifests[manifest].Package.Name != ""
	})
	var changed []string
	for _, file := range affected {
		member, found := nearest(projectsAt(c, members), file)
		if !found {
			return nil
		}
		changed = append(changed, member.manifest)
	}
	return withDependents(sortedSet(changed), members, func(manifest, other string) bool {
		return manifests[manifest].needs(manifests[other].Package.Name)
	})
}

func (cargo) command(t *tree, p project, targets []string) string {
	// Without --no-fail-fast, a test that already fails would hide a new failure.
	command := "cargo test --offline --no-fail-fast"
	if len(targets) == 0 && readCargo(t, p.manifest).Workspace != nil {
		return command + " --workspace"
	}
	for _, manifest := range targets {
		command += " -p " + quote(operand(readCargo(t, manifest).Package.Name))
	}
	return command
}

func (cargo) readers() []reader { return []reader{readRustc, readCargoTest} }
