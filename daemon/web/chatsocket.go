package web

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jarvis/lsp/wire"
)

// upgrading is a route that becomes a WebSocket.
func upgrading(pattern string, handle handler, summary string) route {
	return route{pattern: pattern, summary: summary, request: reflect.TypeFor[wire.None](), status: http.StatusSwitchingProtocols, handle: handle}
}

// A chatSocket is in one conversation at a time, and is sent all of its events, whichever door causes them.
// Frames are handled one by one, so only ended needs to be atomic.
type chatSocket struct {
	*socket
	conversation string // "" until the first prompt
	unfollow     func()
	begun        int64        // the lowest number that an event of the last turn begun here can have
	ended        atomic.Int64 // the number of the last turn's end that was sent
}

func (s *server) serveChatSocket(w http.ResponseWriter, r *http.Request) error {
	k, err := s.accept(w, r)
	if err != nil {
		return err
	}
	c := &chatSocket{socket: k, unfollow: func() {}}
	handlers := c.handlers()
	k.receive(func(frame []byte) {
		err := s.countRequest()
		if err == nil {
			err = dispatch(handlers, frame)
		}
		if err != nil {
			k.send(refusalOf(err))
		}
	})
	return nil
}

func (c *chatSocket) handlers() map[string]frameHandler {
	return map[string]frameHandler{
		"user": frameOf(c.user), "reset": frameOf(c.reset), "new": frameOf(c.create), "resume": frameOf(c.resume),
		"approve": frameOf(c.decide(true)), "deny": frameOf(c.decide(false)), "answer": frameOf(c.answer), "cancel": frameOf(c.cancel),
	}
}

type frameHandler struct {
	fields reflect.Type
	handle func(fields []byte) error
}

func frameOf[F any](handle func(F) error) frameHandler {
	return frameHandler{reflect.TypeFor[F](), func(fields []byte) error {
		var frame F
		if err := decode(fields, &frame, json.RejectUnknownMembers(true)); err != nil {
			return err
		}
		return handle(frame)
	}}
}

func dispatch(handlers map[string]frameHandler, encoded []byte) error {
	var frame struct {
		Type   string         `json:"type"`
		Fields jsontext.Value `json:",embed"` //nolint:staticcheck // an option of this JSON package
	}
	if err := decode(encoded, &frame); err != nil {
		return err
	}
	handle := handlers[frame.Type].handle
	if handle == nil {
		return invalid.because("%q is no type of frame; use one of %s", frame.Type, strings.Join(slices.Sorted(maps.Keys(handlers)), ", "))
	}
	return handle(frame.Fields)
}

// A notice says which conversation the socket is now in.
type notice struct {
	Type    string `json:"type"`
	ID      string `json:"id,omitzero"`
	Seq     int64  `json:"seq,omitzero"` // of its last stored event
	Running bool   `json:"running,omitzero"`
}

type userFrame struct {
	Content string `json:"content"`
	Queue   bool   `json:"queue"`
	Steer   bool   `json:"steer"`
	turnOptions
}

func (c *chatSocket) user(frame userFrame) error {
	if !frame.Queue && !frame.Steer {
		if err := c.checkIdle(); err != nil {
			return err
		}
	}
	steer := frame.Steer && c.conversation != "" // or the daemon would choose somebody else's turn
	asked := message{Conversation: c.conversation, Content: frame.Content, Queue: frame.Queue, Steer: steer, Attended: true, turnOptions: frame.turnOptions}
	turn, err := asked.begin(c.life, c.server)
	if err != nil {
		return err
	}
	if c.conversation == "" {
		c.follow(turn)
	}
	if turn.Queued == 0 {
		c.begun = turn.After + 1
	}
	return nil
}

func (c *chatSocket) reset(wire.None) error {
	if err := c.checkIdle(); err != nil {
		return err
	}
	c.leave(notice{Type: "reset"})
	return nil
}

type newFrame struct {
	ID     string `json:"id"`
	System string `json:"system"`
}

func (c *chatSocket) create(frame newFrame) error {
	if err := c.checkIdle(); err != nil {
		return err
	}
	made, err := call(c.life, c.server, wire.ConversationCreate, wire.CreateParams{ID: frame.ID, System: frame.System})
	if err != nil {
		return err
	}
	c.leave(notice{Type: "started", ID: made.ID, Seq: made.Seq})
	c.follow(wire.Turn{Conversation: made.ID, After: made.Seq})
	return nil
}

