package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func setSafetyHeaders(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// checkSite refuses a request that is for another host, as after DNS rebinding, or from another origin's page.
// http.CrossOriginProtection would let every GET through, and so every WebSocket.
func (s *server) checkSite(r *http.Request) error {
	own := s.ownOrigin(r)
	if own == "" {
		return forbidden.because("this server does not answer for the host %q; if it should, add its origin to [server].origins", r.Host)
	}
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, own) && !slices.Contains(s.Origins, origin) {
		return forbidden.because("a page from %q may not use this server; if that is a proxy's address, add it to [server].origins", origin)
	}
	return nil
}

// ownOrigin returns the origin that a request was sent to, or "" if that is not one of this server's.
func (s *server) ownOrigin(r *http.Request) string {
	for _, origin := range s.Origins {
		if _, host, _ := strings.Cut(origin, "://"); strings.EqualFold(host, r.Host) {
			return origin
		}
	}
	// Any port will do, since a tunnel or a container changes it.
	name := hostname(r.Host)
	reached, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if name != "" && (name == "localhost" || net.ParseIP(name).IsLoopback() || name == hostname(s.Addr) || name == hostname(reached.String())) {
		return "http://" + r.Host
	}
	return ""
}

func hostname(address string) string { return strings.ToLower((&url.URL{Host: address}).Hostname()) }

// guarded lets only those in who have the token, and counts their requests. A stranger's do not count, or they could use up the rate.
func guarded(handle handler) handler {
	return func(s *server, w http.ResponseWriter, r *http.Request) error {
		if !s.hasToken(r) && !s.isSignedIn(r) {
			return unauthorized.because("the token is missing or wrong; send `Authorization: Bearer TOKEN`, or open the link that `jarvis serve` printed")
		}
		if err := s.countRequest(); err != nil {
			return err
		}
		return handle(s, w, r)
	}
}

func (s *server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && sameSecret(strings.TrimSpace(token), s.token)
}

// sameSecret takes a time that tells nothing of the secret, not even its length.
func sameSecret(given, secret string) bool {
	x, y := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return hmac.Equal(x[:], y[:])
}

// keyParameter carries the page's key. It is in the query because WebSocket and EventSource can set no header.
const keyParameter = "key"

// signIn swaps the token for two halves, each useless alone. A browser sends a cookie to every port of a host,
// and so to the servers that the agent starts. The key goes to the page's storage, which no other port can read.
func (s *server) signIn(w http.ResponseWriter, r *http.Request, token string) error {
	if !sameSecret(token, s.token) {
		return unauthorized.because("this link's token is wrong or out of date; open the link that the running `jarvis serve` printed")
	}
	const month = 30 * 24 * 60 * 60
	cookie := &http.Cookie{
		Name: cookieName(r), Value: rand.Text(), Path: "/", MaxAge: month,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(s.ownOrigin(r), "https:"),
	}
	http.SetCookie(w, cookie)
	http.Redirect(w, r, "/ui/#"+keyParameter+"="+s.keyOf(cookie), http.StatusSeeOther)
	return nil
}

func (s *server) isSignedIn(r *http.Request) bool {
	key := r.URL.Query().Get(keyParameter)
	return slices.ContainsFunc(r.CookiesNamed(cookieName(r)), func(c *http.Cookie) bool { return sameSecret(key, s.keyOf(c)) })
}

func (s *server) keyOf(cookie *http.Cookie) string {
	mac := hmac.New(sha256.New, []byte(s.token))
	mac.Write([]byte(cookie.Value))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// cookieName has the port in it, so that signing in to one workspace does not sign out of another.
func cookieName(r *http.Request) string { return "jarvis" + (&url.URL{Host: r.Host}).Port() }
