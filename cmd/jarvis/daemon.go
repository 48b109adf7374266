package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"jarvis/daemon"
	"jarvis/daemon/client"
	"jarvis/daemon/forward"
)

// landingFault is set only by tests, which kill the daemon in mid-landing.
var landingFault func(operation string) error

func (a *app) daemonCommand() *cobra.Command {
	var detached bool
	cmd := &cobra.Command{
		Use: "daemon", Short: "Run the daemon in the foreground; other commands start it by themselves", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, root, err := a.locate()
			if err != nil {
				return err
			}
			options := daemon.Options{Root: root, Source: source, Version: version, Echo: os.Stderr, Fault: landingFault}
			if detached {
				// The client that started us waits for our standard error to close. Standard output is /dev/null.
				options.Echo, options.Ready = nil, func() { _ = unix.Dup2(unix.Stdout, unix.Stderr) }
			}
			return daemon.Run(cmd.Context(), options)
		},
	}
	cmd.Flags().BoolVar(&detached, "detached", false, "")
	cmd.Flags().Lookup("detached").Hidden = true
	return cmd
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "End the daemon; pending drafts are kept, and an open editor starts another", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, root, err := a.locate()
			if root == "" { // a misspelt setting must not stand in the way
				return err
			}
			stopped, err := client.Stop(cmd.Context(), client.Options{Workspace: root, Environ: source.Environ})
			if err != nil {
				return err
			}
			return a.result(map[string]bool{"stopped": stopped}, func() {
				a.out.Printf("%s\n", map[bool]string{true: "Stopped the daemon.", false: "No daemon is running."}[stopped])
			})
		},
	}
}

func (a *app) logsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logs", Short: "Print the daemon's log; JARVIS_LOG sets its level", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			source, root, err := a.locate()
			if root == "" {
				return err
			}
			log, err := daemon.ReadLog(root, source.Environ)
			if err != nil {
				return err
			}
			return a.result(map[string]string{"log": strings.ToValidUTF8(string(log), "\uFFFD")}, func() { a.out.Printf("%s", a.out.Data(string(log))) })
		},
	}
}

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lsp", Short: "Serve an editor on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, clues, err := a.situate()
			if err != nil {
				return err
			}
			program, err := invokedAs()
			if err != nil {
				return err
			}
			return forward.Forwarder{Source: source, Clues: clues, Program: program, Version: version}.Run(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because editors pass it; there is no other transport")
	return cmd
}

// invokedAs returns the path by which this program was run. After an upgrade it leads to the new one, even through a link.
func invokedAs() (string, error) {
	program, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(program)
}
