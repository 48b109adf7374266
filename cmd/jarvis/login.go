package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jarvis/agent/model/codex"
	"jarvis/cmd/jarvis/internal/chat"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/config"
	"jarvis/index/text"
)

// A keyChange is what login or logout did.
type keyChange struct {
	Provider string `json:"provider"`
	File     string `json:"file"`
	Changed  bool   `json:"changed"`
}

func (a *app) loginCommand() *cobra.Command {
	var provider string
	var deviceCode bool
	cmd := &cobra.Command{
		Use: "login", Short: "Store a provider's key, or sign in to Codex", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if deviceCode {
				if provider = cmp.Or(provider, "codex"); provider != "codex" {
					return usage("--device-code is for the provider codex; others take a key")
				}
			}
			settings, service, err := a.account(provider)
			if err == nil {
				err = a.login(cmd.Context(), settings, service, deviceCode)
			}
			if err != nil {
				return err
			}
			file := settings.KeyFile(service)
			if source := settings.KeySource(service); source != file {
				a.note(source + " is set, and is used in place of what is stored")
			}
			if chosen, _ := settings.Model(""); chosen.ProviderName != service.Name {
				a.note(fmt.Sprintf("your provider is still %s; to change it, set provider.name or JARVIS_PROVIDER to %s", chosen.ProviderName, service.Name))
			}
			return a.result(keyChange{service.Name, file, true}, func() { a.out.Printf("Stored the login for %s in %s\n", service.Name, render.Clean(file)) })
		},
	}
	cmd.Flags().StringVar(&provider, "provider", "", "log in to provider `NAME` (default: the one in use, else openai)")
	cmd.Flags().BoolVar(&deviceCode, "device-code", false, "sign in to Codex with a code, where no browser can reach this machine")
	return cmd
}

func (a *app) logoutCommand() *cobra.Command {
	var provider string
	cmd := &cobra.Command{
		Use: "logout", Short: "Forget a provider's stored key", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, service, err := a.account(provider)
			if err != nil {
				return err
			}
			forgotten, err := settings.ForgetKey(service)
			if err != nil {
				return fmt.Errorf("cannot forget the key: %w; remove that file yourself", err)
			}
			if source := settings.KeySource(service); source != "" {
				a.note(fmt.Sprintf("%s still has a key from %s, which is not Jarvis's to remove", service.Name, source))
			}
			return a.result(keyChange{service.Name, settings.KeyFile(service), forgotten}, func() {
				if forgotten {
					a.out.Printf("Forgot the login for %s\n", service.Name)
				} else {
					a.out.Printf("Jarvis has stored no login for %s\n", service.Name)
				}
			})
		},
	}
	cmd.Flags().StringVar(&provider, "provider", "", "log out of provider `NAME` (default: the one in use)")
	return cmd
}

// account returns the user's own settings, and the provider that a name or those settings choose.
func (a *app) account(name string) (settings config.Config, service config.Service, err error) {
	source, _, err := a.situate()
	if err == nil {
		settings, err = config.Load(source, "")
	}
	if err != nil {
		return settings, service, err
	}
	if chosen, _ := settings.Model(""); name == "" && chosen.ProviderName != "demo" { // it may well lack a key
		name = chosen.ProviderName
	}
	if service, err = config.FindService(cmp.Or(name, "openai")); err != nil {
		err = usageError{err}
	} else if service.KeyVariable == "" {
		err = usage(name + " takes no key; name another provider")
	}
	return settings, service, err
}

// login asks for a provider's key, or signs in to it, and stores the result.
func (a *app) login(ctx context.Context, settings config.Config, service config.Service, deviceCode bool) error {
	if !service.SignsIn {
		key, err := a.readKey(ctx, service.Name)
		if err != nil {
			return err
		}
		return settings.SaveKey(service, key)
	}
	a.note(codex.Notice)
	if deviceCode {
		return settings.CodexLogin().SignInByCode(ctx, func(address, code string) {
			a.err.Printf("Open %s on any device, and enter the code %s\n", render.Clean(address), a.err.Strong(render.Clean(code)))
		})
	}
	return settings.CodexLogin().SignInByBrowser(ctx, codex.CallbackPort, func(address string) {
		a.err.Printf("Open this address in a browser on this machine, or use --device-code:\n%s\n", render.Clean(address))
	})
}

// readKey reads a key unseen from a terminal, or else all of standard input.
func (a *app) readKey(ctx context.Context, provider string) (string, error) {
	const longestKey = 16 << 10
	read := func() (string, error) {
		raw, err := io.ReadAll(io.LimitReader(os.Stdin, longestKey+1))
		if len(raw) > longestKey {
			return "", usage("standard input is too long to be a key; give the key alone")
		}
		return string(text.Decode(raw)), err
	}
	// Echo is off before the prompt shows, and on again however this ends.
	if before, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		defer term.Restore(int(os.Stdin.Fd()), before) //nolint:errcheck // the terminal is gone
		screen := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{keyboard{os.Stdin}, a.err.To}, "")
		read = func() (string, error) { return screen.ReadPassword("Key for " + provider + " (hidden): ") }
	}
	key, err := interruptible(ctx, read)
	if key = strings.TrimSpace(key); key == "" && (err == nil || errors.Is(err, io.EOF)) {
		err = errNoKey
	}
	return key, err
}

var (
	errNoKey       = errors.New("no key was given; type it at the prompt, or send it on standard input")
	errInterrupted = chat.ErrInterrupted
)

// A keyboard reports Ctrl-C, which a raw terminal sends as a byte, and package term takes for the end of input.
type keyboard struct{ io.Reader }

func (k keyboard) Read(typed []byte) (int, error) {
	n, err := k.Reader.Read(typed)
	if bytes.ContainsRune(typed[:n], '\x03') {
		return 0, errInterrupted
	}
	return n, err
}
