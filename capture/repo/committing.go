package repo

import "os"

// Committing reports whether ct is making a commit in this working tree, or was killed while it did.
func (r *Repo) Committing() bool {
	_, err := os.Stat(r.scratch(""))
	return err == nil
}
