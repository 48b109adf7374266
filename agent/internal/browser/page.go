package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
)

// A Page is the open one, as a screen reader has it.
type Page struct {
	URL, Title string
	Text       string   // with each control as [NUMBER] role "name"
	Notes      []string // console errors, dialogs and failed connections, since the last reading
	Unapproved []string // the hosts that it has wanted, and was kept from
}

// Read reads the open page.
func (b *Browser) Read(ctx context.Context) (p Page, err error) {
	err = b.act(ctx, false, func(tab context.Context) error {
		tree, err := chromedp.Call(tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
		if err != nil || len(tree.Nodes) == 0 {
			return err
		}
		o := outline{nodes: map[accessibility.NodeID]*accessibility.Node{}}
		for _, node := range tree.Nodes {
			o.nodes[node.NodeID] = node
		}
		root := tree.Nodes[0]
		o.write(root)
		p = Page{URL: property(root, "url"), Title: valueOf(root.Name), Text: o.String()}
		p.Notes, p.Unapproved = b.news()
		return nil
	})
	return p, err
}

var (
	controls = strings.Fields("link button textbox searchbox checkbox radio switch combobox slider spinbutton tab menuitem option DisclosureTriangle")
	inline   = strings.Fields("strong emphasis code mark time superscript subscript insertion deletion LabelText")
)

// An outline writes a tree as lines.
type outline struct {
	nodes map[accessibility.NodeID]*accessibility.Node
	text  []byte
}

func (o *outline) write(node *accessibility.Node) {
	role, name := valueOf(node.Role), valueOf(node.Name)
	switch {
	case node.Ignored || slices.Contains(inline, role):
		o.writeChildren(node)
	case role == "StaticText" || role == "ListMarker" || role == "LineBreak":
		o.text = append(o.text, name...)
	case role == "image":
		o.text = fmt.Appendf(o.text, " image %q ", name)
	case slices.Contains(controls, role):
		o.text = fmt.Appendf(o.text, " [%d] %s %q%s ", node.BackendDOMNodeID, role, name, state(node))
		if role == "combobox" {
			o.writeChildren(node)
		}
	case role == "cell" || strings.HasSuffix(role, "header") || role == "LayoutTableCell":
		o.writeChildren(node)
		o.text = append(o.text, " | "...)
	default:
		if o.text = append(o.text, '\n'); role == "heading" {
			o.text = append(o.text, "# "...)
		}
		o.writeChildren(node)
		o.text = append(o.text, '\n')
	}
}

func (o *outline) writeChildren(node *accessibility.Node) {
	for _, id := range node.ChildIDs {
		if child := o.nodes[id]; child != nil {
			o.write(child)
		}
	}
}

func (o *outline) String() string {
	var lines strings.Builder
	for line := range strings.Lines(string(o.text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines.WriteString(line + "\n")
		}
	}
	return lines.String()
}

func state(control *accessibility.Node) (described string) {
	if value := valueOf(control.Value); value != "" {
		described = fmt.Sprintf(" = %q", value)
	}
	for _, flag := range []string{"checked", "selected", "disabled", "invalid"} {
		if property(control, flag) == "true" {
			described += " " + flag
		}
	}
	return described
}

func property(node *accessibility.Node, name string) string {
	for _, p := range node.Properties {
		if string(p.Name) == name {
			return valueOf(p.Value)
		}
	}
	return ""
}

func valueOf(value *accessibility.Value) string {
	var decoded any
	if value == nil || json.Unmarshal(value.Value, &decoded) != nil {
		return ""
	}
	return fmt.Sprint(decoded)
}
