package lsp

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"jarvis/lsp/wire"
)

// A client is what an editor said of itself.
type client struct {
	Encoding
	quirks
	name          string
	root          string // the workspace as the editor spells it, which may be through a link
	showsProgress bool
	showsDocument bool
	navigates     bool // it has no other server for its languages, and asked for navigation
	draws         bool // see wire.EditorOptions
}

// Root returns the folder that an initialize request names, or "".
func Root(params protocol.InitializeParams) string {
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 && folders[0].URI.IsFile() {
		return folders[0].URI.FsPath()
	}
	if root := params.RootURI; root != nil && root.IsFile() { //nolint:staticcheck // some editors send only this
		return root.FsPath()
	}
	return ""
}

func (s *session) initialize(_ context.Context, params protocol.InitializeParams) (*protocol.InitializeResult, error) {
	c := client{Encoding: EncodingOf(params), name: cmp.Or(params.ClientInfo.Name, "an editor"), root: s.Workspace.Root()}
	c.quirks = quirksOf[c.name]
	if named := Root(params); named != "" {
		if path, err := s.Workspace.Resolve(named); err == nil && path == "" {
			c.root = named
		}
	}
	if window := params.Capabilities.Window; window != nil {
		c.showsProgress = window.WorkDoneProgress != nil && *window.WorkDoneProgress
		c.showsDocument = window.ShowDocument != nil && window.ShowDocument.Support
	}
	var options wire.EditorOptions
	_ = protocol.Unmarshal(params.InitializationOptions, &options) // editors send null, or [] for an empty table
	c.navigates, c.draws = options.Navigation, options.Draws
	s.mu.Lock()
	s.client = c
	s.mu.Unlock()

	result := &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "jarvis", Version: protocol.NewOptional(s.Welcome.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: c.kind(),
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider:          protocol.Boolean(true),
			CodeActionProvider:     protocol.Boolean(true),
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		},
	}
	if offered, yes := &result.Capabilities, protocol.Boolean(true); c.navigates {
		offered.DefinitionProvider, offered.ReferencesProvider = yes, yes
		offered.DocumentSymbolProvider, offered.WorkspaceSymbolProvider = yes, yes
	}
	return result, nil
}

// initialized makes the client an editor. Nothing may be sent to it earlier.
func (s *session) initialized(wire.None) {
	if s.detach == nil { // only the reading goroutine sets it
		s.detach = s.Agent.Attach(s)
		s.spawn("drawing marks", s.publishMarks)
	}
}

func (s *session) editor() client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client
}

// uriOf returns the URI by which the editor knows a file.
func (s *session) uriOf(path string) uri.URI {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[path]; d != nil {
		return d.uri
	}
	return uri.File(filepath.Join(s.client.root, path))
}

// pathOf returns the workspace's path for a URI. Decoding respells URIs, so only paths are compared.
func (s *session) pathOf(address uri.URI) (string, bool) {
	if !address.IsFile() {
		return "", false
	}
	path, err := s.Workspace.Resolve(address.FsPath())
	return path, err == nil && path != ""
}
