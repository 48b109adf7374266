package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Open loads a page.
func (b *Browser) Open(ctx context.Context, address string) error {
	return b.act(ctx, true, func(tab context.Context) error {
		loaded, err := chromedp.Call(tab, page.Navigate, page.NavigateParams{URL: address})
		if b.settle(tab); err != nil || loaded.ErrorText == "" {
			return err
		}
		notes, unapproved := b.news()
		for _, host := range unapproved {
			notes = append(notes, "It leads to "+host+", which the user has not approved; open it again with that in hosts.")
		}
		return fmt.Errorf("%s did not load (%s).\n%s", address, loaded.ErrorText, strings.Join(notes, "\n"))
	})
}

// Click clicks in the middle of a control, as a mouse would.
func (b *Browser) Click(ctx context.Context, target string) error {
	return b.use(ctx, target, func(tab context.Context, node cdp.BackendNodeID) error {
		if _, err := chromedp.Call(tab, dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{BackendNodeID: node}); err != nil {
			return err
		}
		box, err := chromedp.Call(tab, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: node})
		if err != nil {
			return err
		}
		corners := box.Model.Border
		return chromedp.Do(tab, chromedp.MouseClickXY((corners[0]+corners[4])/2, (corners[1]+corners[5])/2))
	})
}

// Type replaces a control's text, key by key. In a list, that chooses an option.
func (b *Browser) Type(ctx context.Context, target, text string) error {
	return b.use(ctx, target, func(tab context.Context, node cdp.BackendNodeID) error {
		if _, err := chromedp.Call(tab, dom.Focus, dom.FocusParams{BackendNodeID: node}); err != nil {
			return err
		}
		erase := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Commands: []string{"selectAll", "deleteBackward"}}
		if _, err := chromedp.Call(tab, input.DispatchKeyEvent, erase); err != nil {
			return err
		}
		return chromedp.Do(tab, chromedp.KeyEvent(text))
	})
}

func (b *Browser) use(ctx context.Context, target string, action func(context.Context, cdp.BackendNodeID) error) error {
	return b.act(ctx, false, func(tab context.Context) error {
		node, err := find(tab, target)
		if err == nil {
			err = action(tab, node)
		}
		if err != nil {
			return fmt.Errorf("%s is not on the page, or cannot be used like that (%w); read the page, and give a control's number", target, err)
		}
		b.settle(tab)
		return nil
	})
}

// find takes a control's number, or a selector. Unlike the library's queries, it does not wait for a match.
func find(tab context.Context, target string) (cdp.BackendNodeID, error) {
	if number, err := strconv.ParseInt(strings.Trim(target, "[] "), 10, 64); err == nil {
		return cdp.BackendNodeID(number), nil
	}
	nodes, err := chromedp.Run(tab, chromedp.Nodes(chromedp.CSS(target), chromedp.AtLeast(0)))
	if err == nil && len(nodes) == 0 {
		err = errNoMatch
	}
	if err != nil {
		return 0, err
	}
	return nodes[0].BackendNodeID, nil
}

var errNoMatch = errors.New("nothing matches")

// Screenshot returns what the window shows, as PNG.
func (b *Browser) Screenshot(ctx context.Context) (picture []byte, err error) {
	err = b.act(ctx, false, func(tab context.Context) (err error) {
		picture, err = chromedp.Run(tab, chromedp.CaptureScreenshot())
		return err
	})
	return picture, err
}
