package reach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"jarvis/agent/guard"
)

// A Fetcher makes single requests. It keeps no cookies and no connections.
type Fetcher struct {
	Gate
	Proxy    func(*url.URL) (*url.URL, error) // the user's, if they have one
	Timeout  time.Duration
	MaxBytes int // of text
}

// A Request is a GET or a POST.
type Request struct {
	Method string
	URL    *url.URL
	Header map[string]string
	Body   string
	Raw    bool // a page stays HTML
}

// A Response is an answer as text, or the request that it redirects to.
type Response struct {
	Status   string
	Failed   bool
	Type     string
	Text     string
	Cut      bool
	Redirect *Request
}

// Do makes one request. Following a redirect is for the caller, who may have to ask first.
func (f Fetcher) Do(ctx context.Context, r Request) (Response, error) {
	timed, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	response, err := f.exchange(timed, r)
	if refusal, refused := errors.AsType[guard.Refusal](err); refused {
		return response, refusal
	} else if err != nil && timed.Err() != nil && ctx.Err() == nil {
		return response, fmt.Errorf("%s took over %s, which is [limits].fetch_timeout_ms; try later, or another address", r.URL.Host, f.Timeout)
	}
	return response, err
}

func (f Fetcher) exchange(ctx context.Context, r Request) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL.String(), strings.NewReader(r.Body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("User-Agent", "Jarvis")
	for name, value := range r.Header {
		request.Header.Set(name, value)
	}
	transport, err := f.transport(ctx, r.URL)
	if err != nil {
		return Response{}, err
	}
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
	if err != nil {
		return Response{}, fmt.Errorf("cannot reach %s (%w); check the address, or go on without it", r.URL.Host, errors.Unwrap(err))
	}
	defer answer.Body.Close() //nolint:errcheck // only read
	response := Response{Status: answer.Status, Failed: answer.StatusCode >= http.StatusBadRequest, Type: answer.Header.Get("Content-Type")}
	if next, err := answer.Location(); err == nil && answer.StatusCode/100 == 3 {
		response.Redirect, err = r.redirected(next, answer.StatusCode)
		return response, err
	}
	limit := int64(f.MaxBytes) * markupShare
	body, err := io.ReadAll(io.LimitReader(answer.Body, limit+1))
	if err != nil {
		return response, fmt.Errorf("the answer of %s broke off (%w); try again", r.URL.Host, err)
	}
	response.Cut = int64(len(body)) > limit
	return response, response.read(ctx, body, r, f.MaxBytes)
}

func (f Fetcher) transport(ctx context.Context, to *url.URL) (*http.Transport, error) {
	proxy, err := f.Proxy(to)
	if proxy == nil || err != nil {
		return &http.Transport{DialContext: f.Dial, DisableKeepAlives: true, ForceAttemptHTTP2: true}, err
	}
	// A proxy resolves the name itself, so the most that can be judged is what it resolves to here, if anything.
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", to.Hostname())
	for _, address := range addresses {
		if err := f.Policy.CheckAddress(guard.HostOf(to), address); err != nil {
			return nil, err
		}
	}
	return &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true, ForceAttemptHTTP2: true}, nil
}

func (r Request) redirected(to *url.URL, status int) (_ *Request, err error) {
	if status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect {
		r.Method, r.Body = http.MethodGet, ""
	}
	if guard.HostOf(to) != guard.HostOf(r.URL) { // a credential is for the host that it was written for
		r.Header = nil
	}
	r.URL, err = Parse(to.String())
	return &r, err
}