type resumeFrame struct {
	ID    string `json:"id"`
	After *int64 `json:"after"`
}

func (c *chatSocket) resume(frame resumeFrame) error {
	if err := c.checkIdle(); err != nil {
		return err
	} else if frame.ID == "" {
		return invalid.because("id is missing; give that of a conversation, from GET /v1/conversations")
	}
	named := wire.ConversationParams{Conversation: frame.ID}
	listed, err := call(c.life, c.server, wire.ConversationGet, named)
	if err != nil {
		return err
	}
	from := wire.Turn{Conversation: listed.ID, After: listed.Seq}
	if frame.After != nil {
		if err := checkReached(listed, *frame.After); err != nil {
			return err
		}
		from.After = *frame.After
	} else if listed.Running { // from its start, or the client might miss the approval that it waits for
		begun, err := call(c.life, c.server, wire.ConversationPrompts, named)
		if err != nil {
			return err
		}
		for _, prompt := range begun.Prompts {
			from.After = min(prompt.Seq-1, listed.Seq)
		}
	}
	c.leave(notice{Type: "resumed", ID: listed.ID, Seq: listed.Seq, Running: listed.Running})
	c.follow(from)
	return nil
}

type decisionFrame struct {
	ToolCallID string `json:"tool_call_id"`
	Reason     string `json:"reason"`
	Scope      string `json:"scope"`
}

func (c *chatSocket) decide(approve bool) func(decisionFrame) error {
	return func(frame decisionFrame) error {
		if frame.ToolCallID == "" {
			return invalid.because("tool_call_id is missing; give the id of the approval_request")
		}
		return tell(c, wire.ApprovalDecide, wire.Decision{Conversation: c.conversation, ID: frame.ToolCallID, Approve: approve, Reason: frame.Reason, Scope: frame.Scope})
	}
}

type answerFrame struct {
	ID      string `json:"id"`
	Content string `json:"content"`
}

func (c *chatSocket) answer(frame answerFrame) error {
	return tell(c, wire.QuestionAnswer, wire.Answer{Conversation: c.conversation, ID: frame.ID, Content: frame.Content})
}

func (c *chatSocket) cancel(wire.None) error {
	return tell(c, wire.TurnCancel, wire.ConversationParams{Conversation: c.conversation})
}

// tell makes a request whose result the client learns from the events.
func tell[P, R any](c *chatSocket, method wire.Method[P, R], params P) error {
	if c.conversation == "" { // the daemon would choose one
		return conflict.because("this socket is in no conversation; send user, new or resume first")
	}
	_, err := call(c.life, c.server, method, params)
	return err
}

// checkIdle takes a turn to last until the client has been sent its end.
func (c *chatSocket) checkIdle() error {
	if c.conversation == "" {
		return nil
	}
	listed, err := call(c.life, c.server, wire.ConversationGet, wire.ConversationParams{Conversation: c.conversation})
	if wire.KindOf(err) == wire.NotFound { // a client must be able to leave one that was deleted
		return nil
	} else if err == nil && (listed.Running || c.ended.Load() < c.begun) {
		return conflict.because("turn in progress")
	}
	return err
}

// leave sends a notice, after the last event of the old conversation.
func (c *chatSocket) leave(n notice) {
	c.unfollow()
	c.conversation, c.begun = "", 0
	c.ended.Store(0)
	c.send(n)
}

func (c *chatSocket) follow(from wire.Turn) {
	ctx, cancel := context.WithCancel(c.life)
	stopped := make(chan struct{})
	c.conversation, c.unfollow = from.Conversation, func() { cancel(); <-stopped }
	c.tasks.Go(func() {
		defer close(stopped)
		for batch, err := range c.subscribe(ctx, from) {
			if err != nil && ctx.Err() == nil {
				c.lose(err)
			}
			for _, e := range batch {
				if e.endsTurn() {
					c.ended.Store(e.Seq)
				}
				c.send(e)
			}
		}
	})
}

// lose tells the client that its events have stopped. Unless the conversation is gone, it must connect again to get the rest.
func (c *chatSocket) lose(err error) {
	if c.send(refusalOf(err)); wire.KindOf(err) != wire.NotFound {
		c.askToReconnect()
	}
}
