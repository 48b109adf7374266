package plugin

import (
	"context"
	"embed"
	"io/fs"
)

//go:embed marketplace
var marketplace embed.FS

func fromMarketplace(name string) (fs.FS, bool) {
	if _, err := fs.Stat(marketplace, "marketplace/"+name); err != nil || CheckName(name) != nil {
		return nil, false
	}
	files, err := fs.Sub(marketplace, "marketplace/"+name)
	return files, err == nil
}

// Marketplace returns the plugins that come with Jarvis.
func (h Home) Marketplace(ctx context.Context) (plugins []Plugin, err error) {
	entries, _ := marketplace.ReadDir("marketplace") // it is embedded
	for _, entry := range entries {
		p, err := h.preview(ctx, entry.Name())
		if err != nil {
			return nil, err
		}
		plugins = append(plugins, p)
	}
	return plugins, nil
}

// Look reads an installed plugin, or else one that Stage could.
func (h Home) Look(ctx context.Context, source string) (Plugin, error) {
	if h.Has(source) {
		return Read(h.dir(source))
	}
	return h.preview(ctx, source)
}

func (h Home) preview(ctx context.Context, source string) (Plugin, error) {
	staged, err := h.Stage(ctx, source)
	defer staged.Discard()
	staged.Dir = ""
	for i := range staged.Skills {
		staged.Skills[i].Path = ""
	}
	return staged.Plugin, err
}
