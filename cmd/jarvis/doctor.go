package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/daemon/doctor"
	"jarvis/index/text"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the settings, key, model, store and sandbox, with one small request", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, clues, err := a.situate()
			program, programErr := os.Executable()
			if err := errors.Join(err, programErr); err != nil {
				return err
			}
			var findings []doctor.Finding
			failed, done := 0, func() {}
			note := func(message string) {
				done()
				a.note(message)
				done = a.err.Busy("Checking")
			}
			examination := doctor.Examination{
				Source: source, Clues: clues,
				Client: client.Options{Environ: source.Environ, ConfigFile: source.File, Program: program, Version: version, Notice: note},
				Report: func(alike []doctor.Finding) {
					if findings = append(findings, alike...); alike[0].Status == doctor.Failed {
						failed += len(alike)
					}
					if done(); !a.json && cmd.Context().Err() == nil {
						a.drawFindings(alike)
					}
					done = a.err.Busy("Checking")
				},
			}
			examination.Run(cmd.Context())
			done()
			if err := a.result(findings, func() {}); err != nil || failed == 0 {
				return err
			}
			return errors.New(text.Count(failed, "check") + " failed")
		},
	}
}

// drawFindings gives one line to checks that have the same outcome.
func (a *app) drawFindings(alike []doctor.Finding) {
	f := alike[0]
	if len(alike) > 1 {
		for _, other := range alike[1:] {
			f.Check += ", " + other.Check
		}
		f.Check += ":"
	}
	style := map[string]func(...any) string{doctor.OK: a.out.Good, doctor.Warning: a.out.Warn, doctor.Failed: a.out.Bad, doctor.Skipped: a.out.Faint}[f.Status]
	a.out.Printf("%s %-9s %s\n", style(fmt.Sprintf("%-7s", f.Status)), f.Check, strings.ReplaceAll(render.Clean(f.Detail), "\n", "\n"+strings.Repeat(" ", 18)))
}
