package journal

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
)

// Past goes down through the commits under HEAD, a line at a time. It goes by their accounts, and
// reads a commit only when it is asked for its text. It is not safe for concurrent use.
type Past struct {
	look *Look
	// groups holds, by each of its paths, a group's commits.
	groups map[string]*pastGroup
}

// Past starts to go through the commits. The files that it is asked about must have been opened in this look.
func (l *Look) Past() *Past { return &Past{look: l, groups: map[string]*pastGroup{}} }

// Layer is what one commit, or the uncommitted work, did to one file. Its base is the version below it.
type Layer struct {
	// Weave may lack the text of the lines that were neither added nor removed.
	Weave weave.Weave

	past *Past
	// node is nil for the uncommitted work.
	node *node
}

// Uncommitted returns the layers of a state's files.
func (p *Past) Uncommitted(s *State) (layers []*Layer) {
	for _, w := range s.Settled().files {
		layers = append(layers, &Layer{Weave: w.Fix((*weave.Step).Committed), past: p})
	}
	return layers
}

// InCommit returns the layers that a commit has of a file, under any of its names.
func (p *Past) InCommit(ctx context.Context, commit, path string) ([]*Layer, error) {
	g, err := p.groupOf(ctx, path)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(g.nodes, func(n *node) bool { return g.accountAt(n) != nil && g.line.Commits[n.index].ID == commit })
	if at < 0 {
		return nil, nil
	}
	return g.layersOf(ctx, g.nodes[at])
}

// Addition is a line where a commit added it.
type Addition struct {
	// Step says who added it. It is not the step that the line has in its layer.
	Step *weave.Step

	group *pastGroup
	pastPlace
}

// Below returns where a line of the layer's base was added, or nil if that was before recording began.
func (l *Layer) Below(ctx context.Context, index int) (*Addition, error) {
	path, line := l.Weave.Name(weave.None), 0
	if path == "" {
		return nil, nil
	}
	for _, above := range l.Weave[:index] {
		if above.Added == nil {
			line++
		}
	}
	g, err := l.past.groupOf(ctx, path)
	switch {
	case err != nil || g.top == nil:
		return nil, err
	case l.node == nil:
		return g.addition(pastPlace{g.top, path, line}), nil
	}
	return g.throughMerges(pastPlace{l.node, path, line}, len(g.accountAt(l.node).Merges)), nil
}

// Read returns the layer that has the line, and its index there. The layer is nil if the commit is not as its account says.
func (a *Addition) Read(ctx context.Context) (*Layer, int, error) {
	layers, err := a.group.layersOf(ctx, a.node)
	for _, layer := range layers {
		if layer.Weave.Name(weave.All) != a.path {
			continue
		}
		above := a.line
		for i, l := range layer.Weave {
			if l.Removed != nil {
				continue
			}
			if above--; above == -1 && l.Added != nil {
				return layer, i, nil
			}
		}
	}
	return nil, 0, err
}
