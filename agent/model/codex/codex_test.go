package codex_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"jarvis/agent/model"
	"jarvis/agent/model/codex"
	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

type world struct {
	issuer   *Issuer
	server   *Server
	home     string
	provider codex.Provider
}

var expired = JWT(Args{"exp": 1})

// newWorld has a login as the Codex CLI leaves it, behind a link.
func newWorld(t *testing.T, access, refresh string) *world {
	w := &world{issuer: Issue(), server: Serve(Say("one"), Say("two")), home: Dir(t, "")}
	t.Cleanup(w.issuer.Close)
	t.Cleanup(w.server.Close)
	Write(t, w.home, "real.json", fmt.Sprintf(`{"OPENAI_API_KEY": null, "newer": {"n": 12345678901234567890},
		"tokens": {"id_token": "id", "access_token": %q, "refresh_token": %q, "account_id": "mine", "extra": "kept"}}`, access, refresh))
	w.provider.Login = codex.Login{File: filepath.Join(w.home, "auth.json"), Issuer: w.issuer.URL, Originator: "jarvis"}
	Check(t, os.Symlink("real.json", w.provider.Login.File))
	w.provider.Endpoint = model.Endpoint{Model: "m", BaseURL: w.server.URL + "/codex"}
	return w
}

func (w *world) ask(ctx context.Context) error {
	_, err := w.provider.Reply(ctx, model.Request{Messages: []model.Message{{Role: model.User, Content: "hi"}}, CacheKey: "c1"}, func(model.Piece) {})
	return err
}

func TestATokenIsRefreshedOnceAndWrittenBack(t *testing.T) {
	for name, access := range map[string]string{"when it has expired": expired, "when it is refused": "revoked"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, access, RefreshToken(0))
			var turns sync.WaitGroup
			var errs [2]error
			for i := range errs {
				turns.Go(func() { errs[i] = w.ask(t.Context()) })
			}
			turns.Wait()
			Check(t, errors.Join(errs[:]...))
			Contains(t, Read(t, w.home, "real.json"), Key, RefreshToken(1), `"id_token": "id"`, `"extra": "kept"`, `"OPENAI_API_KEY": null`, "12345678901234567890", "last_refresh")
			files := Survey(t, w.home)
			Equal(t, len(files), 3)
			Contains(t, files["/real.json"], "-rw-------")
			sent := w.server.Last().Header
			Equal(t, []string{sent.Get("ChatGPT-Account-Id"), sent.Get("originator"), sent.Get("session_id")}, []string{"mine", "jarvis", "c1"})
		})
	}
}

func TestACancelledTurnLosesNoToken(t *testing.T) {
	w := newWorld(t, expired, RefreshToken(0))
	ctx, cancel := context.WithCancel(t.Context())
	w.issuer.Spent = cancel
	Equal(t, errors.Is(w.ask(ctx), context.Canceled), true)
	Contains(t, Read(t, w.home, "auth.json"), RefreshToken(1))
	Equal(t, len(Survey(t, w.home)), 3)
}

func TestADeadLoginIsLeftAsItIs(t *testing.T) {
	w := newWorld(t, expired, "spent")
	before := Read(t, w.home, "auth.json")
	Fails(t, w.ask(t.Context()), "has expired or was revoked", "jarvis login --provider codex")
	Equal(t, Read(t, w.home, "auth.json"), before)
}

func TestALoginGoesOnlyWhereItWasMadeFor(t *testing.T) {
	const relay = "http://relay.invalid"
	w := newWorld(t, Key, RefreshToken(0))
	// The test's own servers stand in for every address, as its proxies.
	w.provider.Proxy, w.provider.BaseURL = func(*url.URL) (*url.URL, error) { return url.Parse(w.server.URL) }, relay+"/codex"
	Fails(t, w.ask(t.Context()), "not made for "+relay, "jarvis login --provider codex")
	Equal(t, len(w.server.Requests()), 0)

	w.provider.Login.Service = w.provider.BaseURL
	Check(t, w.provider.Login.SignInByBrowser(t.Context(), 0, func(address string) {
		response, err := w.issuer.Client().Get(address)
		Check(t, err)
		Check(t, response.Body.Close())
	}))
	Check(t, w.ask(t.Context()))

	w = newWorld(t, expired, RefreshToken(0))
	w.provider.Login.Proxy, w.provider.Login.RefreshURL = func(*url.URL) (*url.URL, error) { return url.Parse(w.issuer.URL) }, relay+"/oauth/token"
	Fails(t, w.ask(t.Context()), "not made for "+relay)
	Contains(t, Read(t, w.home, "auth.json"), RefreshToken(0))
}

func TestSignInByBrowser(t *testing.T) {
	w := newWorld(t, expired, "spent")
	visit := func(address string) string {
		response, err := w.issuer.Client().Get(address)
		Check(t, err)
		page, _ := io.ReadAll(response.Body)
		Check(t, response.Body.Close())
		return string(page)
	}
	callback := func(address string) (redirect, state string) {
		parsed, err := url.Parse(address)
		Check(t, err)
		return parsed.Query().Get("redirect_uri"), parsed.Query().Get("state")
	}
	Fails(t, w.provider.Login.SignInByBrowser(t.Context(), 0, func(address string) {
		redirect, state := callback(address)
		Contains(t, visit(redirect+"?error=access_denied&state="+state), "failed")
	}), "refused (access_denied)")

	Check(t, w.provider.Login.SignInByBrowser(t.Context(), 0, func(address string) {
		redirect, _ := callback(address)
		Contains(t, visit(redirect+"?code=granted&state=forged"), "not the sign-in")
		Contains(t, visit(address), "signed in")
	}))
	Check(t, w.ask(t.Context()))
	Equal(t, w.server.Last().Header.Get("ChatGPT-Account-Id"), Account)
}
