package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// A usageError is a mistake in the command line that the parser cannot see.
type usageError struct{ error }

func usage(message string) error { return usageError{errors.New(message)} }

// explainArguments has a command and those below it say what they take, where cobra would only count.
func explainArguments(cmd *cobra.Command) *cobra.Command {
	for _, below := range cmd.Commands() {
		explainArguments(below)
	}
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if check(cmd, args) == nil {
				return nil
			}
			return wrongArguments(cmd, args, check)
		}
	}
	return cmd
}

func wrongArguments(cmd *cobra.Command, args []string, check cobra.PositionalArgs) error {
	choices := cmd.ValidArgs
	for _, below := range cmd.Commands() {
		if below.IsAvailableCommand() {
			choices = append(choices, below.Name())
		}
	}
	switch {
	case len(args) == 0:
		return errors.New("an argument is missing")
	case check(cmd, args[:1]) == nil:
		return fmt.Errorf("%q is one argument too many; words that belong together need quotes", args[1])
	case len(choices) > 0:
		return fmt.Errorf("there is no %q; use %s", args[0], strings.Join(choices, ", "))
	case cmd.Flags().Lookup("prompt") != nil:
		return errors.New("a first prompt goes after --prompt")
	}
	return fmt.Errorf("%s takes no argument, and was given %q", cmd.Name(), args[0])
}
