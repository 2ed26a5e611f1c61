package hosts

import (
	"slices"

	"code-timeline/mcp/hosts/settings"
	"code-timeline/store"
)

const keptState = "hosts/receipt"

// wholeFile stands for the file itself among keptKeys.
const wholeFile = ""

// keptSettings lists, for each settings file, the things that the user had before ct was installed and that uninstalling
// would take for ct's, such as an empty "hooks" object. Without it uninstalling still works, but removes those too.
type keptSettings struct {
	Kept map[string]keptKeys `json:"kept"`
}

// keptKeys names lists and objects that were empty, and a rule that was already there.
type keptKeys []string

func (s Setup) kept(file string) (keptKeys, error) {
	r, err := store.ReadState[keptSettings](s.Store, keptState)
	return r.Kept[file], err
}

func (s Setup) keep(file string, keys keptKeys) error {
	if len(keys) == 0 {
		return nil
	}
	return store.UpdateState(s.Store, keptState, func(r *keptSettings) {
		if r.Kept == nil {
			r.Kept = map[string]keptKeys{}
		}
		r.Kept[file] = slices.Compact(slices.Sorted(slices.Values(append(r.Kept[file], keys...))))
	})
}

// emptyAlong lists the lists and objects that are empty on the way to each of keys. The file itself counts as one.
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

// remove deletes key. It then deletes container, and each container around that, as long as they are
// left empty and were not the user's.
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
