package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/config"
	"jarvis/index/text"
)

func (a *app) initCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "init", Short: "Choose a provider and a model, and store its key", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, _, err := a.situate()
			if err != nil {
				return err
			}
			file := config.UserFile(source)
			if _, err := os.Stat(file); err == nil && !force && !a.agreesToReplace(cmd.Context(), file) {
				return fmt.Errorf("%s exists; edit it, change a key with `jarvis login`, or start again with --force", file)
			}
			service, choice, err := a.chooseModel(cmd.Context(), source)
			if err != nil {
				return err
			}
			kept, err := config.WriteUserFile(source, choice)
			if err != nil {
				return err
			} else if kept != "" {
				a.note("your earlier settings are kept in " + kept)
			}
			if err := a.offerLogin(cmd.Context(), source, service); err != nil {
				return fmt.Errorf("%s is written, but there is no key yet: %w. `jarvis login` asks again", file, err)
			}
			return a.result(map[string]string{"file": file, "provider": service.Name}, func() {
				a.out.Printf("Wrote %s. Next, run `jarvis doctor` in a project.\n", render.Clean(file))
			})
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace the settings file; the old one is kept beside it")
	return cmd
}

// agreesToReplace asks only where somebody types, as in an editor's task, which cannot add --force.
func (a *app) agreesToReplace(ctx context.Context, file string) bool {
	if !isTerminal(os.Stdin) {
		return false
	}
	a.err.Printf("%s exists. Starting again keeps a copy, but none of its settings.\n", render.Clean(file))
	answer, _ := a.inquire(ctx, "Start again", "no", func(string) error { return nil })
	return strings.HasPrefix(strings.ToLower(answer), "y")
}

func (a *app) chooseModel(ctx context.Context, source config.Source) (service config.Service, choice config.Choice, err error) {
	services := config.Services()
	usual := services[0].Name
	if present, err := config.Load(source, ""); err == nil {
		if m, _ := present.Model(""); m.ProviderName != "demo" { // it may lack a key
			usual = m.ProviderName
		}
	}
	for i, s := range services {
		a.err.Printf("%3d  %-17s %s\n", i+1, s.Name, a.err.Faint(s.Description))
	}
	_, err = a.inquire(ctx, "Provider", usual, func(answer string) (err error) {
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(services) {
			answer = services[n-1].Name
		}
		service, err = config.FindService(strings.ToLower(answer))
		return err
	})
	if choice.Provider = service.Name; err != nil || service.KeyVariable == "" {
		return service, choice, err
	}
	if service.BaseURL == "" || strings.HasPrefix(service.Name, "openai") || !service.NeedsKey {
		choice.BaseURL, err = a.inquire(ctx, "Base URL", service.BaseURL, func(answer string) error {
			if address, err := url.Parse(answer); err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http") {
				return errors.New("that is not an address; it starts with http:// or https://")
			}
			return nil
		})
	}
	if err == nil {
		choice.Model, err = a.inquire(ctx, "Model", service.DefaultModel, func(string) error { return nil })
	}
	return service, choice, err
}

// inquire asks until the answer is accepted, and returns it unless it is the usual one. Where nobody types, it asks once.
func (a *app) inquire(ctx context.Context, what, usual string, accept func(string) error) (string, error) {
	for {
		a.err.Printf("%s%s: ", a.err.Strong(what), strings.TrimSuffix(" ["+usual+"]", " []"))
		line, ended := interruptible(ctx, readLine)
		if !isTerminal(os.Stdin) {
			ended = cmp.Or(ended, io.EOF)
			a.err.Printf("\n")
		}
		answer := cmp.Or(strings.TrimSpace(string(text.Decode([]byte(line)))), usual)
		err := fmt.Errorf("%s has no default; give one", strings.ToLower(what))
		if answer != "" {
			err = accept(answer)
		}
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err == nil && answer == usual:
			return "", nil
		case err == nil || ended != nil:
			return answer, err
		}
		a.err.Indented(a.err.Bad, err.Error())
	}
}

func (a *app) offerLogin(ctx context.Context, source config.Source, service config.Service) error {
	settings, err := config.Load(source, "")
	if err != nil || service.KeyVariable == "" {
		return err
	}
	m, unready := settings.Model("")
	if m.ProviderName != service.Name {
		a.note("JARVIS_PROVIDER is set, and is used in place of this choice")
	}
	if from := settings.KeySource(service); from != "" {
		a.note("the key comes from " + from)
		return nil
	} else if !service.NeedsKey {
		return nil
	} else if unready == nil {
		a.err.Printf("Leave the key empty if your server needs none.\n")
	}
	if err = a.login(ctx, settings, service, false); errors.Is(err, errNoKey) && unready == nil {
		return nil
	}
	return err
}
