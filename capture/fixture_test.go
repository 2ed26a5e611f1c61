package capture_test

import (
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/capturetest"
	"code-timeline/capture/repo/repotest"
)

// shop lets these tests add their own methods to the shared fixture.
type shop struct{ *capturetest.Shop }

func newShop(t *testing.T, initArgs ...string) *shop {
	return &shop{capturetest.NewShop(t, initArgs...)}
}

func link(t *testing.T, r *repotest.Repo) *shop { return &shop{capturetest.Link(t, r)} }

// in returns the same project as seen from another folder.
func (s *shop) in(dir string) *shop {
	s.T.Helper()
	w, err := capture.Open(s.W.Store, "", dir)
	if err != nil {
		s.T.Fatal(err)
	}
	return &shop{&capturetest.Shop{Repo: repotest.At(s.T, w.Repo.Root), T: s.T, W: w, Requests: s.Requests + 100}}
}

var (
	check        = capturetest.Check
	wantError    = capturetest.WantError
	numbered     = capturetest.Numbered
	changedLines = capturetest.ChangedLines
	proposed     = capturetest.Proposed
)

func must[T any](value T, err error) T { return capturetest.Must(value, err) }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	capturetest.Equal(t, what, got, want)
}
