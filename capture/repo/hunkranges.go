package repo

import (
	"context"
	"regexp"
	"strconv"
)

// HunkRange is the lines that one hunk shows of each side, context included. A side with no lines has a count of 0.
type HunkRange struct{ OldStart, OldCount, NewStart, NewCount int }

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// ParseHunkRanges reads the header of each hunk in a unified diff.
func ParseHunkRanges(patch string) (hunks []HunkRange) {
	number := func(digits string) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1 // A count of one is left out.
	}
	for _, m := range hunkHeader.FindAllStringSubmatch(patch, -1) {
		hunks = append(hunks, HunkRange{number(m[1]), number(m[2]), number(m[3]), number(m[4])})
	}
	return hunks
}

// HunkRanges returns the hunks that git shows of one file between two commits when nothing is configured, as a forge does.
// oldPath is empty unless the file was renamed.
func (r *Repo) HunkRanges(ctx context.Context, from, to, oldPath, path string) ([]HunkRange, error) {
	args := []string{"diff-tree", "-r", "-p", "-M", "-U3", "--inter-hunk-context=0", "--diff-algorithm=myers", "--indent-heuristic", "--no-ext-diff", "--no-textconv", "--no-color", from, to, "--", path}
	if oldPath != "" {
		args = append(args, oldPath)
	}
	out, err := r.Git(ctx, args...)
	return ParseHunkRanges(string(out)), err
}
