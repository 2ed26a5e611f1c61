package journal

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// History is what a commit, usually HEAD, and its ancestors did to a group's files. It is the sum of their accounts.
type History struct {
	// Holds has each part that the commits hold some or all of, with the last commit that brought in any of it.
	Holds map[weave.Owner]Held
	// Open lists the commits' unexplained edits, with one item for each file of each commit.
	Open []OpenStep

	files pastFiles
	// openAbove holds the first parent of each commit with unexplained edits. A part that was recorded on such a parent
	// may have been changed before it was committed.
	openAbove map[string]bool
	// missing holds the commits that entries name and that the repository lacks.
	missing map[string]bool
}

// Held says which commit holds a part, and how much of it.
type Held struct {
	Hold
	Commit string
}

// OpenStep stands for all the unexplained edits that one commit made to one file. Key is the Key of their step.
type OpenStep struct{ Commit, Path, Key string }

// pastFiles holds, by path, the weave that the commits have made of each file. In a History, the lines that are still
// in the file have no text, and a removed line is kept only if no entry removed it. A path with no weave has only lines
// from before recording began.
type pastFiles map[string]weave.Weave

// historyPage caches the accounts of the commits that changed one group, on any branch.
type historyPage struct {
	Paths []string
	// Parts lists the group's parts in the order in which they became known.
	Parts []weave.Owner
	// Accounts holds the accounts by commit id.
	Accounts map[string]*account
	// LikeParent says, for a merge commit, whether the group's files in it are the same as in its second parent.
	LikeParent map[string]bool
}

// node is a commit that matters to a group: it changed the group's files, or it merges two branches that both did.
type node struct {
	// index is the commit's index in the graph. It is -1 for the root node, which stands for all commits before the
	// first such change.
	index   int
	parents []*node
	// ancestors is a set of bits for this node and its ancestors, and number is this node's bit in such sets.
	number    int
	ancestors big.Int
	// readers counts the child nodes that still need files, so that the memory can be freed after the last of them.
	readers int
	files   pastFiles
	// children counts all child nodes, and made is a weave among files that this commit made.
	children int
	made     weave.Weave
}

// includes reports whether other is this node or one of its ancestors.
func (n *node) includes(other *node) bool { return n.ancestors.Bit(other.number) == 1 }

// historyBuilder works out one group's History.
type historyBuilder struct {
	*Look
	*Group
	ancestry *ancestry
	page     *historyPage
	// changed says that the page must be saved.
	changed bool
	// journalSteps is the uncommitted steps that the last look saw, and journalHead is the commit that HEAD was at
	// then.
	journalSteps files
	journalHead  string
	// reexplain names a commit to search again even if its account is cached. reexplained receives that commit's edits
	// with their text.
	reexplain   string
	reexplained *State

	nodes []*node
	holds map[weave.Owner][]heldAt
}

type heldAt struct {
	Hold
	node *node
}

// build goes through the group's commits, parents first, and applies the account of each.
func (h *historyBuilder) build(ctx context.Context) (*History, error) {
	result := &History{Holds: map[weave.Owner]Held{}, openAbove: map[string]bool{}, missing: h.ancestry.Missing}
	commits := h.ancestry.commitsTo(h.Paths)
	if len(commits) == 0 {
		return result, nil
	}
	h.readPage()
	top, err := h.buildNodes(commits)
	if err != nil {
		return nil, err
	}
	nodes := slices.DeleteFunc(h.nodes, func(n *node) bool { return !top.includes(n) || n.index < 0 })
	for _, n := range nodes {
		for _, parent := range n.parents {
			parent.readers++
			parent.children = parent.readers
		}
	}
	h.holds = map[weave.Owner][]heldAt{}
	var spare weave.Weave
	for _, n := range nodes {
		id := h.ancestry.Commits[n.index].ID
		a, err := h.accountOf(ctx, n)
		if err != nil {
			return nil, err
		}
		open := len(result.Open)
		if n.files = a.apply(n, id, result, spare); len(result.Open) > open {
			result.openAbove[append(slices.Clip(h.ancestry.Commits[n.index].Parents), "")[0]] = true
		}
		for _, hold := range a.Holds {
			h.holds[hold.Owner] = append(h.holds[hold.Owner], heldAt{hold, n})
			if earlier := result.Holds[hold.Owner]; !earlier.Whole || earlier.Incidental {
				result.Holds[hold.Owner] = Held{hold, id}
			}
		}
		spare = n.replacedWeave()
		for _, parent := range n.parents {
			if parent.readers--; parent.readers == 0 {
				parent.files, parent.made = nil, nil
			}
		}
	}
	if result.files = top.files; h.changed {
		_ = store.WriteJournal(h.timeline, h.pageName(), h.page) // The page is only a cache.
	}
	return result, nil
}

func (h *historyBuilder) pageName() store.JournalPage {
	return store.JournalPage{Folder: "history", Key: h.Paths[0]}
}

