package web

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpguts"

	"jarvis/daemon/config"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func isInvalid(t *testing.T, err error) {
	t.Helper()
	Equal(t, faultOf(err).Kind, invalid.name)
	Contains(t, err.Error(), "; ") // a remedy
}

// Only this machine's names and the configured origin get in, and only from their own pages.
func FuzzSite(f *testing.F) {
	const team = "https://jarvis.example"
	for _, seed := range [][2]string{
		{"localhost:7001", "http://localhost:7001"}, {"[::1]:9", ""}, {"jarvis.example", team}, {"127.0.0.1.example", "null"}, {"localhost:1@example", ""}, {"127.0.0.1", "http://127.0.0.1:3000"},
	} {
		f.Add(seed[0], seed[1])
	}
	s := &server{Server: config.Server{Addr: "127.0.0.1:7001", Origins: []string{team}}}
	reached := context.WithValue(f.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 7001})
	own := regexp.MustCompile(`(?i)^(\[?(localhost|127\.\d+\.\d+\.\d+|[0:]+[.0:]*1|[0:]+ffff:(127\.|7f)[\w.:]+)\]?(:\d*)?|jarvis\.example)$`)
	f.Fuzz(func(t *testing.T, host, origin string) {
		if !httpguts.ValidHostHeader(host) {
			t.Skip("net/http refuses it")
		}
		if err := s.checkSite((&http.Request{Host: host, Header: http.Header{"Origin": {origin}}}).WithContext(reached)); err != nil {
			Equal(t, faultOf(err).Kind, forbidden.name)
		} else if !own.MatchString(host) || origin != "" && !strings.EqualFold(origin, team) && !strings.EqualFold(origin, "http://"+host) {
			t.Fatal("it was let in")
		}
	})
}

// A request is refused as invalid, or means the same when it is written out again. A value in the query means what it does in the body.
func FuzzBind(f *testing.F) {
	f.Add("\ufeff"+`{"content":"hi","queue":true,"overrides":{"max_iterations":3},"images":[{"data":"AA=="}]}`, "plan&team=0")
	f.Add(`{"content":1}`, "content=a%zz")
	f.Add(``, "content=%E4%BB%B7&key=k")
	s := &server{Server: config.Server{BodyBytes: 1 << 20}}
	bound := func(body, query string) (message, error) {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.URL.RawQuery = query
		return bind[message](s, r)
	}
	f.Fuzz(func(t *testing.T, body, query string) {
		if got, err := bound(body, query); err != nil {
			isInvalid(t, err)
		} else {
			written, err := json.Marshal(got)
			Check(t, err)
			again, err := bound(string(written), "")
			Check(t, err)
			rewritten, err := json.Marshal(again)
			Check(t, err)
			Equal(t, string(rewritten), string(written))
		}
		if utf8.ValidString(query) {
			got, err := bound("", "content="+url.QueryEscape(query))
			Check(t, err)
			Equal(t, got.Content, query)
		}
	})
}

// A frame reaches the handler of its type with all that it says, or is refused as invalid.
func FuzzFrame(f *testing.F) {
	for _, seed := range []string{`{"type":"user","content":"hi","queue":true}`, `{"type":"cancel"}`, `{"content":"a","type":"user","extra":1}`, `[]`, `{"type":"user","content":"\ud800"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var got, want struct {
			Type    string `json:"type"`
			Content string `json:"content"`
		}
		err := dispatch(map[string]frameHandler{
			"user":   frameOf(func(frame userFrame) error { got.Type, got.Content = "user", frame.Content; return nil }),
			"cancel": frameOf(func(wire.None) error { got.Type = "cancel"; return nil }),
		}, encoded)
		if err != nil {
			isInvalid(t, err)
		} else {
			Check(t, json.Unmarshal(encoded, &want))
		}
		Equal(t, got, want)
	})
}

func FuzzLastEventID(f *testing.F) {
	f.Add("tax:12", "")
	f.Add("12", "tax")
	f.Add("other:-1", "tax")
	f.Fuzz(func(t *testing.T, id, inPath string) {
		r := &http.Request{Header: http.Header{http.CanonicalHeaderKey(lastEventID): {id}}}
		r.SetPathValue("id", inPath)
		from, err := resumedFrom(r)
		if err != nil {
			isInvalid(t, err)
		} else if from.After < 0 || from.Conversation == "" || inPath != "" && from.Conversation != inPath || !strings.HasSuffix(id, strconv.FormatInt(from.After, 10)) {
			t.Fatalf("it resumes from %+v", from)
		}
	})
}
