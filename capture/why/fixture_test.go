package why_test

import (
	"testing"

	"code-timeline/capture/capturetest"
	"code-timeline/capture/repo/repotest"
)

// shop lets these tests add their own methods to the shared fixture.
type shop struct{ *capturetest.Shop }

func newShop(t *testing.T, initArgs ...string) *shop {
	return &shop{capturetest.NewShop(t, initArgs...)}
}

func link(t *testing.T, r *repotest.Repo) *shop { return &shop{capturetest.Link(t, r)} }

var (
	wantError = capturetest.WantError
)

func must[T any](value T, err error) T { return capturetest.Must(value, err) }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	capturetest.Equal(t, what, got, want)
}
