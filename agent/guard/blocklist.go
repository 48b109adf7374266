package guard

import (
	"path"
	"slices"
	"strings"

	"jarvis/index/lineage"
)

const (
	overwritesDisk = "can destroy a disk"
	discardsWork   = "discards work that cannot be brought back"
	killsOthers    = "it can end the user's own processes; stop only a job that you started, by its id"
)

// blockedPrograms maps programs that never run to the reason.
var blockedPrograms = map[string]string{
	"sudo su doas pkexec":                           "runs as another user",
	"mkfs mke2fs mkswap wipefs fdisk sfdisk parted": overwritesDisk,
	"shutdown reboot halt poweroff telinit":         "stops the machine",
}

func blocked(what, why string) string {
	return what + " " + why + "; ask the user to run it, if it is needed"
}

// destructive returns why a command is on the built-in block list, or "".
func (j *judge) destructive(c command) string {
	c.name = strings.ToLower(c.name) // macOS finds the program either way
	family, _, _ := strings.Cut(c.name, ".")
	for programs, why := range blockedPrograms {
		if among(c.name, programs) || family == "mkfs" && why == overwritesDisk {
			return blocked("`"+c.name+"`", why)
		}
	}
	switch {
	case c.is("pkill killall killall5"), c.name == "kill" && j.fedBy("pgrep pidof ps"):
		return "it kills by name, so " + killsOthers
	case c.name == "kill" && len(c.args) > 0 && c.args[len(c.args)-1] == "-1":
		return "`kill -1` signals every process, so " + killsOthers
	case c.name == "systemctl" && c.mentions("reboot poweroff halt"):
		return blocked("`systemctl`", "stops the machine")
	case c.name == "dd" && slices.ContainsFunc(c.values("of"), j.isDisk), c.is("shred tee") && slices.ContainsFunc(c.args, j.isDisk):
		return blocked("`"+c.name+"` on a device", overwritesDisk)
	case c.name == "git":
		if what := j.destructiveGit(c.sub()); what != "" {
			return blocked("`git "+what+"`", discardsWork)
		}
	}
	if i := slices.IndexFunc(sweeps(c), j.isVital); i >= 0 {
		return "a recursive `" + c.name + "` of " + sweeps(c)[i] + " cannot be undone; name only the files that you mean, or ask the user to run it"
	}
	return ""
}

// sweeps returns the trees that a command removes or changes whole.
func sweeps(c command) []string {
	switch {
	case c.name == "rm" && c.has("-r -R --recursive"), c.is("chmod chown chgrp") && c.has("-R --recursive"):
		return c.operands()
	case c.name == "find" && c.mentions("-delete") && !slices.ContainsFunc(c.args, narrowsFind):
		return c.operands()
	}
	return nil
}

func narrowsFind(arg string) bool {
	return isFlag(arg) && !among(arg, "-delete -depth -mindepth -type -xdev -print")
}

// isVital reports whether a path is all of the workspace, the home folder, a repository or a system folder.
func (j *judge) isVital(file string) bool {
	abs := j.wholeOf(file)
	if file == "" || !path.IsAbs(abs) {
		return false
	}
	if lineage.Within(j.policy.Root, abs) || lineage.Within(j.policy.Home, abs) {
		return true
	}
	return !j.isScratch(file) && (strings.EqualFold(path.Base(abs), ".git") || strings.HasSuffix(abs, "/.git/objects") ||
		among(abs, "/bin /boot /dev /etc /home /lib /opt /sbin /usr /var /Applications /Library /System /Users"))
}

// wholeOf resolves a path, taking dir/* for dir.
func (j *judge) wholeOf(file string) string {
	abs := j.shell.abs(file)
	if among(path.Base(abs), "* ** .*") {
		return path.Dir(abs)
	}
	return abs
}

func (j *judge) isDisk(file string) bool {
	device, ok := lineage.Rel(j.shell.abs(file), "/dev")
	return ok && slices.ContainsFunc(strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm- loop mem"), func(prefix string) bool {
		return strings.HasPrefix(device, prefix)
	})
}

// destructiveGit names the form of a git subcommand that loses work, or returns "".
func (j *judge) destructiveGit(c command) string {
	everything := slices.ContainsFunc(c.operands(), func(file string) bool {
		return among(file, ". ./ :/ *") || file != "" && j.wholeOf(file) == j.policy.Root
	})
	forcedRef := slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "+") })
	switch {
	case c.name == "reset" && c.has("--hard"):
		return "reset --hard"
	case c.name == "clean" && c.has("-f --force") && !c.has("-n --dry-run"):
		return "clean -f"
	case c.name == "push" && (c.has("-f --force --force-with-lease --mirror") || forcedRef):
		return "push --force"
	case c.is("checkout switch") && c.has("-f --force --discard-changes"):
		return c.name + " --force"
	case everything && (c.name == "checkout" || c.name == "restore" && (!c.has("-S --staged") || c.has("-W --worktree"))):
		return c.name + " ."
	case c.name == "stash" && first(c.args) == "clear", c.name == "reflog" && first(c.args) == "expire":
		return c.name + " " + c.args[0]
	case c.is("filter-branch filter-repo"):
		return c.name
	}
	return ""
}
