package journal

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
)

// Past follows single lines back through the commits under HEAD. It works from the commits' accounts, and reads a
// commit's files only when their text is asked for. It is not safe for concurrent use.
type Past struct {
	look *Look
	// groups holds each group's commits, under every one of the group's paths.
	groups map[string]*pastGroup
}

// Past returns a new Past. The files that it is asked about must already have been opened in this look.
func (l *Look) Past() *Past { return &Past{look: l, groups: map[string]*pastGroup{}} }

// Layer is the edits that one commit, or the uncommitted work, made to one file. The base of its weave is the file
// before those edits. It has nothing to do with store.Layer, which is a dismissal.
type Layer struct {
	// Weave may lack the text of the lines that were neither added nor removed.
	Weave weave.Weave

	past *Past
	// node is nil for the uncommitted work.
	node *node
}

// Uncommitted returns a layer with the uncommitted edits of each of a state's files.
func (p *Past) Uncommitted(s *State) (layers []*Layer) {
	for _, w := range s.Settled().files {
		layers = append(layers, &Layer{Weave: w.Flatten((*weave.Step).Committed), past: p})
	}
	return layers
}

// InCommit returns a commit's layers for the files in a path's group, or nil if it did not change them.
func (p *Past) InCommit(ctx context.Context, commit, path string) ([]*Layer, error) {
	g, err := p.groupOf(ctx, path)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(g.nodes, func(n *node) bool { return g.accountAt(n) != nil && g.ancestry.Commits[n.index].ID == commit })
	if at < 0 {
		return nil, nil
	}
	return g.layersOf(ctx, g.nodes[at])
}

// Addition is the place where a line was added: a commit, a file and a line in it.
type Addition struct {
	// Step says who added the line. It is a copy, so its address differs from that of the step in the layer that Read
	// returns.
	Step *weave.Step

	group *pastGroup
	pastPlace
}

// Below returns where the base line at an index of the layer's weave was added, or nil if that was before recording
// began.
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

// Read returns the layer that added the line, and the line's index in that layer's weave. The layer is nil if the
// commit's files do not match its account.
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
