package agent

import (
	"encoding/json"
	"fmt"
	"slices"

	"jarvis/agent/internal/journal"
)

// settle completes or takes back a landing that was cut short. The caller holds a.landing.
func (a *Agent) settle() (err error) {
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.problem = ""; err != nil {
			err = fmt.Errorf("a landing was cut short, and is not yet settled (%w); mend that, and the next accept, undo or start settles it", err)
			a.problem = err.Error()
		}
	}()
	if a.unfinished == nil {
		found, err := a.journal.Find()
		if found == nil {
			return err
		}
		if complete, err := a.complete(found); complete || err != nil {
			return err
		}
		a.unfinished = found
	}
	if err = a.unfinished.Abort(); err == nil {
		a.unfinished = nil
	}
	return err
}

// complete finishes a landing that the journal holds, and reports false if it is to be taken back instead.
func (a *Agent) complete(found *journal.Landing) (bool, error) {
	var u Update
	if json.Unmarshal(found.Note, &u) != nil || u.Step == nil { // the record was cut short, or has no files
		return false, nil
	}
	a.mu.Lock()
	a.lastStep = max(a.lastStep, u.Step.Number)
	stored := slices.Contains(a.steps.numbers(), u.Step.Number)
	a.mu.Unlock()
	if stored {
		return true, found.Finish()
	}
	if complete, err := found.Resume(); !complete || err != nil {
		return false, err
	}
	a.logger.Info("completed a landing that was cut short", "paths", found.Files.Paths())
	if c, err := a.lookUp(u.Step.Conversation); err == nil { // a store in memory has forgotten it
		if err := c.commit(u); err != nil {
			return false, err
		}
	}
	return true, found.Finish()
}
