package render

import (
	"time"

	"github.com/charmbracelet/x/ansi"
)

// SpinInterval is how often an activity's line changes.
const SpinInterval = 120 * time.Millisecond

// A shorter wait would only flicker.
const patience = time.Second

// Spinner returns the sign of life that is due now.
func (t *Terminal) Spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return t.Accent(string(frames[time.Now().UnixMilli()/SpinInterval.Milliseconds()%int64(len(frames))]))
}

// Elapsed says how long ago something began.
func (t *Terminal) Elapsed(since time.Time) string {
	return t.Faint(max(time.Since(since), 0).Truncate(time.Second))
}

// Busy shows on a screen what the user is waiting for, and for how long, once that is long enough to wonder.
// The cursor must be on an empty line, and nothing may be drawn until done has emptied it again.
func (t *Terminal) Busy(activity string) (done func()) {
	if !t.IsScreen {
		return func() {}
	}
	since, over := time.Now(), make(chan struct{})
	go func() {
		defer close(over)
		for pause, erase := patience, ""; ; pause, erase = SpinInterval, "\r"+ansi.EraseLineRight {
			select {
			case <-over:
				if erase != "" {
					t.Printf("%s", erase)
				}
				return
			case <-time.After(pause):
				t.Printf("%s%s %s %s", erase, t.Spinner(), activity, t.Elapsed(since))
			}
		}
	}()
	return func() { over <- struct{}{}; <-over }
}
