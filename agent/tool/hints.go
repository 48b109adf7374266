package tool

import (
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/internal/lazy"
	"jarvis/index/text"
)

// These are how programs report what the sandbox refuses.
var (
	offline  = lazy.Pattern(`(?i)network is unreachable|ENETUNREACH|could not resolve|couldn't resolve|name resolution|EAI_AGAIN|ENOTFOUND|no such host|dial (tcp|udp).*(lookup|socket)|lookup .* on .*:53|name or service not known|UnknownHost|protocol not supported|ENOTCACHED`)
	readOnly = lazy.Pattern(`(?im)read-only file system|EROFS|cross-device link|EACCES|/\S*( for \w+)?\W* (permission denied|operation not permitted)|permission denied\W*(/|os error)|permissiondenied|AccessDenied`)
)

// SandboxNote says how the sandbox may have stood in a command's way, and how to ask for more.
// If the command's point is to change more than files, lasting names that part.
func (c Command) SandboxNote(result Result, blocked []string, lasting string) string {
	switch {
	case lasting != "":
		return fmt.Sprintf("`%s` ran in the shadow, so its effect did not reach the workspace. For that, call again with in_place: true, which the user must approve.", lasting)
	case !result.Failed || strings.Contains(result.Text, ": command not found"):
		return ""
	case strings.Contains(result.Text, "index.lock"):
		return "Git cannot change its index here. To get a file's committed text, read it with `git show HEAD:PATH`; to move or delete one, use fs_patch."
	case !c.Network && (offline().MatchString(result.Text) || len(blocked) > 0 && !strings.HasPrefix(blocked[0], "/")):
		return "The sandbox keeps commands from the network, and from servers other than your own jobs" + listed(blocked) + ". If this one needs them, call again with network: true, which the user must approve."
	case len(blocked) > 0 || readOnly().MatchString(result.Text):
		return "The sandbox may be the cause: commands can write only to the workspace and $TMPDIR, and cannot change .git or linked-in dependencies, read credentials or reach other programs' sockets" + listed(blocked) +
			". If this one must, call again with in_place: true, which the user must approve, and which does not see your draft."
	}
	return ""
}

// SecretsNote explains a failure, or a deletion that git reports, which may come from a file that the shadow lacks.
func (c Command) SecretsNote(result Result, secrets []string) string {
	if len(secrets) == 0 || !result.Failed && (!strings.Contains(c.Text, "git") || !slices.ContainsFunc(secrets, func(path string) bool { return strings.Contains(result.Text, path) })) {
		return ""
	}
	return "These may hold secrets, so commands find them missing, unless the user adds them to [tools].open_files: " + text.Abridge(strings.Join(secrets, ", "), 300)
}

func listed(blocked []string) string {
	if len(blocked) == 0 {
		return ""
	}
	return " (it tried " + strings.Join(blocked, ", ") + ")"
}

// WithNotes sets what Jarvis has to say apart from a command's output.
func WithNotes(output string, notes ...string) string {
	for _, note := range notes {
		if note != "" {
			output = strings.TrimSuffix(output, "\n") + "\n[" + strings.TrimSpace(note) + "]\n"
		}
	}
	return output
}
