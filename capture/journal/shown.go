package journal

import (
	"context"

	"code-timeline/capture/repo"
)

// VersionOf returns what a blob is as the file at a path. A secret file's content is dropped.
func (j *Journal) VersionOf(path string, blob repo.Blob) *Version { return j.versionAt(path, blob) }

// Revealed is like VersionOf, but keeps the content even of a secret file. The result must never be stored.
func Revealed(blob repo.Blob) *Version { return versionOf(blob) }

// Woven returns the lines that stand for the file in a weave: its facts, and then its text.
func (n Named) Woven() []string { return n.Version.woven(n.Path) }

// PairSimilar returns, for each arrived file that continues a gone one, that one's path.
func PairSimilar(gone, arrived []Named) map[string]string { return pairSimilar(gone, arrived) }

// ToCommit reads a file that git status lists, as it would be in a commit of all the working tree's changes.
func (l *Look) ToCommit(ctx context.Context, path string) (repo.Blob, error) {
	entry, err := l.Disk.Staged(ctx, path)
	switch {
	case err != nil:
		return repo.Blob{}, err
	case l.Disk.Nested(path) || entry.Conflicted:
	case entry.Overlooked():
		return l.Repo.ReadStaged(entry)
	case !entry.Tracked():
		inHead, err := l.Base.Object(path)
		if err != nil || inHead.Mode == "" {
			break
		}
		// After git rm --cached, git would not add an ignored file again, and ct would not add a secret one.
		if ignored, err := l.Disk.Ignored(ctx, []string{path}); err != nil || ignored[path] || IsSecret(path) {
			return repo.Blob{}, err
		}
	}
	return l.Disk.Read(ctx, path)
}
