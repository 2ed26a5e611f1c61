package exchange

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

// Replaceable picks, among some records given by their paths in the repository, those that are neither committed nor
// about to be. Only such a record can be removed with no risk of a conflict, and only once another record on disk has
// all that it held.
type Replaceable func(files []string) []string

// split reads an entry's records, and sets apart those that a new one can replace.
// A record that has something which this build cannot read is never among them.
func (sh *SharedHistory) split(id string, replaceable Replaceable) (kept, replaced Held, old []string) {
	files, picked := sh.Files(id), map[string]bool{}
	if len(files) > 0 {
		for _, file := range replaceable(files) {
			picked[file] = true
		}
	}
	kept.parts.ID, replaced.parts.ID = id, id
	for _, file := range files {
		switch r, _, err := readRecord(sh.abs(file)); {
		case err != nil:
		case picked[file] && !r.hasUnknown:
			replaced, old = replaced.with(r), append(old, file)
		default:
			kept = kept.with(r)
		}
	}
	return kept, replaced, old
}

// Combine writes one record with all that an entry's replaceable ones hold, if there are several. It returns
// the paths of the new record and of the old ones, which the caller gives to Remove.
func (sh *SharedHistory) Combine(id string, replaceable Replaceable) (combined string, old []string, err error) {
	_, all, old := sh.split(id, replaceable)
	if len(old) < 2 {
		return "", nil, nil
	}
	file, err := sh.save(record{Format: store.Format, Masked: all.Masked, Parts: all.parts}, atomicfile.Write)
	if err != nil {
		return "", nil, err
	}
	return path.Join(path.Dir(old[0]), filepath.Base(file)), old, nil
}

// Remove deletes records that another has replaced.
func (sh *SharedHistory) Remove(files []string) (err error) {
	for _, file := range files {
		err = errors.Join(err, unlessGone(os.Remove(sh.abs(file))))
	}
	return err
}
