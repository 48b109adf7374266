package lsp

import (
	"context"

	"jarvis/lsp/markup"
	"jarvis/lsp/wire"
)

func (*session) parseMarkdown(ctx context.Context, params wire.MarkdownParams) (documents []wire.Markup, _ error) {
	for _, text := range params.Texts {
		if ctx.Err() == nil {
			documents = append(documents, markup.Parse(text))
		}
	}
	return documents, ctx.Err()
}
