package web

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"go.lsp.dev/protocol"
)

// Proxies hang up on a connection that is silent for a minute.
const keepAlive = 20 * time.Second

// A socket is a WebSocket that carries JSON. It ends with the client, the server or the daemon.
type socket struct {
	*server
	conn  *websocket.Conn
	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
}

// accept upgrades the request. The caller must call receive, which cleans up.
func (s *server) accept(w http.ResponseWriter, r *http.Request) (*socket, error) {
	daemon, err := s.connect(r.Context())
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		return nil, notWebSocket.because("%s is a WebSocket; connect with a WebSocket client, and let any proxy pass the Upgrade header on", r.URL.Path)
	}
	shake := &handshake{ResponseWriter: w}
	conn, err := websocket.Accept(shake, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // checkSite has seen the origin
	if err != nil {
		return nil, invalid.because("%v; use a client that follows RFC 6455", err)
	}
	conn.SetReadLimit(-1) // readLimited can name the setting
	k := &socket{server: s, conn: conn}
	k.life, k.end = context.WithCancel(r.Context())
	k.tasks.Go(func() { k.keepOpen(daemon.Done()) })
	return k, nil
}

// A handshake drops the library's refusals, which are not JSON.
type handshake struct{ http.ResponseWriter }

func (h *handshake) WriteHeader(status int) {
	if status == http.StatusSwitchingProtocols {
		h.ResponseWriter.WriteHeader(status)
	}
}

func (h *handshake) Write(refusal []byte) (int, error) { return len(refusal), nil }

// Unwrap lets the library take the connection over.
func (h *handshake) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (k *socket) keepOpen(daemonLost <-chan struct{}) {
	for {
		select {
		case <-time.After(keepAlive):
			brief, cancel := context.WithTimeout(k.life, time.Second)
			_ = k.conn.Ping(brief) // it is the traffic that counts, not the answer
			cancel()
		case <-daemonLost:
			k.askToReconnect()
			return
		case <-k.life.Done():
			_ = k.conn.Close(websocket.StatusGoingAway, "the server is stopping") // unless it was the socket that ended first
			return
		}
	}
}

func (k *socket) askToReconnect() {
	_ = k.conn.Close(websocket.StatusServiceRestart, "lost the connection to the daemon; connect again, and resume")
}

// receive hands each frame to handle, in order, until the socket ends. It then waits for the socket's tasks.
func (k *socket) receive(handle func(frame []byte)) {
	defer k.tasks.Wait()
	defer k.end()
	defer k.conn.CloseNow() //nolint:errcheck // it may be closed already
	for {
		_, reader, err := k.conn.Reader(context.WithoutCancel(k.life)) // keepOpen ends it, with a reason
		if err != nil {
			return
		}
		frame, err := k.readLimited(reader)
		if f, failed := errors.AsType[*fault](err); failed {
			_ = k.conn.Close(websocket.StatusMessageTooBig, f.Message) // any other failure has closed it
			return
		}
		handle(frame)
	}
}

// send may be called from any goroutine. It ends the socket of a client that has stopped reading.
func (k *socket) send(frame any) {
	encoded, err := protocol.Marshal(frame)
	if err == nil {
		patience, cancel := context.WithTimeout(k.life, k.writeTimeout())
		defer cancel()
		err = k.conn.Write(patience, websocket.MessageText, encoded)
	}
	if err != nil {
		_ = k.conn.CloseNow()
	}
}
