package tui

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// pollers counts the process's open epoll descriptors. Bubble Tea's reader has one, and unlike a pipe no finalizer closes it.
func pollers() (n int) {
	for _, fd := range must(filepath.Glob("/proc/self/fd/*")) {
		if target, _ := os.Readlink(fd); target == "anon_inode:[eventpoll]" {
			n++
		}
	}
	return n
}

func TestTheEditorLeavesNoDescriptorOpen(t *testing.T) {
	t.Setenv("VISUAL", "true")
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	c := s.console(t)
	c.exchange("?", "Keys")
	c.exchange("q", "Because of round once.")
	c.exchange("]", "editor")
	before := pollers()
	for range 10 {
		c.exchange("e", ansi.SetModeAltScreenSaveCursor, ansi.SetModeMouseButtonEvent)
	}
	c.exchange("?", "Keys")
	equal(t, "the pollers open", pollers(), before)
	c.exchange("qq")
	equal(t, "the error", c.wait(), nil)
}
