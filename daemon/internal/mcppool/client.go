package mcppool

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// newClient returns a client that calls relist whenever the server's tools may have changed.
func newClient(version string, spec Spec, relist func()) *sdk.Client {
	client := sdk.NewClient(&sdk.Implementation{Name: "jarvis", Title: "Jarvis", Version: version}, &sdk.ClientOptions{
		Capabilities:           &sdk.ClientCapabilities{}, // no roots: a server would take them in place of the folders that the user gave it
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { relist() },
	})
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == "notifications/subscriptions/acknowledged" { // a change before this was announced to nobody
				relist()
			}
			return next(ctx, method, request)
		}
	})
	client.AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			switch method {
			case "server/discover":
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, min(discoveryTime, spec.Timeout/2))
				defer cancel()
			case "subscriptions/listen":
				return keepListening(ctx, func() (sdk.Result, error) { return next(ctx, method, request) })
			}
			result, err := next(ctx, method, request)
			if page, ok := result.(*sdk.ListToolsResult); ok && page != nil {
				page.TTLMs = 0 // or the library would answer the next listing from its cache
			}
			return result, err
		}
	})
	return client
}

// keepListening reopens a stream that ends, as when a proxy times it out. The library would not.
func keepListening(ctx context.Context, listen func() (sdk.Result, error)) (sdk.Result, error) {
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		began := time.Now()
		result, err := listen()
		if time.Since(began) > wait {
			wait = firstWait
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, err
		}
	}
}
