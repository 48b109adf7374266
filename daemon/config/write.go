package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
)

// A Choice is what a first settings file says. What is "" is left to the defaults.
type Choice struct {
	Provider string `toml:"-"`
	BaseURL  string `toml:"base_url,omitempty"`
	Model    string `toml:"model,omitempty"`
}

// WriteUserFile makes the user's settings file. If there was one, it returns where that is kept.
func WriteUserFile(source Source, choice Choice) (kept string, err error) {
	provider := map[string]any{"name": choice.Provider}
	if choice.BaseURL+choice.Model != "" {
		provider[choice.Provider] = choice
	}
	content, _ := toml.Marshal(map[string]any{"provider": provider}) // text always encodes
	file := UserFile(source)
	if target, err := filepath.EvalSymlinks(file); err == nil { // dotfiles are often linked in
		file = target
	}
	old, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	} else if err == nil {
		kept = file + ".old"
		err = renameio.WriteFile(kept, old, 0o600)
	}
	if err == nil {
		err = renameio.WriteFile(file, append([]byte("# `jarvis status --all` lists every setting. Keys never go here: `jarvis login` stores them.\n\n"), content...), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the settings: %w; name another file with --config", err)
	}
	return kept, nil
}
