package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// lockTimeout is longer than the largest import takes, and still ends the wait for a process that is suspended.
const lockTimeout = 2 * time.Minute

// fileLock keeps out other goroutines and other processes. The operating
// system releases it when its holder dies, so it is never stale.
type fileLock struct {
	path string
	mu   sync.Mutex
}

// hold runs fn under the lock.
func (l *fileLock) hold(fn func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	file := flock.New(l.path)
	if _, err := file.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another ct has held %s for %s; resume or end it and try again", l.path, lockTimeout)
	} else if err != nil {
		return fmt.Errorf("lock the data folder: %w; make it writable and try again", err)
	}
	defer file.Close()
	return fn()
}

// lockState is the outcome of trying a lock.
type lockState int

const (
	lockHeld lockState = iota
	// lockBusy means that a writer is alive and at work.
	lockBusy
	// lockUnusable means that the folder is missing or cannot be written.
	lockUnusable
)

// try runs fn at once, under the lock if that is free.
func (l *fileLock) try(fn func(lockState)) {
	if !l.mu.TryLock() {
		fn(lockBusy)
		return
	}
	defer l.mu.Unlock()
	file := flock.New(l.path)
	defer file.Close()
	switch held, err := file.TryLock(); {
	case err != nil:
		fn(lockUnusable)
	case held:
		fn(lockHeld)
	default:
		fn(lockBusy)
	}
}
