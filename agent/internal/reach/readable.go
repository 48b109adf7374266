package reach

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"jarvis/index/text"
)

// A page is mostly markup and scripts, so this many times the limit on text is read.
const markupShare = 8

func (r *Response) read(ctx context.Context, body []byte, asked Request, maxBytes int) error {
	kind := cmp.Or(r.Type, http.DetectContentType(body))
	isPage, declared := strings.Contains(kind, "html"), kind
	if !isPage && !strings.Contains(kind, "charset") { // the library would assume a page's default, which is Windows-1252
		declared = "text/plain; charset=utf-8"
	}
	encoding, _, _ := charset.DetermineEncoding(body, declared)
	body, err := encoding.NewDecoder().Bytes(body)
	if err != nil || text.IsBinary(body) || strings.Contains(kind, "pdf") {
		return fmt.Errorf("the answer is %s, which is not text; look for a text or HTML form of it", kind)
	}
	if r.Text = string(body); isPage && !asked.Raw {
		if r.Text, err = markdown(ctx, body, asked.URL.String()); err != nil {
			return fmt.Errorf("the page cannot be turned into text (%w); pass raw to read its HTML", err)
		}
	}
	r.Text, r.Cut = text.Prefix(r.Text, maxBytes), r.Cut || len(r.Text) > maxBytes
	return nil
}

// markdown keeps what a reader came for: the main part if the page marks one, with no navigation.
func markdown(ctx context.Context, page []byte, address string) (string, error) {
	content, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return "", err
	}
	title := ""
	if found := first(content, "title"); found != nil && found.FirstChild != nil {
		title = "Title: " + strings.Join(strings.Fields(found.FirstChild.Data), " ") + "\n\n"
	}
	content = cmp.Or(first(content, "main"), content)
	simplify(content, map[string]int{})
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin()))
	for _, tag := range []string{"nav", "footer", "svg", "template"} {
		convert.Register.TagType(tag, converter.TagTypeRemove, converter.PriorityEarly)
	}
	convert.Register.RendererFor("table", converter.TagTypeBlock, writeTable, converter.PriorityEarly)
	convert.Register.RendererFor("tr", converter.TagTypeBlock, writeRow, converter.PriorityEarly)
	converted, err := convert.ConvertNode(content, converter.WithDomain(address), converter.WithContext(ctx))
	if err == nil && len(bytes.TrimSpace(converted)) == 0 {
		converted = []byte("[the page has no text; its scripts may write it, and only a browser runs those]")
	}
	return title + string(converted), err
}

// Each quote or list copies all that is inside it, and the library cannot be stopped.
// So an element within this many of its own kind is a plain block.
const maxNesting = 10

// simplify removes what would cost much and say little. within counts the node's ancestors by tag.
func simplify(node *html.Node, within map[string]int) {
	tag := node.Data
	if node.Type == html.ElementNode && tag != "span" && within[tag] >= maxNesting {
		node.Data = "div"
	}
	node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Val, "data:") }) // an inlined image
	if node.FirstChild != nil {
		within[tag]++
		for child := range node.ChildNodes() {
			simplify(child, within)
		}
		within[tag]--
	}
}

// writeTable stands in for the library's tables. Those run the cells together if one has
// several lines, and fill in a grid of whatever size the page claims.
func writeTable(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	_, _ = w.WriteString("\n\n")
	for part := range table.ChildNodes() { // a caption, or a group of rows
		ctx.RenderChildNodes(ctx, w, part)
	}
	_, _ = w.WriteString("\n\n")
	return converter.RenderSuccess
}

func writeRow(ctx converter.Context, w converter.Writer, row *html.Node) converter.RenderStatus {
	opening := "\n|"
	for cell := range row.ChildNodes() {
		if cell.Type == html.ElementNode {
			var content bytes.Buffer
			ctx.RenderChildNodes(ctx, &content, cell)
			_, _ = fmt.Fprintf(w, "%s %s |", opening, bytes.TrimSpace(content.Bytes()))
			opening = ""
		}
	}
	return converter.RenderSuccess
}

// first passes over what is hidden, since a page may keep its other views so.
func first(within *html.Node, tag string) *html.Node {
	for node := range within.Descendants() {
		if node.Type == html.ElementNode && node.Data == tag && !slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "hidden" }) {
			return node
		}
	}
	return nil
}
