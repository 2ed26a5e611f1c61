//go:build !linux && !darwin

package process

import "os"

func idSpace() string { return "" }

// inspect gives no name and no parent here, so Caller is unknown.
func inspect(pid int) (f facts, running bool) {
	p, err := os.FindProcess(pid)
	if err != nil {
		return f, false
	}
	return f, p.Release() == nil
}
