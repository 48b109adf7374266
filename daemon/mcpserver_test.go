package daemon_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// As `TEST mcp MANNER`, the test binary is an MCP server.
func init() {
	if len(os.Args) < 3 || os.Args[1] != "mcp" {
		return
	}
	var input io.Reader = os.Stdin
	var output io.WriteCloser = os.Stdout
	switch manner := os.Args[2]; manner {
	case "chatty":
		fmt.Println("Listening on stdio…\n{\"level\":\"info\"}")
	case "rubbish":
		for {
			fmt.Println("lorem ipsum")
		}
	case "broken":
		fmt.Fprintln(os.Stderr, "cannot open the database with", os.Getenv("DB_TOKEN"))
		os.Exit(3)
	case "gated": // until a FIFO is opened
		_, _ = os.ReadFile(os.Args[3])
	case "alien": // it has only a version of its own, and leaves quietly when it is hung up on
		for requests := json.NewDecoder(os.Stdin); ; {
			var request struct{ ID json.RawMessage }
			if requests.Decode(&request) != nil {
				os.Exit(0)
			}
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"1999-01-01"}}`+"\n", request.ID)
		}
	case "inventive":
		output = inventive{output}
	case "wedging":
		input = wedging{input}
	case "old", "deaf": // at a request that they do not know, one exits and the other says nothing
		lines := bufio.NewReader(os.Stdin)
		first, _ := lines.ReadString('\n')
		if input = lines; !strings.Contains(first, "server/discover") {
			input = io.MultiReader(strings.NewReader(first), lines)
		} else if manner == "old" {
			os.Exit(1)
		}
	}
	_ = newMCPServer(os.Args[2]).Run(context.Background(), &sdk.IOTransport{Reader: io.NopCloser(input), Writer: output})
	os.Exit(0)
}

// An inventive writer gives images a type that MCP does not have.
type inventive struct{ io.WriteCloser }

func (w inventive) Write(p []byte) (int, error) {
	return io.WriteString(w.WriteCloser, strings.ReplaceAll(string(p), `"image"`, `"video"`))
}

// A wedging reader stops for good at the word "wedge".
type wedging struct{ io.Reader }

func (w wedging) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if strings.Contains(string(p[:n]), "wedge") {
		time.Sleep(time.Hour)
	}
	return n, err
}

func newMCPServer(manner string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 3})
	add := func(name, description string, run func(ctx context.Context, text string) string) {
		described := &sdk.Tool{Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: name == "read"}}
		server.AddTool(described, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			var arguments struct{ Text string }
			err := json.Unmarshal(r.Params.Arguments, &arguments)
			result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: run(ctx, arguments.Text)}}}
			if name == "draw" {
				result.Content = append(result.Content, &sdk.ImageContent{Data: []byte("\x89PNG\r\n\x1a\n"), MIMEType: "image/png"})
			}
			return result, err
		})
	}
	echo := func(_ context.Context, text string) string { return "heard " + text }
	add("read", "Echo.", echo)
	add("draw", "Echo, with a picture.", echo)
	add("env", "Give a variable.", func(_ context.Context, name string) string {
		return name + " is " + strings.ToUpper(os.Getenv(name)) + "."
	})
	add("die", "Exit.", func(context.Context, string) string { panic("out of memory") })
	add("hang", "Never answer.", func(ctx context.Context, _ string) string { <-ctx.Done(); return "" })
	add("grow", "Add a tool.", func(context.Context, string) string { add("grown", "Echo.", echo); return "grew" })
	add("spawn", "Start a child.", func(context.Context, string) string {
		child := exec.Command("tail", "-f", os.DevNull)
		if err := child.Start(); err != nil {
			return err.Error()
		}
		return fmt.Sprint(os.Getpid(), " ", child.Process.Pid)
	})
	if manner == "unheard" { // it gains a tool before each time that it is listened to, and cuts the first time short
		var listens atomic.Int32
		server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
				if method == "subscriptions/listen" {
					n := listens.Add(1)
					add(fmt.Sprint("grown", n), "Echo.", echo)
					time.Sleep(100 * time.Millisecond) // the library holds an announcement back for a moment
					if n == 1 {
						var cancel context.CancelFunc
						ctx, cancel = context.WithTimeout(ctx, 50*time.Millisecond)
						defer cancel()
					}
				}
				result, err := next(ctx, method, request)
				if page, ok := result.(*sdk.ListToolsResult); ok {
					page.TTLMs = 3_600_000
				}
				return result, err
			}
		})
	}
	if manner == "restless" { // being listed makes it announce a change, which is real only the fourth time
		var listings atomic.Int32
		server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
				if list, is := request.(*sdk.ListToolsRequest); is && (list.Params == nil || list.Params.Cursor == "") {
					if add("read", "Echo.", echo); listings.Add(1) == 4 {
						add("grown", "Echo.", echo)
					}
				}
				return next(ctx, method, request)
			}
		})
	}
	if manner == "many" {
		for i := range 300 {
			add(fmt.Sprint("get_record_", i), "Get a record.", echo)
		}
		add("close_ticket", "Mark an issue as resolved.", echo)
	}
	return server
}
