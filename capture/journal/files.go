package journal

import (
	"cmp"
	"slices"

	"code-timeline/capture/weave"
)

// files holds a weave for each of a group's files. A file keeps its weave, and its index here, when it is renamed.
type files []weave.Weave

func newFiles(base Tree) files {
	var fs files
	for _, path := range base.paths() {
		fs = append(fs, weave.New(base[path].woven(path)))
	}
	return fs
}

// named returns the index of the file that has the given name when only the selected steps are made, or -1.
func (fs files) named(path string, made weave.Selection) int {
	return slices.IndexFunc(fs, func(w weave.Weave) bool { return w.Name(made) == path })
}

// slot returns the index of the weave for a path. That is the file which has the name now, or else a deleted file that
// once had it. If there is neither, slot appends an empty weave.
func (fs *files) slot(path string) int {
	at := fs.named(path, weave.All)
	if at < 0 {
		at = slices.IndexFunc(*fs, func(w weave.Weave) bool { return w.Name(weave.All) == "" && slices.Contains(w.Names(), path) })
	}
	if at < 0 {
		at, *fs = len(*fs), append(*fs, nil)
	}
	return at
}

func (fs files) has(steps weave.Selection) bool {
	return slices.ContainsFunc(fs, func(w weave.Weave) bool { return w.Has(steps) })
}

// undo returns the files as if the selected steps had not been made, without any file that then has no lines.
func (fs files) undo(steps weave.Selection) files {
	var undone files
	for _, w := range fs {
		if w = w.Undo(steps); len(w) > 0 {
			undone = append(undone, w)
		}
	}
	return undone
}

func (fs files) steps() []*weave.Step {
	var steps []*weave.Step
	for _, w := range fs {
		steps = append(steps, w.Steps()...)
	}
	return steps
}

// nextSeq returns a Seq that comes after those of all the files' steps.
func (fs files) nextSeq() int {
	last := 0
	for _, w := range fs {
		for _, l := range w {
			for _, step := range [...]*weave.Step{l.Added, l.Removed} {
				if step != nil {
					last = max(last, step.Seq)
				}
			}
		}
	}
	return last + 1
}

// are reports whether the files, with every step made, are exactly those of a tree.
func (fs files) are(tree Tree) bool {
	found := 0
	for _, w := range fs {
		name := w.Name(weave.All)
		if name == "" {
			continue
		}
		if found++; !slices.Equal(w.Read(weave.All).Lines, tree.At(name).woven(name)) {
			return false
		}
	}
	return found == len(tree)
}

// treeOf returns the files with only the selected steps made. Content that is not text is looked up in the known trees.
func (j *Journal) treeOf(fs files, made weave.Selection, known ...Tree) Tree {
	tree := Tree{}
	for _, w := range fs {
		if name := w.Name(made); name != "" {
			tree.set(name, j.unwoven(w.Read(made).Lines, known...))
		}
	}
	return tree
}

// matchPaths returns, for each weave, the path that its file has in a tree, or "" if the tree lacks it. It looks first
// under every name that the file has had, and then for a file with similar content. It appends an empty weave to fs for
// each of the tree's files that is left over.
func (j *Journal) matchPaths(fs *files, tree Tree) []string {
	type claim struct {
		file, likeness int
		path           string
	}
	var claims []claim
	for i, w := range *fs {
		for _, name := range w.Names() {
			if tree[name] != nil {
				claims = append(claims, claim{file: i, path: name})
			}
		}
	}
	if len(claims) > 1 {
		for i, c := range claims {
			claims[i].likeness = likeness((*fs)[c.file], tree[c.path].woven(c.path))
		}
		slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(b.likeness, a.likeness) })
	}
	paths, taken := make([]string, len(*fs)), Tree{}
	for _, c := range claims {
		if paths[c.file] == "" && taken[c.path] == nil {
			paths[c.file], taken[c.path] = c.path, tree[c.path]
		}
	}
	arrived := tree.without(taken)
	var gone []Named
	for i, w := range *fs {
		if name := w.Name(weave.None); paths[i] == "" && name != "" && len(arrived) > 0 {
			gone = append(gone, Named{name, j.unwoven(w.Read(weave.None).Lines)})
			if w.Name(weave.All) != "" {
				gone = append(gone, Named{name, j.unwoven(w.Read(weave.All).Lines)})
			}
		}
	}
	pairs := pairSimilar(gone, arrived)
	for _, file := range arrived {
		if from := pairs[file.Path]; from != "" {
			paths[fs.named(from, weave.None)] = file.Path
		} else {
			*fs, paths = append(*fs, nil), append(paths, file.Path)
		}
	}
	return paths
}

// likeness scores how well a version fits a weave: one point for each of its lines that the weave has, and one off for
// each other line.
func likeness(w weave.Weave, lines []string) int {
	known := make(map[string]bool, len(w))
	for _, l := range w {
		known[l.Text] = true
	}
	score := 0
	for _, line := range lines {
		if score--; known[line] {
			score += 2
		}
	}
	return score
}

// rebase moves the files' steps onto another base.
func (j *Journal) rebase(fs files, base Tree) files {
	if !fs.has(weave.All) {
		return newFiles(base)
	}
	fs = slices.Clone(fs)
	if j.treeOf(fs, weave.None, base).equal(base) {
		return fs
	}
	paths := j.matchPaths(&fs, base)
	for i, path := range paths {
		fs[i] = fs[i].Rebase(base.At(path).woven(path))
	}
	return slices.DeleteFunc(fs, func(w weave.Weave) bool { return len(w) == 0 })
}
