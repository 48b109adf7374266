package browser

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"jarvis/agent/guard"
	"jarvis/index/text"
)

// An activity is what pages have done since they were last read.
type activity struct {
	tab     context.Context
	notes   []string
	loading map[string]bool  // by request
	stirred time.Time        // when one last began or ended
	asked   map[string]bool  // hosts that a page wanted, and not the browser for itself
	refused map[string]error // by host, how the last connection went
}

const maxNotes, maxNoteBytes = 20, 600

func (a *activity) note(format string, values ...any) {
	switch note := text.Prefix(fmt.Sprintf(format, values...), maxNoteBytes); {
	case len(a.notes) == maxNotes:
		a.notes = append(a.notes, "[more are left out]")
	case len(a.notes) < maxNotes && !slices.Contains(a.notes, note):
		a.notes = append(a.notes, note)
	}
}

func (a *activity) ask(address string) {
	if parsed, err := url.Parse(address); err == nil {
		a.asked[guard.HostOf(parsed).String()] = true
	}
}

// notice runs in the loop that reads the tab, so it must not wait for a command.
func (b *Browser) notice(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := &b.activity
	settled := func(id network.RequestID) {
		delete(a.loading, string(id))
		a.stirred = time.Now()
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		a.ask(e.Request.URL)
		if a.stirred = time.Now(); e.Type != network.ResourceTypeEventSource {
			a.loading[string(e.RequestID)] = true
		}
	case *network.EventWebSocketCreated:
		a.ask(e.URL)
	case *network.EventLoadingFinished:
		settled(e.RequestID)
	case *network.EventLoadingFailed:
		settled(e.RequestID)
	case *page.EventWindowOpen:
		a.note("The page asked for a new window on %s; open that to see it.", e.URL)
	case *page.EventJavascriptDialogOpening:
		a.note("The page's %s dialog was accepted: %s", e.Type, e.Message)
		go chromedp.Call(a.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) //nolint:errcheck // the action then times out
	}
}

func (b *Browser) watch(console iter.Seq2[chromedp.ConsoleMessage, error]) {
	for message, err := range console {
		if err != nil {
			return
		}
		address, _ := url.Parse(message.URL)
		isIcon := address != nil && address.Path == "/favicon.ico" // which the browser asks for by itself
		if (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) && !isIcon {
			b.mu.Lock()
			b.activity.note("Console error at %s:%d: %s", message.URL, message.Line+1, message.Text)
			b.mu.Unlock()
		}
	}
}

// settle waits until the page has stopped loading things. One that never does is read as it is.
func (b *Browser) settle(ctx context.Context) {
	const quiet, longest = 300 * time.Millisecond, 5 * time.Second
	for began, busy := time.Now(), true; busy && time.Since(began) < longest; {
		select {
		case <-time.After(quiet):
		case <-ctx.Done():
			return
		}
		b.mu.Lock()
		busy = len(b.activity.loading) > 0 || time.Since(b.activity.stirred) < quiet/2
		b.mu.Unlock()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.activity.loading)
}

// news returns what has happened, once.
func (b *Browser) news() (notes, unapproved []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := &b.activity
	for host := range a.asked {
		if refusal, refused := errors.AsType[guard.Refusal](a.refused[host]); refused {
			a.note("Not loaded: %s", refusal.Reason)
		} else if errors.Is(a.refused[host], errUnapproved) {
			unapproved = append(unapproved, host)
		} else if a.refused[host] != nil {
			a.note("Not loaded: %v", a.refused[host])
		}
	}
	notes, a.notes = a.notes, nil
	clear(a.asked)
	return notes, unapproved
}
