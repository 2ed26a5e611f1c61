package delivery

import (
	"testing"

	"code-timeline/capture/capturetest"
	"code-timeline/store/process"
)

func TestAStopHookThatOutlivesItsHostKeepsThatHost(t *testing.T) {
	w := capturetest.NewShop(t).W
	exited := process.Self()
	exited.Started--
	capturetest.Check(updateListener(w, "one", func(l *listener) { l.Host = exited }))
	capturetest.Check(NoteStop(w, "one", true))
	after := capturetest.Must(readListeners(w))["one"]
	capturetest.Equal(t, "host", after.Host, exited)
	capturetest.Equal(t, "idle", after.Idle, true)
}
