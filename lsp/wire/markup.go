package wire

// MarkdownParams are texts to lay out, for a client that has no parser. Each gives one Markup of the kind document.
type MarkdownParams struct {
	Texts []string `json:"texts"`
}

// Markup is a node of a parsed text. All that it holds is text to show: raw HTML comes as it was typed, and an image as its description.
//
// Blocks: document, paragraph, heading, quote, list, item, code_block, rule, table, row, header, cell.
// Within a line: text, break, strong, emphasis, strike, code, link.
// Within a code_block: text, keyword, string, number, comment, type, function.
// Of a kind that it does not know, a client shows the text and the children.
type Markup struct {
	Kind     string   `json:"kind"`
	Text     string   `json:"text,omitzero"` // of a node with no children
	Children []Markup `json:"children,omitzero"`
	Level    int      `json:"level,omitzero"`    // of a heading
	Start    *int     `json:"start,omitzero"`    // of a list, if it is numbered
	Align    string   `json:"align,omitzero"`    // of a header or a cell: left, center or right
	Language string   `json:"language,omitzero"` // of a code_block
	URL      string   `json:"url,omitzero"`      // of a link: always http or https
}
