// Jarvis is a coding agent that is also a language server.
//
// This command parses arguments and draws results. The work is done by the
// workspace's daemon, which it reaches through daemon/client.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx))
}

func execute(ctx context.Context) int {
	a := newApp()
	parsed := false
	root := a.rootCommand()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil || errors.Is(err, errInterrupted):
		return exitInterrupted
	case !parsed || misused:
		if _, _, unknown := root.Find(os.Args[1:]); unknown != nil && !strings.Contains(err.Error(), "\n") { // which would be a suggestion
			err = fmt.Errorf("%w; a prompt goes after `jarvis run`, or `jarvis --prompt` for the chat", err)
		}
		a.err.Printf("%s %s\nUsage: %s\nSee `%s --help`.\n", a.err.Bad("jarvis:"), render.Clean(err.Error()), cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	a.err.Printf("%s %s\n", a.err.Bad("jarvis:"), render.Clean(err.Error()))
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "jarvis",
		Short:         "A coding agent that is also a language server",
		Long:          "A coding agent that is also a language server.\nWith no command, it opens the chat.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.workspace, "workspace", "", "the workspace's root `DIR` (default: the enclosing git work tree, else the current folder)")
	flags.StringVar(&a.workspace, "fs-root", "", "the same as --workspace `DIR`")
	flags.StringVar(&a.configFile, "config", "", "read the user's settings from `FILE`")
	flags.BoolVar(&a.json, "json", false, "print results as JSON")
	root.Flags().Bool("version", false, "print the version") // or cobra would take -v for it

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	a.addChat(root)
	group("Work", a.chatCommand(), a.runCommand(), a.checkCommand(), a.fixCommand(), a.approveCommand(), a.denyCommand(), a.answerCommand(), a.cancelCommand(),
		a.conversationsCommand(), a.todoCommand(), a.feedbackCommand(), a.memoryCommand(), a.skillsCommand())
	group("Review", a.diffCommand(), a.verifyCommand(), a.acceptCommand(), a.rejectCommand(), a.retryCommand(), a.undoCommand(), a.redoCommand(), a.rewindCommand(),
		a.exportCommand(), a.importCommand())
	group("Look", a.statusCommand(), a.workspaceCommand(), a.defCommand(), a.refsCommand(), a.outlineCommand(), a.symbolsCommand(), a.grepCommand(),
		a.impactCommand(), a.locateCommand(), a.mapCommand())
	group("Set up", a.initCommand(), a.doctorCommand(), a.loginCommand(), a.logoutCommand(), a.demoCommand(), a.installCommand(), a.lspCommand(), a.acpCommand(), a.mcpServeCommand(), a.serveCommand(),
		a.pluginCommand(), a.trustCommand(), a.policyCommand(), a.daemonCommand(), a.stopCommand(), a.logsCommand(), a.versionCommand())
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error { return usage("name a shell: bash, zsh, fish or powershell") }
	}
	return explainArguments(root)
}
