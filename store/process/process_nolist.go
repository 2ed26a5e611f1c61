//go:build !linux

package process

import "context"

// Arguments returns nothing, since only Linux is asked for another process's command line.
func (Process) Arguments() []string { return nil }

// Working returns nothing, since only Linux is asked for another process's folder.
func Working(_, _ string) []Process { return nil }

// awaitExit returns at once, so the caller looks for itself from time to time.
func awaitExit(context.Context, Process) {}
