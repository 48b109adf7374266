// Package markup parses a model's Markdown into a tree that any door can draw.
//
// All that the tree holds is text to show: no HTML, no image, and no link but to the web.
package markup

import (
	"cmp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"jarvis/index/syntax"
	"jarvis/lsp/wire"
)

// A reply is parsed again as it streams, so past these it is shown plainly.
const (
	maxParsed   = 128 << 10
	maxColoured = 32 << 10
	maxDepth    = 24
)

var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser()))
})

// Parse returns a text's document.
func Parse(text string) wire.Markup {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n")
	if len(text) > maxParsed {
		return wire.Markup{Kind: "document", Children: []wire.Markup{{Kind: "paragraph", Children: lines(text)}}}
	}
	return wire.Markup{Kind: "document", Children: source(text).children(markdown().Parse([]byte(text)), 0)}
}

type source []byte

func (s source) children(parent ast.Node, depth int) (all []wire.Markup) {
	if depth > maxDepth {
		return s.flattened(parent)
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		for _, m := range s.convert(node, s.children(node, depth+1)) {
			if last := len(all) - 1; last >= 0 && m.Kind == "text" && all[last].Kind == "text" {
				all[last].Text += m.Text
			} else {
				all = append(all, m)
			}
		}
	}
	return all
}

func (s source) flattened(parent ast.Node) (all []wire.Markup) {
	_ = ast.Walk(parent, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it fails only if this does
		if entering && node != parent && !node.HasChildren() {
			all = append(all, s.convert(node, nil)...)
		}
		return ast.WalkContinue, nil
	})
	return all
}

var plainKinds = map[ast.NodeKind]string{
	ast.KindParagraph: "paragraph", ast.KindBlockquote: "quote", ast.KindListItem: "item", ast.KindThematicBreak: "rule",
	ast.KindStrong: "strong", ast.KindEmphasis: "emphasis", gfm.KindStrikethrough: "strike",
	gfm.KindTable: "table", gfm.KindTableHeader: "row", gfm.KindTableRow: "row",
}

func (s source) convert(node ast.Node, children []wire.Markup) []wire.Markup {
	m := wire.Markup{Kind: plainKinds[node.Kind()], Children: children}
	switch node := node.(type) {
	case *ast.Text:
		if m.Kind, m.Text = "text", node.Value.Value(s); node.SoftLineBreak() || node.HardLineBreak() {
			return []wire.Markup{m, {Kind: "break"}}
		}
	case *ast.RawHTML:
		return lines(node.Value.Str(s))
	case *ast.HTMLBlock:
		m.Kind, m.Children = "paragraph", lines(node.Value.Str(s))
	case *ast.CodeSpan:
		m.Kind, m.Text = "code", node.Value.Value(s)
	case *ast.CodeBlock:
		m.Language, _ = node.Language(s)
		m.Kind, m.Children = "code_block", coloured(strings.TrimSuffix(node.Value.Str(s), "\n"), m.Language)
	case *ast.Heading:
		m.Kind, m.Level = "heading", node.Level
	case *ast.List:
		if m.Kind = "list"; node.IsOrdered() {
			m.Start = &node.Start
		}
	case *gfm.TableCell:
		if m.Kind = "cell"; node.Parent().Kind() == gfm.KindTableHeader {
			m.Kind = "header"
		}
		if node.Alignment != gfm.AlignNone {
			m.Align = node.Alignment.String()
		}
	case *ast.Link:
		return link(node.Destination.Value(s), children)
	case *ast.AutoLink:
		return link(node.Destination.Value(s), lines(cmp.Or(node.Label.Value(s), node.Text.Str(s))))
	}
	if m.Kind == "" {
		return children
	}
	return []wire.Markup{m}
}

func link(url string, label []wire.Markup) []wire.Markup {
	if scheme, _, _ := strings.Cut(strings.ToLower(url), "://"); scheme != "http" && scheme != "https" || scheme == strings.ToLower(url) {
		return label
	}
	return []wire.Markup{{Kind: "link", URL: url, Children: label}}
}

func lines(text string) (all []wire.Markup) {
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		all = append(all, wire.Markup{Kind: "break"}, wire.Markup{Kind: "text", Text: line})
	}
	return all[1:]
}

func coloured(code, name string) (all []wire.Markup) {
	done := 0
	add := func(kind string, end int) {
		if end > done {
			all, done = append(all, wire.Markup{Kind: kind, Text: code[done:end]}), end
		}
	}
	if language := syntax.Called(name); language != nil && len(code) <= maxColoured {
		for _, token := range language.Tokens([]byte(code)) {
			add("text", token.Start)
			add(token.Class, token.End)
		}
	}
	add("text", len(code))
	return all
}
