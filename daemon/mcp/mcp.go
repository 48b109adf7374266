// Package mcp is the door for other agents: it lends them Jarvis's tools over the Model Context Protocol.
//
// It is a client of the daemon, and needs no model. Each run has one conversation, whose draft takes its edits.
package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/daemon/client"
	"jarvis/daemon/internal/redial"
	"jarvis/lsp/wire"
)

const instructions = "Jarvis keeps a live index of this workspace, with the typing that the user has not saved. " +
	"Its code tools find definitions, references and affected tests faster and more exactly than a text search. " +
	"Edits made with these tools go to a draft, which the user reviews in their editor: they are not on disk until accepted, " +
	"so only these tools, shell.exec among them, see them. Where a tool's text says fs_read, it means fs.read, and so on."

// As for the daemon's own frames, less their envelope.
const maxLineBytes = 63 << 20

type door struct {
	daemon *redial.Line

	mu           sync.Mutex
	conversation string // made at the first call
}

// Serve answers one client until it hangs up or ctx ends.
func Serve(ctx context.Context, daemon client.Options, in io.ReadCloser, out io.WriteCloser) error {
	d := &door{daemon: &redial.Line{Options: daemon}}
	defer d.daemon.Close()
	tools, err := redial.Call(ctx, d.daemon, wire.ToolList, wire.None{})
	if err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "jarvis", Title: "Jarvis", Version: daemon.Version}, &sdk.ServerOptions{Instructions: instructions})
	dotted := map[string]string{}
	for _, t := range tools {
		dotted[strings.ReplaceAll(t.Name, ".", "_")] = t.Name
		server.AddTool(&sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema, Annotations: hints(t.Effect)}, d.call)
	}
	// Some clients pass on the name that their model was given, which can have no dot.
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil && dotted[call.Params.Name] != "" {
				call.Params.Name = dotted[call.Params.Name]
			}
			return next(ctx, method, request)
		}
	})
	if err := server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out, MaxLineLength: maxLineBytes}); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func hints(effect string) *sdk.ToolAnnotations {
	leaves := effect == "runs" || effect == "reaches"
	return &sdk.ToolAnnotations{ReadOnlyHint: effect == "reads", DestructiveHint: &leaves, OpenWorldHint: &leaves}
}

// call gives every failure as a result, which the client's model can read.
func (d *door) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	result, err := d.try(ctx, request)
	if wire.KindOf(err) == wire.NotFound { // the user has deleted the conversation
		result, err = d.try(ctx, request)
	}
	if err != nil {
		result = wire.CallResult{Content: err.Error(), Error: true}
	}
	content := []sdk.Content{&sdk.TextContent{Text: result.Content}}
	for _, image := range result.Images {
		content = append(content, &sdk.ImageContent{Data: image.Data, MIMEType: image.MediaType})
	}
	if result.News != "" {
		content = append(content, &sdk.TextContent{Text: result.News})
	}
	return &sdk.CallToolResult{Content: content, IsError: result.Error}, ctx.Err()
}

func (d *door) try(ctx context.Context, request *sdk.CallToolRequest) (wire.CallResult, error) {
	conversation, err := d.open(ctx, request.ClientInfo())
	if err != nil {
		return wire.CallResult{}, err
	}
	result, err := redial.Call(ctx, d.daemon, wire.ToolCall, wire.CallParams{Conversation: conversation, Name: request.Params.Name, Arguments: request.Params.Arguments})
	d.mu.Lock()
	defer d.mu.Unlock()
	if wire.KindOf(err) == wire.NotFound && d.conversation == conversation {
		d.conversation = ""
	}
	return result, err
}

func (d *door) open(ctx context.Context, by *sdk.Implementation) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.conversation != "" {
		return d.conversation, nil
	}
	name := "another agent"
	if by != nil && by.Name != "" {
		name = by.Name
	}
	made, err := redial.Call(ctx, d.daemon, wire.ConversationCreate, wire.CreateParams{Client: name + ", over MCP"})
	d.conversation = made.ID
	return made.ID, err
}
