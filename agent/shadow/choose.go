package shadow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"jarvis/agent/shadow/internal/confine"
	"jarvis/index/lineage"
)

// A Kind is a way to make a shadow.
type Kind string

// The kinds.
const (
	Best    Kind = "auto"
	Overlay Kind = "overlay"
	Mirror  Kind = "mirror"
	None    Kind = "none" // a mirror with no confinement
)

// ParseKind checks the name of a kind that can be asked for.
func ParseKind(name string) (Kind, error) {
	if kind := Kind(name); slices.Contains([]Kind{Best, Overlay, Mirror, None}, kind) {
		return kind, nil
	}
	return "", fmt.Errorf("%q is not a sandbox; use auto, overlay, mirror or none", name)
}

// A Choice is the kind in use.
type Choice struct {
	Kind Kind
	Why  string
	Gaps []string // the guarantees that it cannot keep here

	bubblewrap string
	landlock   int
}

var unconfined = []string{"nothing keeps a command from your files, your credentials or the network, so each one asks"}

// Choose returns the best kind that works, or the one that the settings force. Each is tried out once.
func (p *Pool) Choose(settings Settings) (Choice, error) {
	if dir, err := p.makeDir(""); err != nil {
		return Choice{}, err
	} else if lineage.Within(dir, p.Root) { // each copy would hold the last
		return Choice{}, fmt.Errorf("commands cannot run, since their shadow %s would lie inside the workspace; set XDG_CACHE_HOME to a folder outside it, and run `jarvis stop`", dir)
	}
	why := "[tools].sandbox asks for it"
	if settings.Kind == None {
		return Choice{Kind: None, Why: why, Gaps: unconfined}, nil
	}
	if settings.Kind != Mirror {
		bubblewrap, err := p.findBubblewrap(settings.Environ)
		switch {
		case err == nil && settings.Kind == Best:
			why = "bubblewrap works here"
			fallthrough
		case err == nil:
			return Choice{Kind: Overlay, Why: why, Gaps: confine.Gaps(0), bubblewrap: bubblewrap}, nil
		case settings.Kind == Overlay:
			return Choice{}, fmt.Errorf("[tools].sandbox asks for the overlay, but %w; mend that, or set it to auto", err)
		}
		why = "there is no overlay, since " + err.Error()
	}
	abi := confine.Landlock()
	if p.MaxLandlock > 0 {
		abi = min(abi, p.MaxLandlock)
	}
	switch err := p.probe("mirror", func() error { return tryConfinement(abi) }); {
	case err != nil && settings.Kind == Mirror:
		return Choice{}, fmt.Errorf("[tools].sandbox asks for the mirror, but %w; set it to auto", err)
	case err != nil:
		return Choice{Kind: None, Why: why + ", and " + err.Error(), Gaps: unconfined}, nil
	case abi > 0:
		return Choice{Kind: Mirror, Why: fmt.Sprintf("%s; confined by Landlock ABI %d and seccomp", why, abi), Gaps: confine.Gaps(abi), landlock: abi}, nil
	}
	return Choice{Kind: Mirror, Why: why + "; confined by Seatbelt", Gaps: confine.Gaps(abi)}, nil
}

// HidesPath reports whether commands run under a hidden folder although the workspace is in none. Some programs refuse to serve such files.
func (p *Pool) HidesPath(settings Settings) bool {
	choice, err := p.Choose(settings)
	return err == nil && choice.Kind != Overlay && strings.Contains(p.Dir, "/.") && !strings.Contains(p.Root, "/.")
}

func (p *Pool) probe(what string, try func() error) error {
	outcome, _ := p.probes.LoadOrStore(what, sync.OnceValue(try))
	return outcome.(func() error)()
}

func (p *Pool) findBubblewrap(environ []string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("it needs Linux")
	}
	program, err := interp.LookPathDir("/", expand.ListEnviron(environ...), "bwrap")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return "", errors.New("bubblewrap 0.11 or later is not installed")
	} else if lineage.Within(program, p.Root) { // it would run unconfined, and may be anybody's
		return "", fmt.Errorf("%s lies in the workspace", program)
	}
	return program, p.probe(program, func() error { return p.tryOverlay(program) })
}

func (p *Pool) tryOverlay(bubblewrap string) error {
	dir, err := p.makeDir("probe")
	if err != nil {
		return err
	}
	defer removeAll(dir) //nolint:errcheck // scratch
	layer, err := layerOver(p.Root, dir)
	if err != nil {
		return err
	}
	holder, err := confine.Hold(bubblewrap, slices.Concat(isolation, layer, []string{"--unshare-net"}), p.Root)
	if err != nil && strings.Contains(err.Error(), "Unknown option") {
		return errors.New("bubblewrap is older than 0.11")
	} else if err != nil {
		return fmt.Errorf("bubblewrap fails here (%w)", err)
	}
	defer holder.Close()
	return tryCommand(holder, confine.Rules{Network: confine.Private})
}

func tryConfinement(abi int) error {
	if abi == 0 && runtime.GOOS == "linux" {
		return errors.New("this kernel has no Landlock")
	}
	return tryCommand(nil, confine.Rules{Landlock: abi})
}

func tryCommand(holder *confine.Holder, rules confine.Rules) error {
	var said strings.Builder
	run, err := start(confine.Launch{
		Spec:   confine.Spec{Command: "true", Dir: "/", Env: []string{"PATH=" + os.Getenv("PATH")}, Rules: &rules},
		Holder: holder, Servers: &confine.Servers{}, Output: func(_ string, text []byte) { said.Write(text) },
	})
	code := 0
	if err == nil {
		code, err = run.Finish(context.Background())
	}
	if err == nil && code != 0 {
		err = fmt.Errorf("a confined command fails here (%s)", strings.TrimSpace(said.String()))
	}
	return err
}
