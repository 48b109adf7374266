package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"jarvis/agent/model"
	"jarvis/agent/model/internal/attempt"
)

const (
	clientID    = "app_EMoamEEZ73f0CkXaXp7hrann" // public: it is the Codex CLI's
	signInAgain = "run `jarvis login --provider codex`"
)

// A Login is a file of tokens, and where they come from.
type Login struct {
	File       string
	Service    string // the base URL that a new login is for
	Issuer     string
	RefreshURL string // if it is not the issuer's
	Originator string // the program's name, as the service is told it
	Proxy      attempt.Proxy
}

// current returns tokens that have not expired.
func (l Login) current(ctx context.Context) (Tokens, error) {
	tokens, err := ReadTokens(l.File)
	if err != nil {
		return Tokens{}, asFault(err)
	} else if tokens.expired() {
		return l.renew(ctx, tokens)
	}
	return tokens, nil
}

// renew returns tokens in place of stale ones. Once the issuer is asked, the old refresh token
// may be spent, so even a cancelled caller waits until the new one is stored.
func (l Login) renew(ctx context.Context, stale Tokens) (tokens Tokens, err error) {
	err = l.rewrite(ctx, func(content []byte) (_ []byte, err error) {
		tokens, err = ReadTokens(l.File)
		switch {
		case err != nil:
			return nil, err
		case tokens.account() != stale.account():
			return nil, &model.Fault{Cause: l.File + " is now another account's login", Remedy: "send the prompt again to use that one"}
		case tokens.Access != stale.Access && !tokens.expired(): // somebody else was first
			return nil, nil
		}
		fresh, err := l.refresh(context.WithoutCancel(ctx), tokens)
		tokens.Access = cmp.Or(fresh.Access, tokens.Access)
		return fresh.writeOver(content), err
	})
	return tokens, cmp.Or(ctx.Err(), asFault(err))
}

func (l Login) refreshURL() string { return cmp.Or(l.RefreshURL, l.Issuer+"/oauth/token") }

func (l Login) refresh(ctx context.Context, stale Tokens) (fresh Tokens, err error) {
	if err := stale.mayGoTo(l.refreshURL()); err != nil {
		return fresh, err
	}
	request := map[string]string{"client_id": clientID, "grant_type": "refresh_token", "refresh_token": stale.Refresh}
	status, err := l.post(ctx, l.refreshURL(), request, &fresh)
	switch {
	case err == nil:
		return fresh, nil
	case status == http.StatusBadRequest || status == http.StatusUnauthorized:
		return fresh, fmt.Errorf("the ChatGPT login in %s has expired or was revoked", l.File)
	}
	return fresh, &model.Fault{Kind: model.Passing, Cause: "cannot refresh the ChatGPT login: " + err.Error(), Remedy: "try again shortly"}
}

// rewrite replaces the file under a lock, unless change returns nothing.
func (l Login) rewrite(ctx context.Context, change func(content []byte) ([]byte, error)) error {
	file, _ := filepath.EvalSymlinks(l.File) // a link must stay one
	file = cmp.Or(file, l.File)
	// The folder takes the lock, since the file is replaced, and a lock file would litter the CLI's home.
	lock := flock.New(filepath.Dir(file), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // closing frees it whatever the error
	// Made first, so that no token is spent where its successor cannot be written.
	pending, err := renameio.NewPendingFile(file, renameio.WithTempDir(filepath.Dir(file)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer pending.Cleanup()         //nolint:errcheck // scratch
	content, _ := os.ReadFile(file) // a new login has none
	if content, err = change(content); err != nil || content == nil {
		return err
	}
	if _, err := pending.Write(content); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func (l Login) client() *http.Client {
	client := attempt.Client(l.Proxy)
	client.Timeout = 30 * time.Second
	return client
}

// post asks the issuer in JSON. Its error never quotes the answer, which may hold a token.
func (l Login) post(ctx context.Context, address string, request, answer any) (status int, err error) {
	const longestAnswer = 1 << 20
	body, _ := json.Marshal(request) // strings always encode
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := l.client().Do(r)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close() //nolint:errcheck // only read
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, longestAnswer)).Decode(answer) != nil {
		err = fmt.Errorf("%s gave no usable answer (%d)", r.URL.Host, response.StatusCode)
	}
	return response.StatusCode, err
}

func asFault(err error) error {
	if _, ok := errors.AsType[*model.Fault](err); ok || err == nil {
		return err
	}
	return &model.Fault{Cause: err.Error(), Remedy: signInAgain}
}
