package codex

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

// CallbackPort is the only one to which the real issuer sends a browser back.
const CallbackPort = 1455

const patience = 15 * time.Minute

var errTooSlow = errors.New("nobody signed in within 15 minutes; " + signInAgain + " again")

// SignInByBrowser has show tell the user an address to open, and waits on a loopback port for the browser to come back.
func (l Login) SignInByBrowser(ctx context.Context, port int, show func(address string)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errTooSlow)
	defer cancel()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("cannot wait for the browser (%w); end the other sign-in, or use --device-code", err)
	}
	config := l.oauth(fmt.Sprintf("http://localhost:%d/auth/callback", listener.Addr().(*net.TCPAddr).Port))
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	outcome := make(chan error, 1)
	server := http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/auth/callback" || r.FormValue("state") != state { // any page can send a browser here
			http.Error(w, "This is not the sign-in that Jarvis is waiting for.", http.StatusBadRequest)
			return
		}
		err := fmt.Errorf("the sign-in was refused (%s); %s to try again", cmp.Or(r.FormValue("error_description"), r.FormValue("error")), signInAgain)
		if code := r.FormValue("code"); code != "" {
			err = l.redeem(ctx, config, code, verifier)
		}
		page := "Jarvis is signed in. You can close this page.\n"
		if err != nil {
			page = "The sign-in failed. The terminal says why.\n"
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(page))) // so that it is whole when the server closes
		_, _ = fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush()
		select {
		case outcome <- err:
		default:
		}
	})}
	go server.Serve(listener) //nolint:errcheck // it ends only by Close
	defer server.Close()      //nolint:errcheck // nothing is left to send
	show(config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("originator", l.Originator),
		oauth2.SetAuthURLParam("id_token_add_organizations", "true"), oauth2.SetAuthURLParam("codex_cli_simplified_flow", "true")))
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// SignInByCode has show tell the user a code to enter on any device, and waits for that.
// The issuer's flow is not RFC 8628, so the library's does not serve.
func (l Login) SignInByCode(ctx context.Context, show func(address, code string)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errTooSlow)
	defer cancel()
	var device struct {
		ID       string `json:"device_auth_id"`
		Code     string `json:"user_code"`
		Interval any    // seconds, as a string
	}
	if _, err := l.post(ctx, l.Issuer+"/api/accounts/deviceauth/usercode", map[string]string{"client_id": clientID}, &device); err != nil {
		return fmt.Errorf("cannot get a device code: %w; allow device codes in ChatGPT's security settings, or leave out --device-code", err)
	}
	interval, _ := time.ParseDuration(strings.TrimSpace(fmt.Sprint(device.Interval)) + "s")
	if interval <= 0 {
		interval = 5 * time.Second
	}
	show(l.Issuer+"/codex/device", device.Code)
	for {
		var grant struct {
			Code     string `json:"authorization_code"`
			Verifier string `json:"code_verifier"`
		}
		status, err := l.post(ctx, l.Issuer+"/api/accounts/deviceauth/token", map[string]string{"device_auth_id": device.ID, "user_code": device.Code}, &grant)
		if err == nil {
			return l.redeem(ctx, l.oauth(l.Issuer+"/deviceauth/callback"), grant.Code, grant.Verifier)
		} else if pending := status == http.StatusForbidden || status == http.StatusNotFound; !pending {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("the sign-in failed: %w; %s to try again", err, signInAgain))
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (l Login) oauth(redirect string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: clientID, RedirectURL: redirect, Scopes: []string{"openid", "profile", "email", "offline_access"},
		Endpoint: oauth2.Endpoint{AuthURL: l.Issuer + "/oauth/authorize", TokenURL: l.Issuer + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams},
	}
}

// redeem trades a code for tokens, and stores them.
func (l Login) redeem(ctx context.Context, config *oauth2.Config, code, verifier string) error {
	token, err := config.Exchange(context.WithValue(ctx, oauth2.HTTPClient, l.client()), code, oauth2.VerifierOption(verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		err = errors.New(cmp.Or(refused.ErrorCode, refused.Response.Status)) // without the answer's body
	}
	if err != nil {
		return fmt.Errorf("the sign-in gave no tokens (%w); %s to try again", err, signInAgain)
	}
	tokens := Tokens{Access: token.AccessToken, Refresh: token.RefreshToken}
	tokens.ID, _ = token.Extra("id_token").(string)
	tokens.AccountID = tokens.account()
	for _, address := range []string{l.Service, l.refreshURL()} {
		origin, _ := originOf(address)
		tokens.origins = append(tokens.origins, origin)
	}
	if err := os.MkdirAll(filepath.Dir(l.File), 0o700); err != nil {
		return err
	}
	return l.rewrite(ctx, func([]byte) ([]byte, error) { return tokens.writeOver(nil), nil })
}
