package store

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/gofrs/flock"
)

// A sole is a daemon's hold on one workspace of a local store. It has no rival, so every claim succeeds.
type sole struct{ lock *flock.Flock } // nil for a store in memory

func holdAlone(lockFile, workspace string) (sole, error) {
	lock := flock.New(lockFile)
	held, err := lock.TryLock()
	if err == nil && !held {
		err = verdict{fmt.Errorf("another daemon keeps the workspace %q there; stop it, change [persistence].workspace, or share through PostgreSQL or MySQL", workspace)}
	}
	return sole{lock}, err
}

func (sole) Shared() bool { return false }

func (sole) Claim(context.Context, string) (func(), error) { return func() {}, nil }

func (s sole) Close() error {
	if s.lock == nil {
		return nil
	}
	return s.lock.Close()
}

const makeRoom = "free some space on its disk, then try again"

func diskRemedy(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return makeRoom
	}
	return "check that you can write there, or change XDG_DATA_HOME, " + setting
}
