// Package nvim holds the Neovim plugin's files, so that the binary can install the version that matches it.
package nvim

import "embed"

// Files are laid out as a folder on Neovim's runtime path.
//
//go:embed doc lua
var Files embed.FS