// readPage reads the cached accounts. It discards them if the group's paths have changed, or if one of its parts is
// gone.
func (h *historyBuilder) readPage() {
	fresh := map[weave.Owner]bool{}
	for _, p := range h.Parts {
		fresh[p.Owner] = true
	}
	h.page = store.ReadJournal[historyPage](h.timeline, h.pageName())
	if h.page == nil || !slices.Equal(h.page.Paths, h.Paths) || slices.ContainsFunc(h.page.Parts, func(o weave.Owner) bool { return !fresh[o] }) {
		h.page = &historyPage{Paths: h.Paths}
	}
	h.page.Accounts, h.page.LikeParent = maps.Collect(maps.All(h.page.Accounts)), maps.Collect(maps.All(h.page.LikeParent))
	for _, owner := range h.page.Parts {
		delete(fresh, owner)
	}
	for _, p := range h.Parts {
		if fresh[p.Owner] {
			h.page.Parts = append(h.page.Parts, p.Owner)
		}
	}
}

// buildNodes makes the nodes for the given commits and the merges between them. It returns the node that has the files
// as the ancestry's head does.
func (h *historyBuilder) buildNodes(commits []int) (*node, error) {
	newNode := func(index int, parents []*node) *node {
		n := &node{index: index, parents: parents, number: len(h.nodes)}
		for _, parent := range parents {
			n.ancestors.Or(&n.ancestors, &parent.ancestors)
		}
		n.ancestors.SetBit(&n.ancestors, n.number, 1)
		h.nodes = append(h.nodes, n)
		return n
	}
	// Until a commit changes the files, no line has a writer, so one node stands for all such commits.
	root := newNode(-1, nil)
	nodeOf := slices.Repeat([]*node{root}, len(h.ancestry.Commits)+1)
	at := func(index int) *node { return nodeOf[index+1] }
	first, _ := slices.BinarySearch(h.ancestry.order, commits[0])
	for _, i := range h.ancestry.order[first:] {
		parents := h.ancestry.parents[i]
		touches := len(commits) > 0 && commits[0] == i
		if touches {
			commits = commits[1:]
		}
		if len(parents) > 0 && !touches && !slices.ContainsFunc(parents[1:], func(p int) bool { return !at(parents[0]).includes(at(p)) }) {
			nodeOf[i+1] = at(parents[0])
			continue
		}
		if len(parents) == 2 && at(parents[1]).includes(at(parents[0])) && at(parents[1]) != at(parents[0]) && h.ancestry.Commits[i].ID != h.reexplain {
			same, err := h.likeSecondParent(h.ancestry.Commits[i])
			if err != nil {
				return nil, err
			}
			if same {
				nodeOf[i+1] = at(parents[1])
				continue
			}
		}
		above := []*node{root}
		if len(parents) > 0 {
			above = nil
		} else if !touches {
			continue
		}
		for _, p := range parents {
			above = append(above, at(p))
		}
		nodeOf[i+1] = newNode(i, above)
	}
	return at(h.ancestry.order[len(h.ancestry.order)-1]), nil
}

func (h *historyBuilder) likeSecondParent(c commit) (bool, error) {
	if same, known := h.page.LikeParent[c.ID]; known {
		return same, nil
	}
	same := true
	for _, path := range h.Paths {
		ours, err := h.commitTree(c.ID).ID(path)
		if err != nil {
			return false, err
		}
		theirs, err := h.commitTree(c.Parents[1]).ID(path)
		if err != nil {
			return false, err
		}
		same = same && ours == theirs
	}
	h.page.LikeParent[c.ID], h.changed = same, true
	return same, nil
}

// heldByAncestors reports whether a node's ancestors hold some of a part, and whether they hold all of it.
func (h *historyBuilder) heldByAncestors(n *node, owner weave.Owner) (some, all bool) {
	for _, held := range h.holds[owner] {
		if n.includes(held.node) {
			some, all = true, all || held.Whole
		}
	}
	return some, all
}

// accountOf returns a commit's account. It uses the cached one, unless a part that is new since then could explain more
// of the commit, or an earlier commit has turned out to hold all of one of its parts.
func (h *historyBuilder) accountOf(ctx context.Context, n *node) (*account, error) {
	id, tooLate := h.ancestry.Commits[n.index].ID, h.ancestry.madeAfter(n.index)
	a := h.page.Accounts[id]
	valid := a != nil && id != h.reexplain && !slices.ContainsFunc(a.Holds, func(hold Hold) bool {
		_, all := h.heldByAncestors(n, hold.Owner)
		return all
	})
	if valid && !a.Exact && a.Known < len(h.page.Parts) {
		fresh := h.page.Parts[a.Known:]
		valid = !slices.ContainsFunc(h.Parts, func(p *Part) bool { return !tooLate(p.Origin.Base) && slices.Contains(fresh, p.Owner) })
		a.Known, h.changed = len(h.page.Parts), true
	}
	if valid {
		return a, nil
	}
	s := &search{Look: h.Look, commit: id, begun: map[weave.Owner]bool{}}
	if parents := h.ancestry.parents[n.index]; len(parents) > 0 && parents[0] >= 0 {
		s.aboveParent = h.ancestry.madeAfter(parents[0])
	}
	for _, p := range h.Parts {
		if some, all := h.heldByAncestors(n, p.Owner); !all && !tooLate(p.Origin.Base) {
			s.parts, s.begun[p.Owner] = append(s.parts, p), some
		}
	}
	if !tooLate(h.journalHead) && len(s.parts) > 0 {
		s.journalSteps, s.stepsElsewhere = h.journalSteps, !h.ancestry.holds(h.journalHead)
	}
	a, err := h.explain(ctx, n, s)
	if err != nil {
		return nil, err
	}
	a.Known = len(h.page.Parts)
	h.page.Accounts[id], h.changed = a, true
	return a, ctx.Err()
}
