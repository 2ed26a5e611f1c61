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

// rebased is onto for a base that somebody else has moved. Where git finds a conflict, the result has the base's
// lines and those of the change's that today's file lacks. The conflict is then unread, whichever side was kept.
func (k *knowledge) rebased(ctx context.Context, c change, base journal.Named) journal.Named {
	carried := c.onto(base)
	before, after := c.before.Version, c.after.Version
	if slices.ContainsFunc([]*journal.Version{before, after, base.Version, carried.Version}, (*journal.Version).Opaque) || !carried.Version.Exists() {
		return carried
	}
	theirs := diff.Edits(before.Lines, base.Version.Lines)
	near := slices.ContainsFunc(diff.Edits(before.Lines, after.Lines), func(e diff.Edit) bool {
		return slices.ContainsFunc(theirs, func(other diff.Edit) bool {
			return other.OldStart <= e.OldEnd+diff.Context && e.OldStart <= other.OldEnd+diff.Context
		})
	})
	if !near {
		return carried
	}
	merged, err := k.look().Repo.MergeText(ctx, before.Bytes(), base.Version.Bytes(), after.Bytes())
	if err != nil {
		return carried // That is as good wherever there is no conflict.
	}
	seen, today := lineSet(before.Lines, after.Lines), lineSet(k.today.Version.Lines)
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
	// git also sees a conflict where the base has merely taken in part of the change.
	if conflicts && !foreign {
		return carried
	}
	return journal.Named{Path: carried.Path, Version: journal.Text(carried.Version.Mode, lines)}
}

func lineSet(versions ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, line := range slices.Concat(versions...) {
		set[line] = true
	}
	return set
}
