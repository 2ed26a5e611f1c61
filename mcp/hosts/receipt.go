package hosts

import (
	"slices"

	"code-timeline/mcp/hosts/settings"
	"code-timeline/store"
)

const receiptState = "hosts/receipt"

// wholeFile stands for the file itself among keptKeys.
const wholeFile = ""

// receipt remembers, for each settings file, what was the user's before ct
// came and would pass for ct's afterwards. Without it uninstalling still
// works, and only tidies a little more than it should.
type receipt struct {
	Kept map[string]keptKeys `json:"kept"`
}

// keptKeys names lists and objects that were empty, and a rule that was already there.
type keptKeys []string

func (s Setup) kept(file string) (keptKeys, error) {
	r, err := store.ReadState[receipt](s.Store, receiptState)
	return r.Kept[file], err
}

func (s Setup) keep(file string, keys keptKeys) error {
	if len(keys) == 0 {
		return nil
	}
	return store.UpdateState(s.Store, receiptState, func(r *receipt) {
		if r.Kept == nil {
			r.Kept = map[string]keptKeys{}
		}
		r.Kept[file] = slices.Compact(slices.Sorted(slices.Values(append(r.Kept[file], keys...))))
	})
}

// emptyAlong lists the empty containers on the way to each of keys, the file among them.
func emptyAlong(f *settings.File, doc settings.Document, keys []settings.Key) keptKeys {
	var empty keptKeys
	for _, key := range keys {
		for n := range len(key) + 1 {
			if f.Exists && doc.Empty(key[:n]) {
				empty = append(empty, key[:n].String())
			}
		}
	}
	return empty
}

// remove deletes key, then container and those around it while they are left
// empty and were not the user's.
func (k keptKeys) remove(doc settings.Document, key, container settings.Key) error {
	err := doc.Remove(key)
	for ; err == nil && len(container) > 0; container = container[:len(container)-1] {
		if !doc.Empty(container) || slices.Contains(k, container.String()) {
			break
		}
		err = doc.Remove(container)
	}
	return err
}
