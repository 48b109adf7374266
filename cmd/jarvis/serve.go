package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"

	"github.com/spf13/cobra"

	"jarvis/agent/guard"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/daemon/web"
	"jarvis/lsp/wire"
)

func (a *app) serveCommand() *cobra.Command {
	var addr, provider, model, approval string
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the web page and the HTTP API", Args: cobra.NoArgs,
		Long: "Serve the web page and the HTTP API, and print a link that signs a browser in.\nThe token is JARVIS_TOKEN, or else a new one each time.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := guard.ParseMode(approval); approval != "" && err != nil {
				return usageError{err}
			}
			// As settings, and not as a turn's overrides, they are what no HTTP client can loosen.
			for variable, flag := range map[string]string{"JARVIS_ADDR": addr, "JARVIS_PROVIDER": provider, "JARVIS_MODEL": model, "JARVIS_APPROVAL_MODE": approval} {
				if flag != "" {
					a.environ = append(a.environ, variable+"="+flag)
				}
			}
			return a.serve(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&addr, "addr", "", "listen on `HOST:PORT`; port 0 takes a free one (default 127.0.0.1:7001)")
	flags.StringVar(&provider, "provider", "", "the provider's `NAME`")
	flags.StringVar(&model, "model", "", "the model's `NAME`")
	flags.StringVar(&approval, "approval", "", "the loosest approval `MODE` that a client may use: review, ask, auto or deny")
	return cmd
}

func (a *app) serve(ctx context.Context) error {
	daemon, err := a.clientOptions()
	if err != nil {
		return err
	}
	settings, err := config.Load(config.Source{Environ: daemon.Environ, File: daemon.ConfigFile}, daemon.Workspace)
	if err != nil {
		return err
	}
	token, generated, err := settings.Token()
	if err := cmp.Or(err, settings.Server.Check()); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Server.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr, such as 127.0.0.1:0 for any free port", err)
	}
	defer listener.Close() //nolint:errcheck // serving closes it first
	options := web.Options{Settings: settings.Server, Token: token, Daemon: daemon}
	err = a.connected(ctx, func(c *client.Client) error {
		status, err := client.Call(ctx, c, wire.DaemonStatus, wire.None{})
		if err != nil {
			return err
		}
		return a.announce(status, listener.Addr().(*net.TCPAddr), options, generated)
	})
	if err != nil {
		return err
	}
	return cmp.Or(web.Serve(ctx, listener, options), ctx.Err())
}

func (a *app) announce(status wire.Status, listening *net.TCPAddr, options web.Options, generated bool) error {
	for _, problem := range status.Problems {
		a.note(problem)
	}
	const shortToken = 16
	if len(options.Token) < shortToken {
		a.note("JARVIS_TOKEN is short enough to guess, or to be left in the log; make one with `openssl rand -hex 32`")
	}
	reached := *listening
	if !reached.IP.IsLoopback() {
		a.note("other machines can reach " + listening.String() + ", and plain HTTP shows the token to the network; put a TLS proxy in front")
	}
	if reached.IP.IsUnspecified() {
		reached.IP = net.IPv4(127, 0, 0, 1)
	}
	address := "http://" + reached.String()
	signIn := func(origin string) string { return origin + "/ui/?token=" + url.QueryEscape(options.Token) }
	return a.result(map[string]string{"url": address, "link": signIn(address), "token": options.Token}, func() {
		a.err.Printf("Serving %s with %s %s, in %s mode. Ctrl-C stops it.\n", render.Clean(status.Root), render.Clean(status.Provider), render.Clean(status.Model), status.Approval)
		if generated {
			a.err.Printf("%s\n", a.err.Faint("The link signs a browser in. Scripts send its token as `Authorization: Bearer`; set JARVIS_TOKEN for one that lasts."))
		}
		for _, origin := range append([]string{address}, options.Settings.Origins...) {
			a.out.Printf("%s\n", a.out.Accent(signIn(origin)))
		}
	})
}
