package lsp

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"jarvis/agent"
	"jarvis/lsp/wire"
)

type handler func(s *session, ctx context.Context, params []byte) (any, error)

type route struct {
	name   string
	handle handler
}

var handlers = table(
	request(protocol.MethodInitialize, (*session).initialize),
	notification(protocol.MethodInitialized, (*session).initialized),
	request(protocol.MethodShutdown, func(*session, context.Context, wire.None) (any, error) { return nil, nil }),
	notification(protocol.MethodExit, func(s *session, _ wire.None) { s.end() }),
	notification(protocol.MethodTextDocumentDidOpen, (*session).didOpen),
	notification(protocol.MethodTextDocumentDidChange, (*session).didChange),
	notification(protocol.MethodTextDocumentDidSave, (*session).didSave),
	notification(protocol.MethodTextDocumentDidClose, (*session).didClose),
	request(protocol.MethodTextDocumentCodeAction, (*session).codeActions),
	request(protocol.MethodTextDocumentHover, (*session).hover),
	request(protocol.MethodTextDocumentDefinition, (*session).goToDefinition),
	request(protocol.MethodTextDocumentReferences, (*session).findReferences),
	request(protocol.MethodTextDocumentDocumentSymbol, (*session).documentSymbols),
	request(protocol.MethodWorkspaceSymbol, (*session).workspaceSymbols),
	request(protocol.MethodWorkspaceExecuteCommand, (*session).executeCommand),
	notification(protocol.MethodWindowWorkDoneProgressCancel, (*session).cancelProgress),
	notification(MethodClean, (*session).noteClean),
	notification(MethodReplayed, (*session).noteReplayed),

	method(wire.DaemonHello, (*session).greet),
	method(wire.DaemonStatus, (*session).status),
	method(wire.DaemonStop, (*session).stop),
	method(wire.IndexStatus, (*session).indexStatus),
	method(wire.IndexDefinitions, (*session).definitions),
	method(wire.IndexReferences, (*session).references),
	method(wire.IndexUnparsed, (*session).unparsed),
	method(wire.IndexSymbols, (*session).symbols),
	method(wire.IndexOutline, (*session).outline),
	method(wire.IndexGrep, (*session).grep),
	method(wire.IndexImpact, (*session).impact),
	method(wire.IndexLocate, (*session).locate),
	method(wire.IndexComplete, (*session).complete),
	method(wire.ProviderList, (*session).listProviders),
	notification(string(wire.DiagnosticsReport), (*session).noteDiagnostics),
	notification(string(wire.BufferDirty), (*session).noteDirty),
	method(wire.IndexMap, (*session).outlineAll),
	method(wire.IndexModules, (*session).modules),
	method(wire.OverviewRead, (*session).readOverview),
	method(wire.MarkdownParse, (*session).parseMarkdown),
	method(wire.TurnStart, (*session).startTurn),
	method(wire.TurnAwait, (*session).awaitTurn),
	method(wire.QueueDrop, (*session).dropQueued),
	method(wire.QuestionAnswer, (*session).answer),
	method(wire.TurnCancel, (*session).cancelTurn),
	method(wire.EventsRead, (*session).readEvents),
	method(wire.ApprovalDecide, (*session).decide),
	method(wire.ToolList, (*session).listTools),
	method(wire.ToolCall, (*session).callTool),
	method(wire.SkillList, (*session).listSkills),
	method(wire.BufferOffer, (*session).offerBuffers),
	method(wire.HealthGet, (*session).health),
	method(wire.TurnRate, (*session).rate),
	method(wire.MemoryList, (*session).listMemories),
	method(wire.MemoryGet, (*session).getMemory),
	method(wire.MemoryForget, (*session).forgetMemory),
	method(wire.MemoryRecall, (*session).recall),
	method(wire.GrantsList, (*session).listGrants),
	method(wire.GrantsForget, (*session).forgetGrants),
	method(wire.JobStop, (*session).stopJob),
	method(wire.ProjectCheck, (*session).check),
	method(wire.ProjectFix, (*session).fix),
	method(wire.DraftVerify, (*session).verify),
	method(wire.DraftGet, (*session).getDraft),
	method(wire.DraftFile, (*session).getFile),
	method(wire.DraftAccept, (*session).accept),
	method(wire.DraftReject, (*session).reject),
	method(wire.DraftRetry, (*session).retry),
	method(wire.LandingUndo, (*session).undo),
	method(wire.LandingRedo, (*session).redo),
	method(wire.TodoList, (*session).listTodos),
	method(wire.TodoAdd, (*session).addTodo),
	method(wire.TodoUpdate, (*session).updateTodo),
	method(wire.TodoDelete, (*session).deleteTodos),
	method(wire.ConversationList, (*session).listConversations),
	method(wire.ConversationCreate, (*session).createConversation),
	method(wire.ConversationMessages, (*session).messages),
	method(wire.ConversationCompact, (*session).compact),
	method(wire.ConversationGet, (*session).getConversation),
	method(wire.ConversationDelete, (*session).deleteConversation),
	method(wire.ConversationPrompts, (*session).prompts),
	method(wire.ConversationRewind, (*session).rewind),
	method(wire.DocumentExport, (*session).exportDocument),
	method(wire.DocumentImport, (*session).importDocument),
)

