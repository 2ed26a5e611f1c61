package repo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// OldestGit is the oldest git that works. Before it, a partial clone cannot be
// asked about an unknown commit without a fetch.
const OldestGit = "2.29"

// ErrOldGit reports a git that is older than ct needs.
var ErrOldGit = errors.New("is too old")

// GitVersion returns what the git on PATH calls itself, such as "git version 2.39.5".
// If that git is too old, the error is ErrOldGit.
func GitVersion(ctx context.Context) (string, error) {
	out, err := output(ctx, exec.CommandContext(ctx, "git", "version"))
	version := strings.TrimSpace(string(out))
	if err == nil && tooOld(version) {
		err = fmt.Errorf("%s %w for ct; put git %s or later first on PATH", version, ErrOldGit, OldestGit)
	}
	return version, err
}

// tooOld is false for a version that cannot be read, so that an unusual build is not refused.
func tooOld(version string) bool {
	have, ok := release(strings.TrimPrefix(version, "git version "))
	need, _ := release(OldestGit)
	return ok && slices.Compare(have, need) < 0
}

// release returns the major and the minor number of a version.
func release(version string) (numbers []int, ok bool) {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return []int{major, minor}, err == nil
}
