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
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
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
	for node := range content.Descendants() { // an inlined image is a page of noise
		node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Val, "data:") })
	}
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal))))
	for _, tag := range []string{"nav", "footer", "svg", "template"} {
		convert.Register.TagType(tag, converter.TagTypeRemove, converter.PriorityEarly)
	}
	converted, err := convert.ConvertNode(content, converter.WithDomain(address), converter.WithContext(ctx))
	return title + string(converted), err
}

func first(within *html.Node, tag string) *html.Node {
	for node := range within.Descendants() {
		if node.Type == html.ElementNode && node.Data == tag {
			return node
		}
	}
	return nil
}