func table(routes ...route) map[string]handler {
	byName := map[string]handler{}
	for _, r := range routes {
		byName[r.name] = r.handle
	}
	return byName
}

func method[P, R any](name wire.Method[P, R], handle func(*session, context.Context, P) (R, error)) route {
	return request(string(name), handle)
}

func request[P, R any](name string, handle func(*session, context.Context, P) (R, error)) route {
	return route{name, func(s *session, ctx context.Context, raw []byte) (any, error) {
		var params P
		if len(raw) > 0 && string(raw) != "null" {
			if err := decode(raw, &params); err != nil {
				return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "wrong parameters for %s: %v", name, err)
			}
		}
		return handle(s, ctx, params)
	}}
}

// decode passes over unknown fields, except where a misspelt one would widen what is changed.
func decode(raw []byte, params any) error {
	switch params.(type) {
	case *wire.AcceptParams, *wire.RejectParams, *wire.UndoParams, *wire.RewindParams, *wire.QueueParams:
		return json.Unmarshal(raw, params, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	}
	return protocol.Unmarshal(raw, params)
}

func notification[P any](name string, handle func(*session, P)) route {
	return request(name, func(s *session, _ context.Context, params P) (any, error) {
		handle(s, params)
		return nil, nil
	})
}

// dispatch runs notifications on the reading goroutine, in order, and requests
// on their own, where they may call the client back.
func (s *session) dispatch(ctx context.Context, message *jsonrpc2.Request) (any, error) {
	if message.IsCall() {
		jsonrpc2.Async(ctx)
		s.awaitEditors(message.Method())
	}
	handle := handlers[message.Method()]
	if handle == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "this daemon (%s) has no method %s", s.Welcome.Version, message.Method())
	}
	result, err := handle(s, ctx, message.Params())
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err == nil || coded {
		return result, err
	}
	if ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	data, _ := protocol.Marshal(wire.Refusal{Kind: string(agent.KindOf(err))}) // plain values always encode
	return nil, &jsonrpc2.Error{Code: wire.CodeRefused, Message: err.Error(), Data: data}
}

// contain keeps the connection open after a panic or a notification's error. The library would close it.
func (s *session) contain(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, message *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if err != nil && !message.IsCall() {
				s.Logger.Debug("notification dropped", "method", message.Method(), "error", err)
				err = nil
			}
		}()
		defer s.survive(message.Method(), &err)
		return handle(ctx, message)
	}
}

// survive, when deferred, logs a panic and makes it the error, if there is one to set.
func (s *session) survive(what string, err *error) {
	if r := recover(); r != nil {
		s.Logger.Error("panic in a handler", "method", what, "panic", r, "stack", string(debug.Stack()))
		if err != nil {
			*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "a bug in Jarvis (%v); `jarvis logs` has the details", r)
		}
	}
}
