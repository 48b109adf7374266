package console

import (
	"bufio"
	"context"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// The editor lays its text out for each message, so characters that arrive in a burst are joined, up to so many bytes.
const maxBurst = 512

// Input yields a tea.PasteMsg for text, whether typed or pasted, and a tea.KeyPressMsg for any other key. It closes when the terminal does.
func (s *Screen) Input() <-chan tea.Msg {
	input := make(chan tea.Msg)
	if s.dumb {
		go s.readLines(input)
	} else {
		go s.readKeys(input)
	}
	return input
}

func (s *Screen) readKeys(input chan<- tea.Msg) {
	defer close(input)
	events := make(chan uv.Event, maxBurst)
	go func() {
		defer close(events)
		_ = uv.NewTerminalReader(s.in, os.Getenv("TERM")).StreamEvents(context.Background(), events) // any failure is the end of input
	}()
	var burst string
	for e := range events {
		key, _ := e.(uv.KeyPressEvent)
		if burst += key.Text; key.Text != "" && len(events) > 0 && len(burst) < maxBurst {
			continue
		} else if burst != "" {
			input <- tea.PasteMsg{Content: burst}
			burst = ""
		}
		switch e := e.(type) {
		case uv.KeyPressEvent:
			if e.Text == "" {
				input <- tea.KeyPressMsg(e)
			}
		case uv.PasteEvent:
			input <- tea.PasteMsg(e)
		}
	}
}

func (s *Screen) readLines(input chan<- tea.Msg) {
	defer close(input)
	for lines := bufio.NewReader(s.in); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		input <- Line(strings.TrimSuffix(line, "\n"))
	}
}

// A Line is what a dumb terminal yields instead: one that was typed and entered.
type Line string
