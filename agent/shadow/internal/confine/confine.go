// Package confine runs shell commands under the kernel's restrictions, and leaves none of their processes behind.
//
// Each command has a warden: this same program, which restricts the command,
// adopts its orphans, and ends them all when it exits or the daemon hangs up.
//
//	daemon ── socket ── warden ── bash ── …
//	   └─ on Linux, answers for the system calls that seccomp holds back
//
// Under bubblewrap, a holder keeps the namespaces open and starts the wardens in them.
package confine

import (
	"os"
	"syscall"
)

// A Spec is a command, and where it runs.
type Spec struct {
	Command string
	Dir     string
	Env     []string
	Rules   *Rules // nil lets it do all that the user can
}

// Rules say what a command may do. Their paths are real, and as the command sees them.
type Rules struct {
	Writable []string // folders, in which it may also connect to sockets
	Hidden   []string // what it cannot read
	Readable []string // within the hidden
	Network  Network
	// Landlock is the ABI that enforces the paths on Linux, or 0 where mounts do.
	Landlock int
}

// A Network is what a command can reach.
type Network int

// The networks.
const (
	OwnServers Network = iota // those of its Servers, on the host's loopback
	Private                   // a namespace of its own
	Open
)

// The names under which this program is a helper.
const wardenName, holderName = "jarvis-warden", "jarvis-holder"

// controlFD is a helper's socket to the daemon.
const controlFD = 3

// Any program that links this package can be its own helper, test binaries too.
func init() {
	if helper := map[string]func() error{wardenName: ward, holderName: hold}[os.Args[0]]; helper != nil {
		if err := helper(); err != nil {
			_, _ = os.Stderr.WriteString(os.Args[0] + ": " + err.Error() + "\n")
			syscall.Exit(1)
		}
		syscall.Exit(0)
	}
}
