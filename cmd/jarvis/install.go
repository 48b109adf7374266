package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/editor-ext/nvim"
)

func (a *app) installCommand() *cobra.Command {
	return &cobra.Command{
		Use: "install nvim", Short: "Install the Neovim plugin, or bring it up to date",
		ValidArgs: []string{"nvim"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(*cobra.Command, []string) error {
			dir, err := pluginDir()
			if err != nil {
				return err
			}
			if err := installPlugin(dir); err != nil {
				return fmt.Errorf("cannot install the plugin: %w", err)
			}
			return a.result(map[string]string{"path": dir}, func() {
				a.out.Printf("Installed in %s.\nAdd this to your init.lua, then see :help jarvis\n\n  require(\"jarvis\").setup({})\n", render.Clean(dir))
			})
		},
	}
}

// pluginDir is on Neovim's default packpath.
func pluginDir() (string, error) {
	data := os.Getenv("XDG_DATA_HOME")
	if data == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set it, or XDG_DATA_HOME", err)
		}
		data = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(data, cmp.Or(os.Getenv("NVIM_APPNAME"), "nvim"), "site", "pack", "jarvis", "start", "jarvis"), nil
}

// installMarker tells a copy that may be replaced from a user's own clone or link.
const installMarker = ".installed-by-jarvis"

func installPlugin(dir string) error {
	if info, err := os.Lstat(dir); err == nil {
		if _, err := os.Stat(filepath.Join(dir, installMarker)); err != nil || !info.IsDir() {
			return fmt.Errorf("%s was not put there by this command; move it away first", dir)
		}
	}
	manual, err := fs.ReadFile(nvim.Files, "doc/jarvis.txt")
	if err != nil {
		return err
	}
	// The marker comes first, so that a copy that was cut short can be replaced too.
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o750), os.WriteFile(filepath.Join(dir, installMarker), nil, 0o600)); err != nil {
		return err
	}
	if err := os.CopyFS(dir, nvim.Files); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "doc", "tags"), helpTags(string(manual)), 0o600)
}

// helpTags does the work of :helptags, since Neovim need not be on the PATH.
func helpTags(manual string) []byte {
	var lines []string
	for _, tag := range regexp.MustCompile(`\*([^\s*|]+)\*\s`).FindAllStringSubmatch(manual, -1) {
		lines = append(lines, fmt.Sprintf("%s\tjarvis.txt\t/*%[1]s*\n", tag[1]))
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}
