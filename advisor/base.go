package advisor

import (
	"context"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
)

const baseVariable = netdiff.BaseVariable

// ErrNoBase reports a base that HEAD cannot be compared with.
var ErrNoBase = netdiff.ErrNoBase

// Base is where the current branch left another.
type Base = netdiff.Base

// FindBase is netdiff.FindBase.
func FindBase(ctx context.Context, w *capture.Workspace, name string) (Base, error) {
	return netdiff.FindBase(ctx, w, name)
}
