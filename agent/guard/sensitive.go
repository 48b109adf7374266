package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"jarvis/index/lineage"
)

// homeCredentials are the files and folders under the home folder that hold credentials, or often do.
var homeCredentials = append(strings.Fields(`
	.ssh .gnupg .password-store .pki .netrc .git-credentials .config/git/credentials .vault-token .pgpass .my.cnf
	.aws .azure .oci .kube .s3cfg .boto .config/gcloud .config/doctl .config/rclone .config/sops .config/op .fly
	.terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json
	.docker/config.json .config/containers/auth.json .config/gh .config/glab-cli .config/hub
	.npmrc .yarnrc.yml .pypirc .config/pypoetry/auth.toml .cargo/credentials .cargo/credentials.toml .gem/credentials
	.composer/auth.json .config/composer/auth.json .m2/settings-security.xml .cache/huggingface/token
	.claude/.credentials.json .claude.json .codex/auth.json .gemini/oauth_creds.json .config/github-copilot
	.local/share/opencode/auth.json .pi/agent/auth.json .aider.conf.yml .continue/config.yaml
	.local/share/keyrings .local/share/kwalletd Library/Keychains Library/Cookies Library/Safari
	.mozilla .thunderbird .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge snap/firefox
	.bash_history .zsh_history .zsh_sessions .history .local/share/fish/fish_history .local/share/atuin
	.python_history .node_repl_history .psql_history .mysql_history
	.profile .bashrc .bash_profile .bash_login .zshrc .zshenv .zprofile .zlogin .config/fish`),
	"Library/Application Support/Google/Chrome",
	"Library/Application Support/Chromium",
	"Library/Application Support/BraveSoftware",
	"Library/Application Support/Microsoft Edge",
	"Library/Application Support/Firefox",
)

// Credentials returns the paths that the sandbox hides. They need not exist.
// A folder is hidden whole, so Open must name the folder to reveal anything in it.
func (p Policy) Credentials() []string {
	paths := slices.DeleteFunc(slices.Clone(p.Keys), func(file string) bool { return lineage.Within(file, p.Root) }) // a shadow lacks those
	if p.Home == "" {
		return paths
	}
	for _, name := range homeCredentials {
		if file := path.Join(p.Home, name); !p.opens(file) && !lineage.Within(p.Root, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// IsSensitive reports whether a file is closed to every tool. The path is relative to the workspace, or absolute.
// It goes by names alone, and dismisses an ordinary one with two map look-ups.
func (p Policy) IsSensitive(file string) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	if slices.ContainsFunc(p.Keys, func(key string) bool {
		return strings.HasSuffix(key, name) && (key == path.Clean(file) || key == path.Join(p.Root, file))
	}) {
		return true
	}
	kind := kindOf(name)
	if kind == notSecret && !p.mayBeHomeCredential(file) {
		return false
	}
	if file = path.Clean(file); !path.IsAbs(file) {
		file = path.Join(p.Root, file)
	}
	closed := kind == secret || kind == secretUnlessFixture && !p.isFixture(file) || p.isHomeCredential(file)
	return closed && !p.opens(file)
}

// mayBeHomeCredential rules out the files of a workspace that holds no part of the home folder's settings.
func (p Policy) mayBeHomeCredential(file string) bool {
	if path.IsAbs(file) || strings.HasPrefix(file, "..") || lineage.Within(p.Home, p.Root) {
		return true
	}
	rel, _ := lineage.Rel(p.Root, p.Home)
	return strings.HasPrefix(rel, ".") || strings.HasPrefix(rel, "Library")
}

func (p Policy) isHomeCredential(abs string) bool {
	rel, ok := lineage.Rel(abs, p.Home)
	return ok && slices.ContainsFunc(homeCredentials, func(name string) bool {
		n := len(name)
		return len(rel) >= n && (len(rel) == n || rel[n] == '/') && strings.EqualFold(rel[:n], name) &&
			!lineage.Within(p.Root, path.Join(p.Home, name))
	})
}

func (p Policy) isFixture(abs string) bool {
	rel, ok := lineage.Rel(abs, p.Root)
	if !ok {
		return strings.Contains(abs, "/testdata/")
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(rel)), "/"), func(folder string) bool {
		return among(folder, "test tests testdata test-data test_data fixtures __fixtures__ __tests__ spec")
	})
}

// opens reports whether an entry of Open covers a file or a folder above it.
// As in .gitignore, a glob without a slash applies anywhere in the workspace.
func (p Policy) opens(abs string) bool {
	return slices.ContainsFunc(p.Open, func(glob string) bool {
		base := p.Root
		if rest, ok := strings.CutPrefix(glob, "~/"); ok {
			base, glob = p.Home, rest
		} else if path.IsAbs(glob) {
			base, glob = "/", glob[1:]
		} else if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		rel, ok := lineage.Rel(abs, base)
		glob = path.Clean(glob)
		return ok && (doublestar.MatchUnvalidated(glob, rel) || doublestar.MatchUnvalidated(glob+"/**", rel))
	})
}
