// Package browser drives a headless Chromium for the agent.
//
// The browser has an empty profile, and no way out but a proxy in this process.
// So the guard sees each connection, whether a page, a script or a redirect asks for it.
package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"jarvis/agent/guard"
	"jarvis/agent/internal/reach"
)

// Options say which browser runs, and where it may go.
type Options struct {
	Program  string
	Environ  []string
	Gate     reach.Gate
	Approves func(guard.Host) bool // the user has, by their settings or an earlier answer
	Timeout  time.Duration         // of one action
}

// A Browser starts at its first page, and again after it is closed. Only Close may be called during an action.
type Browser struct {
	acting  sync.Mutex // held for an action, and guards the fields below
	tab     context.Context
	release func()
	idle    *time.Timer

	mu       sync.Mutex // guards the fields below, which the proxy and the page's events reach
	options  Options
	admitted []string
	activity activity
}

// Another agent's calls have no turn whose end would close it.
const idleTime = 5 * time.Minute

// Use sets the options of the next actions.
func (b *Browser) Use(options Options) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.options = options
}

func (b *Browser) current() Options {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.options
}

// Admit lets pages reach a host until the browser closes.
func (b *Browser) Admit(host guard.Host) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.admitted = append(b.admitted, host.String())
}

// Admits reports whether Admit has named a host.
func (b *Browser) Admits(host guard.Host) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Contains(b.admitted, host.String())
}

// Close ends the browser, and deletes its profile.
func (b *Browser) Close() {
	b.acting.Lock()
	defer b.acting.Unlock()
	b.stop()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.admitted = nil
}

func (b *Browser) stop() {
	if b.tab != nil {
		b.idle.Stop()
		b.release()
		b.tab = nil
	}
}

func (b *Browser) start(ctx context.Context) error {
	o := b.current()
	proxy, err := listen(b.dial)
	if err != nil {
		return err
	}
	process, kill := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(o.Program), chromedp.NoInheritEnv, chromedp.Env(guard.WithoutKeys(o.Environ)...), chromedp.WindowSize(1280, 800),
		chromedp.ProxyServer("http://" + proxy.address),
		chromedp.Flag("proxy-bypass-list", "<-loopback>"), // by default, loopback and link-local addresses go round a proxy
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-popup-blocking", false),
	})...)
	quiet := func(string, ...any) {}
	tab, closeTab := chromedp.NewContext(process, chromedp.WithListener(b.notice), chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	b.tab, b.idle = tab, time.AfterFunc(idleTime, b.Close)
	var watching sync.WaitGroup
	b.release = func() { quit(tab); kill(); closeTab(); proxy.close(); watching.Wait() }
	b.mu.Lock()
	b.activity = activity{tab: tab, loading: map[string]bool{}, asked: map[string]bool{}, refused: map[string]error{}}
	b.mu.Unlock()

	// The first command gives the browser its context, so it cannot have the call's.
	starting := context.AfterFunc(ctx, kill)
	_, err = chromedp.CallBrowser(tab, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny})
	if err == nil {
		console := chromedp.Console(tab)
		watching.Go(func() { b.watch(console) })
	}
	if starting(); err != nil {
		b.stop()
		return fmt.Errorf("%s does not start (%w); tell the user, who can name another browser in [tools].browser", o.Program, err)
	}
	return nil
}

// quit lets the browser end by itself. Killed, it leaves a folder among the temporary files.
func quit(tab context.Context) {
	if tab.Err() == nil && chromedp.FromContext(tab).Browser != nil {
		patient, cancel := context.WithTimeout(tab, 2*time.Second)
		defer cancel()
		_ = chromedp.Cancel(patient) // it is killed next
	}
}

// act runs some commands on the tab, within the time limit. Only one that opens a page starts the browser.
func (b *Browser) act(ctx context.Context, opens bool, commands func(tab context.Context) error) error {
	b.acting.Lock()
	defer b.acting.Unlock()
	if b.tab != nil && b.tab.Err() != nil { // it has crashed
		b.stop()
	}
	if b.tab == nil && !opens {
		return errors.New("no page is open; use the action open first")
	} else if b.tab == nil {
		if err := b.start(ctx); err != nil {
			return err
		}
	}
	b.idle.Reset(idleTime)
	timeout := b.current().Timeout
	timed, cancel := context.WithTimeout(b.tab, timeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	err := commands(timed)
	if err != nil && errors.Is(timed.Err(), context.DeadlineExceeded) {
		b.stop() // a script that never ends would hold up the next page too
		return fmt.Errorf("the page did not answer within %s, which is [limits].fetch_timeout_ms, so the browser was closed", timeout)
	}
	return err
}
