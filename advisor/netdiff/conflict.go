package netdiff

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// rebased is like onto, for a base that has moved since the change was read. Where git finds a conflict, the result has
// the base's lines and only those of the change's lines that today's file lacks. The result then differs from today's
// file, so the conflict shows as unread whichever side was kept.
func (sum *readSum) rebased(ctx context.Context, c change, base journal.Named) journal.Named {
	applied := c.onto(base)
	before, after := c.before.Version, c.after.Version
	if slices.ContainsFunc([]*journal.Version{before, after, base.Version, applied.Version}, (*journal.Version).Opaque) || !applied.Version.Exists() {
		return applied
	}
	theirs := diff.Edits(before.Lines, base.Version.Lines)
	near := slices.ContainsFunc(diff.Edits(before.Lines, after.Lines), func(e diff.Edit) bool {
		return slices.ContainsFunc(theirs, func(other diff.Edit) bool {
			return other.OldStart <= e.OldEnd+diff.Context && e.OldStart <= other.OldEnd+diff.Context
		})
	})
	if !near {
		return applied
	}
	merged, err := sum.look().Repo.MergeText(ctx, before.Bytes(), base.Version.Bytes(), after.Bytes())
	if err != nil {
		return applied // Unless there is a conflict, onto gives the same
		// result.
	}
	seen, today := lineSet(before.Lines, after.Lines), lineSet(sum.today.Version.Lines)
	var lines []string
	inside, conflicts, foreign := "", false, false
	for line := range strings.Lines(string(merged)) {
		switch marker := strings.TrimRight(line, "\r\n"); {
		case inside == "" && marker == repo.ConflictStart || inside == repo.ConflictStart && marker == repo.ConflictMiddle:
			inside, conflicts = marker, true
		case inside == repo.ConflictMiddle && marker == repo.ConflictEnd:
			inside = ""
		case inside != repo.ConflictMiddle || !today[line]:
			lines = append(lines, line)
			foreign = foreign || inside == repo.ConflictStart && !seen[line] && weave.HasWords(line)
		}
	}
	// git also reports a conflict where the base has only merged part of this very change. Nothing in that is new to
	// the reader.
	if conflicts && !foreign {
		return applied
	}
	return journal.Named{Path: applied.Path, Version: journal.Text(applied.Version.Mode, lines)}
}

func lineSet(versions ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, line := range slices.Concat(versions...) {
		set[line] = true
	}
	return set
}
