package confine

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const seatbelt = "/usr/bin/sandbox-exec"

func start(command *exec.Cmd, rules *Rules) ([]*os.File, error) {
	if rules != nil {
		command.Path, command.Args = seatbelt, slices.Concat([]string{seatbelt}, seatbeltOptions(*rules), command.Args)
	}
	return nil, command.Start()
}

// seatbeltOptions passes paths as parameters, so that none is read as part of the profile. Of its rules, the last that applies wins.
func seatbeltOptions(r Rules) (options []string) {
	var profile strings.Builder
	each := func(rule string, paths []string) {
		for _, path := range paths {
			name := fmt.Sprint("P", len(options))
			options = append(options, "-D", name+"="+path)
			fmt.Fprintf(&profile, "(%s (subpath (param %q)))\n", rule, name)
		}
	}
	profile.WriteString(`(version 1)
(allow default)
(deny file-write* network* signal appleevent-send lsopen)
(deny mach-lookup (global-name "com.apple.SecurityServer"))
(allow signal (target same-sandbox))
(allow file-write* (regex #"^/dev/(null|zero|tty.*|ptmx|fd/.*|dtracehelper)$"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`)
	if r.Network == Open {
		profile.WriteString(`(allow network* (local ip) (remote ip))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
`)
	}
	each("deny file-read-data", r.Hidden)
	each("allow file-read-data", r.Readable)
	each("allow file-read-data file-write* network*", r.Writable)
	return append(options, "-p", profile.String())
}

// Landlock returns 0: macOS has none.
func Landlock() int { return 0 }

// Gaps says what Seatbelt cannot guarantee.
func Gaps(int) []string {
	return []string{
		"commands can reach your own servers on loopback, and the ports of jobs are not listed",
		"a process that leaves its command's group outlives it",
	}
}

// Seatbelt decides by itself, and macOS lets no process adopt orphans.

func self() (string, error)                { return os.Executable() }
func shield() error                        { return nil }
func endOrphans()                          {}
func listeners() []listener                { return nil }
func (*Process) supervise(*os.File, Rules) {}
