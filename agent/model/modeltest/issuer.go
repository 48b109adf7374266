package modeltest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
)

// What an Issuer gives out, beside Key as the access token.
const (
	Account    = "account-1"
	DeviceCode = "ABCD-1234"
)

// RefreshToken returns the one that works after n others were issued.
func RefreshToken(n int) string { return fmt.Sprint("refresh-token-", n) }

// An Issuer signs everybody in to Codex, as ChatGPT's does. A refresh token works once.
type Issuer struct {
	*httptest.Server
	// Spent, if set, is called when a refresh token is used up, before the next one is sent.
	Spent func()

	mu                  sync.Mutex
	issued, polls       int
	challenge, redirect string
}

// Issue starts an issuer. The caller closes it.
func Issue() *Issuer {
	i := &Issuer{}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /oauth/authorize": i.authorize, "POST /oauth/token": i.token,
		"POST /api/accounts/deviceauth/usercode": i.userCode, "POST /api/accounts/deviceauth/token": i.poll,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			i.mu.Lock()
			defer i.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			handle(w, r)
		})
	}
	i.Server = httptest.NewServer(routes)
	return i
}

// JWT returns an unsigned token with some claims.
func JWT(claims Args) string {
	return "e30." + base64.RawURLEncoding.EncodeToString([]byte(encode(claims))) + ".x"
}

func challengeOf(verifier string) string {
	sum := sha256.Sum256([]byte(verifier))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func (i *Issuer) authorize(w http.ResponseWriter, r *http.Request) {
	i.challenge, i.redirect = r.FormValue("code_challenge"), r.FormValue("redirect_uri")
	http.Redirect(w, r, i.redirect+"?"+url.Values{"code": {"granted"}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
}

func (i *Issuer) userCode(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprint(w, encode(Args{"device_auth_id": "device", "user_code": DeviceCode, "interval": "0.001"}))
}

func (i *Issuer) poll(w http.ResponseWriter, _ *http.Request) {
	if i.polls++; i.polls == 1 {
		w.WriteHeader(http.StatusForbidden) // pending
		return
	}
	i.challenge, i.redirect = challengeOf("verifier"), i.URL+"/deviceauth/callback"
	_, _ = fmt.Fprint(w, encode(Args{"authorization_code": "granted", "code_verifier": "verifier"}))
}

func (i *Issuer) token(w http.ResponseWriter, r *http.Request) {
	redeems := r.PostFormValue("code") == "granted" && r.PostFormValue("redirect_uri") == i.redirect && challengeOf(r.PostFormValue("code_verifier")) == i.challenge
	var refresh map[string]string
	_ = json.NewDecoder(r.Body).Decode(&refresh) // a code comes as a form
	if !redeems && refresh["refresh_token"] != RefreshToken(i.issued) {
		http.Error(w, encode(Args{"error": Args{"code": "refresh_token_reused"}}), http.StatusUnauthorized)
		return
	}
	i.issued++
	tokens := Args{"access_token": Key, "refresh_token": RefreshToken(i.issued)}
	if redeems {
		tokens["id_token"] = JWT(Args{"https://api.openai.com/auth": Args{"chatgpt_account_id": Account}})
	} else if i.Spent != nil {
		i.Spent()
	}
	_, _ = fmt.Fprint(w, encode(tokens))
}
