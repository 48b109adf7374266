package attempt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
)

const (
	// The longest replies take about half of this, at 300 bytes of framing for each token.
	maxResponse = 128 << 20
	maxRefusal  = 64 << 10
	maxRedirect = 5
)

var errTooLong = errors.New("too long")

type proxyKey struct{}

// All attempts share their connections. The proxy comes with each request, since it is a client's setting.
var transport = sync.OnceValue(func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.Proxy = func(r *http.Request) (*url.URL, error) {
		if proxy := r.Context().Value(proxyKey{}).(Proxy); proxy != nil {
			return proxy(r.URL)
		}
		return nil, nil
	}
	return t
})

// A Proxy chooses the proxy for an address. A nil one chooses none.
type Proxy func(*url.URL) (*url.URL, error)

// RoundTrip implements http.RoundTripper.
func (p Proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	return transport().RoundTrip(r.WithContext(context.WithValue(r.Context(), proxyKey{}, p)))
}

// Client returns a client that follows no redirect to another host, which would be sent the key.
func Client(proxy Proxy) *http.Client {
	return &http.Client{Transport: proxy, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if first := via[0]; next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme || next.Method != first.Method || len(via) > maxRedirect {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// Post sends a request as JSON, and returns the stream that answers it.
func (a *Attempt) Post(ctx context.Context, address string, body any) (io.Reader, error) {
	_ = a.response.Close() // of an earlier request, which was refused
	a.response = response{heard: a.response.heard}
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "jarvis")
	maps.Copy(request.Header, a.Header)
	answer, err := Client(a.endpoint.Proxy).Do(request)
	if err != nil {
		return nil, err
	}
	a.response.Response = answer
	if answer.StatusCode >= http.StatusMultipleChoices {
		said, _ := io.ReadAll(io.LimitReader(&a.response, maxRefusal)) // the status says enough by itself
		refused, _ := parseRefusal(said)
		refused.status, refused.header = answer.StatusCode, answer.Header
		return nil, refused
	}
	return &a.response, nil
}

// A response reads a body within bounds, and keeps its end, where an error would be.
type response struct {
	*http.Response
	heard  func()
	size   int
	tail   []byte
	frames int
}

func (r *response) Read(buffer []byte) (int, error) {
	n, err := r.Body.Read(buffer)
	r.heard()
	r.tail = append(r.tail[max(0, len(r.tail)-maxRefusal):], buffer[:n]...)
	if r.size += n; r.size > maxResponse {
		return 0, errTooLong
	}
	return n, err
}

func (r *response) Close() error {
	if r.Response == nil {
		return nil
	}
	return r.Body.Close()
}
