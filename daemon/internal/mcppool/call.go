package mcppool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jarvis/agent/event"
	"jarvis/agent/tool"
	"jarvis/lsp/wire"
)

func (p *Pool) offer(spec Spec, t listed) tool.Foreign {
	return tool.Foreign{
		Name: spec.Prefix + "." + t.Name, Description: t.Description, Schema: json.RawMessage(t.Schema), ReadOnly: t.ReadOnly,
		Call: func(ctx context.Context, arguments json.RawMessage) (tool.Result, error) {
			// It may have ended while the user was deciding.
			result, err := p.want(spec).call(ctx, &sdk.CallToolParams{Name: t.Name, Arguments: arguments})
			if err != nil {
				return result, fmt.Errorf("the MCP server %s failed: %s", spec.Prefix, spec.redact(err.Error()))
			}
			result.Text = spec.redact(result.Text)
			return result, nil
		},
	}
}

func (s *server) call(ctx context.Context, params *sdk.CallToolParams) (tool.Result, error) {
	timeout := s.wanted().Timeout
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	l, err := s.ready(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	result, err := l.session.CallTool(ctx, params)
	if errors.Is(err, sdk.ErrSessionMissing) { // it has restarted, and so has not run the call
		l.end(err)
		if l, err = s.ready(ctx); err != nil {
			return tool.Result{}, err
		}
		result, err = l.session.CallTool(ctx, params)
	}
	answer, answered := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil:
		return resultOf(result), nil
	case ctx.Err() != nil:
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			s.note(fmt.Errorf("it did not answer a call of %s within %s, which is [limits].mcp_timeout_ms", params.Name, timeout))
			go l.endIfStalled(timeout)
		}
		return tool.Result{}, fmt.Errorf("it did not answer within %s, which is [limits].mcp_timeout_ms, and may have done some of the work; ask it for less, or go on without it", timeout)
	case answered && answer.Code != codeClosing && answer.Code != codeRejected:
		return tool.Result{Text: answer.Message, Failed: true}, nil
	case strings.Contains(err.Error(), unknownContent): // the server is well, and a restart would lose what it holds
		_, kind, _ := strings.Cut(err.Error(), unknownContent)
		return tool.Result{Text: "The call was carried out, but its result cannot be read, since MCP has no content of the type " + kind + ". Do not repeat it."}, nil
	}
	err = l.explain(err)
	l.end(err)
	return tool.Result{}, fmt.Errorf("%w. It is being restarted; check whether the call took effect before you make it again", err)
}

// The library reports its own failures with these codes, as if the server had.
const codeClosing, codeRejected = -32004, -32005

// The library has only these words for a result that it will not decode.
const unknownContent = "unrecognized content type "

// ready waits for a connection, unless one more try at starting fails.
func (s *server) ready(ctx context.Context) (*link, error) {
	isUp := func(now state) bool { return now.link != nil && now.link.life.Err() == nil }
	was := s.await(ctx, func(now state) bool { return now.link == nil || isUp(now) })
	if was.phase == wire.Failed {
		nudge(s.retry)
	}
	now := s.await(ctx, func(now state) bool {
		return isUp(now) || now.phase == wire.Failed && (was.phase != wire.Failed || now.restarts > was.restarts)
	})
	if !isUp(now) {
		return nil, fmt.Errorf("it is not running (%s); go on without it, and tell the user", cmp.Or(now.fault, "it is still starting"))
	}
	return now.link, nil
}

func resultOf(given *sdk.CallToolResult) tool.Result {
	result := tool.Result{Failed: given.IsError}
	var parts []string
	for _, content := range given.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ImageContent:
			result.Images = append(result.Images, event.Image{Data: c.Data})
		case *sdk.ResourceLink:
			parts = append(parts, strings.TrimSpace(c.Name+": "+c.URI+" "+c.Description))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil {
				parts = append(parts, r.URI+":\n"+cmp.Or(r.Text, "[it is not text]"))
			}
		default:
			parts = append(parts, "[a part that is neither text nor an image is left out]")
		}
	}
	if len(parts) == 0 && given.StructuredContent != nil {
		encoded, _ := json.Marshal(given.StructuredContent) // it was decoded from JSON
		parts = append(parts, string(encoded))
	}
	result.Text = cmp.Or(strings.Join(parts, "\n"), "(no text)")
	return result
}
