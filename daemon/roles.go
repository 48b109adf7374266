package daemon

import (
	"fmt"
	"os"
	"path/filepath"

	"jarvis/agent/team"
	"jarvis/daemon/config"
)

// roles reads them afresh. Of two with one name, the workspace's beats the user's, then Jarvis's own.
func (d *daemon) roles(c config.Config, userDir string) (roles team.Roles) {
	own := filepath.Join(d.Root, ".jarvis", "roles")
	if _, err := os.Stat(own); err == nil && c.Trusted() {
		roles.Add(os.DirFS(own), own)
	} else if err == nil { // a role chooses a model, which is a setting
		roles.Skipped = append(roles.Skipped, fmt.Errorf("%s is not in effect; read its roles, then run `jarvis trust`", own))
	}
	users := filepath.Join(userDir, "roles")
	roles.Add(os.DirFS(users), users)
	roles.AddBuiltIn()
	return roles
}
