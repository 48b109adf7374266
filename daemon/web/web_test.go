package web

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tmaxmax/go-sse"

	"jarvis/agent/model/modeltest"
	"jarvis/daemon/client"
	"jarvis/daemon/config"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

func TestMain(m *testing.M) { os.Exit(Isolated{M: m}.Run()) }

const (
	token = "the-token-0123456789"
	shop  = "-- cart.py --\ndef total():\n    return 0\n-- pay.py --\nfrom cart import total\ntotal()\n"
)

var edit = modeltest.Use("fs.edit", modeltest.Args{"path": "cart.py", "old_string": "return 0", "new_string": "return 1"})

// A door is a server in front of a real daemon, and a client of it.
type door struct {
	*daemontest.World
	t    *testing.T
	url  string
	http *http.Client
	stop func()
}

func start(t *testing.T, script ...modeltest.Step) door {
	t.Parallel()
	w := daemontest.Start(t, shop, script...)
	w.Env = append(w.Env, "JARVIS_VERIFY=off")
	return door{World: w, t: t}.another("")
}

// another opens one more door to the same daemon, with the lines of a settings file.
func (d door) another(settings string) door {
	dir := d.t.TempDir()
	Write(d.t, dir, "config.toml", settings)
	loaded, err := config.Load(config.Source{Environ: d.Env, File: dir + "/config.toml"}, d.Root)
	Check(d.t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(d.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	daemon := client.Options{Workspace: d.Root, Environ: d.Env, ConfigFile: dir + "/config.toml", Program: "/nonexistent", Version: "1.0.0"}
	go func() { served <- Serve(ctx, listener, Options{Settings: loaded.Server, Token: token, Daemon: daemon}) }()
	d.url = "http://" + listener.Addr().String()
	d.http = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	d.stop = sync.OnceFunc(func() { cancel(); Check(d.t, <-served) })
	d.t.Cleanup(d.stop)
	return d
}

// request takes a line such as "GET /health", and headers such as "Origin: null", which replace the token's if they name it.
func (d door) request(line, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(d.t.Context(), method, d.url+path, strings.NewReader(body))
	Check(d.t, err)
	for _, header := range append([]string{"Authorization: Bearer " + token, "Content-Type: application/json"}, headers...) {
		name, value, _ := strings.Cut(header, ":")
		if r.Header.Set(name, strings.TrimSpace(value)); name == "Host" {
			r.Host = strings.TrimSpace(value)
		}
	}
	if body == "" {
		r.Header.Del("Content-Type")
	}
	return r
}

const noToken = "Authorization:"

type response struct {
	*http.Response
	text string
}

func (d door) send(r *http.Request) response {
	d.t.Helper()
	got, err := d.http.Do(r)
	Check(d.t, err)
	text, err := io.ReadAll(got.Body)
	Check(d.t, err)
	Check(d.t, got.Body.Close())
	return response{got, string(text)}
}

// expect makes a request, whose answer must have a status and contain some parts. A failure must be JSON.
func (d door) expect(status int, r *http.Request, parts ...string) response {
	d.t.Helper()
	got := d.send(r)
	if got.StatusCode != status {
		d.t.Fatalf("%s %s gave %d, not %d: %s", r.Method, r.URL.RequestURI(), got.StatusCode, status, got.text)
	}
	if status >= http.StatusBadRequest {
		Equal(d.t, got.Header.Get("Content-Type"), "application/json")
		Equal(d.t, decoded[fault](d.t, got.text).Kind != "", true)
	}
	Contains(d.t, got.text, parts...)
	return got
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// A frame is an event, or anything else that a stream carries.
type frame struct {
	Type, ID, Conversation, Content, Message, Kind, Outcome string
	Seq                                                     int64
	Running                                                 bool

	eventID string
}

type source func() frame

// until returns the frames up to and including the next of a type.
func (next source) until(t *testing.T, wanted string) (frames frames) {
	t.Helper()
	for {
		f := next()
		if frames = append(frames, f); f.Type == wanted {
			return frames
		} else if f.Type == "" || f.Type == "error" {
			t.Fatalf("no %s came: %+v", wanted, frames)
		}
	}
}

type frames []frame

func (f frames) last() frame { return f[len(f)-1] }

func (f frames) numbers() (all []int64) {
	for _, one := range f {
		all = append(all, one.Seq)
	}
	return all
}

func (f frames) of(wanted string) frames {
	return slices.DeleteFunc(slices.Clone(f), func(one frame) bool { return one.Type != wanted })
}

// listen opens an event stream. Its source gives an empty frame at the end.
func (d door) listen(r *http.Request) (next source, hangUp func()) {
	d.t.Helper()
	got, err := d.http.Do(r)
	Check(d.t, err)
	Equal(d.t, got.Header.Get("Content-Type"), "text/event-stream")
	pull, stop := iter.Pull2(iter.Seq2[sse.Event, error](sse.Read(got.Body, &sse.ReadConfig{MaxEventSize: 64 << 20})))
	hangUp = func() { stop(); _ = got.Body.Close() }
	d.t.Cleanup(hangUp)
	return func() frame {
		e, err, more := pull()
		if !more || err != nil {
			return frame{}
		}
		f := decoded[frame](d.t, e.Data)
		f.eventID = e.LastEventID
		return f
	}, hangUp
}

type peer struct {
	*websocket.Conn
	t *testing.T
}

func (d door) dial(path string, headers ...string) peer {
	d.t.Helper()
	conn, _, err := websocket.Dial(d.t.Context(), d.url+path, &websocket.DialOptions{HTTPClient: d.http, HTTPHeader: d.request("GET /", "", headers...).Header})
	Check(d.t, err)
	conn.SetReadLimit(-1)
	d.t.Cleanup(func() { _ = conn.CloseNow() })
	return peer{conn, d.t}
}

func (p peer) say(text string) {
	p.t.Helper()
	Check(p.t, p.Write(p.t.Context(), websocket.MessageText, []byte(text)))
}

func (p peer) next() (f frame) {
	p.t.Helper()
	Check(p.t, wsjson.Read(p.t.Context(), p.Conn, &f))
	return f
}

func (p peer) until(wanted string) frames { p.t.Helper(); return source(p.next).until(p.t, wanted) }

// ask sends a frame, and returns the next as it came.
func (p peer) ask(text string) string {
	p.t.Helper()
	p.say(text)
	_, answer, err := p.Read(p.t.Context())
	Check(p.t, err)
	return string(answer)
}

// closed reads to the end, and returns why that came.
func (p peer) closed() error {
	for {
		if _, _, err := p.Read(p.t.Context()); err != nil {
			return err
		}
	}
}
