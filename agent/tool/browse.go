package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/internal/browser"
	"jarvis/agent/internal/reach"
)

type browseArguments struct {
	Action string   `json:"action" jsonschema:"open, click, type, read or screenshot"`
	URL    string   `json:"url,omitempty" jsonschema:"to open"`
	Hosts  []string `json:"hosts,omitempty" jsonschema:"others that the opened page needs"`
	Target string   `json:"target,omitempty" jsonschema:"to click or type in: a control's number, or a CSS selector"`
	Text   string   `json:"text,omitempty" jsonschema:"replaces what the control holds; a final newline presses Enter"`
}

var browserAction = define("browser.action", guard.Reaches,
	"Try a page in a headless browser, which lasts for the turn. To try your edits, start the dev server as a background job and open its localhost address. "+
		"Each action returns the page's text, its numbered controls, and new console errors. The user approves other hosts.",
	func(ctx context.Context, env Env, a browseArguments) (result Result, err error) {
		switch b := env.Browser; a.Action {
		case "open":
			err = a.open(ctx, env)
		case "click", "type":
			if env.Plan {
				return result, ErrPlanOnly
			} else if a.Target == "" {
				return result, errors.New("give a target: a control's number, or a CSS selector")
			} else if a.Action == "click" {
				err = b.Click(ctx, a.Target)
			} else {
				err = b.Type(ctx, a.Target, a.Text)
			}
		case "screenshot":
			var picture []byte
			picture, err = b.Screenshot(ctx)
			result.Images = []event.Image{{Data: picture}}
		case "read":
		default:
			err = fmt.Errorf("%q is not an action; use open, click, type, read or screenshot", a.Action)
		}
		if err != nil {
			return Result{}, err
		}
		page, err := env.Browser.Read(ctx)
		if a.Action == "screenshot" {
			page.Text = ""
		}
		result.Text = describePage(page) + env.paged(page.Text)
		return result, err
	})

func (a browseArguments) open(ctx context.Context, env Env) error {
	address, err := reach.Parse(a.URL)
	if err != nil {
		return err
	}
	hosts := []guard.Host{guard.HostOf(address)}
	for _, name := range a.Hosts {
		other, err := reach.Parse("https://" + name)
		if err != nil {
			return fmt.Errorf("%q is not a host; give a name such as cdn.example.com", name)
		}
		hosts = append(hosts, guard.HostOf(other))
	}
	for _, host := range hosts {
		if env.Browser.Admits(host) {
			continue
		} else if err := env.permitHost(ctx, host, "Browse "+address.String()+", which may click and type there", false); err != nil {
			return err
		}
		env.Browser.Admit(host)
	}
	return env.Browser.Open(ctx, address.String())
}

func describePage(page browser.Page) string {
	described := fmt.Sprintf("%s\nTitle: %s\n", page.URL, page.Title)
	for _, note := range page.Notes {
		described += note + "\n"
	}
	if len(page.Unapproved) > 0 {
		slices.Sort(page.Unapproved)
		described += "Not loaded, since the user has not approved them: " + strings.Join(page.Unapproved, ", ") + ". If they matter, open the page again with them in hosts.\n"
	}
	return described + "\n"
}
