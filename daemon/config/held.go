package config

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// heldVariable is private to Jarvis, but an older server sends it to a newer daemon, so it must not change.
// It is a JSON object of the files' content by path, with null for one that is absent.
const heldVariable = "JARVIS_HELD_SETTINGS"

// Hold returns a variable, as NAME=value, under which the settings files inside a workspace read as they do now.
// Without it, whoever can land a hunk could choose their own approval mode, limits and base URL.
func Hold(source Source, root string) string {
	held := map[string][]byte{workspaceFile(root): nil}
	if isTrusted(source, root) {
		held[workspaceFile(root)], _ = os.ReadFile(workspaceFile(root)) // Load reports a fault
	}
	user := source.userFile()
	if resolved, _ := filepath.EvalSymlinks(user); strings.HasPrefix(user, root+"/") || strings.HasPrefix(resolved, root+"/") {
		held[user], _ = os.ReadFile(user)
	}
	encoded, _ := json.Marshal(held) // strings and bytes always encode
	return heldVariable + "=" + string(encoded)
}

// read returns a settings file as it was held, or else as it is.
func (s Source) read(path string) ([]byte, error) {
	var held map[string][]byte
	_ = json.Unmarshal([]byte(s.env().Get(heldVariable)), &held) // it is usually unset
	if content, isHeld := held[path]; !isHeld {
		return os.ReadFile(path)
	} else if content != nil {
		return content, nil
	}
	return nil, fs.ErrNotExist
}
