package repo

import (
	"os"
	"path/filepath"
)

// RefStamps returns stamps of which one changes when the repository's configuration does, when one of the refs
// with the given full names moves, or when a branch with no slash in its name comes or goes. It starts no process.
func (r *Repo) RefStamps(refs []string) []Stamp {
	names := append([]string{"config", "shallow", "packed-refs", "reftable/tables.list", localPrefix, remotePrefix}, refs...)
	remotes, _ := os.ReadDir(filepath.Join(r.CommonDir, remotePrefix)) // There may be none.
	for _, remote := range remotes {
		names = append(names, remotePrefix+remote.Name())
	}
	stamps := make([]Stamp, len(names))
	for i, name := range names {
		stamps[i] = stampOf(filepath.Join(r.CommonDir, name))
	}
	return stamps
}
