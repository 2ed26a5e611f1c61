package journal

import (
	"maps"
	"slices"
)

// Tree is one version of a group's files, by path. A file that does not exist is left out.
type Tree map[string]*Version

// At returns the file at a path. If there is none, it returns a Version whose Exists is false.
func (t Tree) At(path string) *Version {
	if v := t[path]; v != nil {
		return v
	}
	return &Version{}
}

func (t Tree) set(path string, v *Version) {
	if delete(t, path); v.Exists() {
		t[path] = v
	}
}

func (t Tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

func (t Tree) equal(other Tree) bool {
	return maps.EqualFunc(t, other, func(a, b *Version) bool { return a.Key() == b.Key() })
}

// without returns the files whose paths the other tree lacks.
func (t Tree) without(other Tree) []Named {
	var files []Named
	for _, path := range t.paths() {
		if other[path] == nil {
			files = append(files, Named{path, t[path]})
		}
	}
	return files
}
