package fold

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/spacing"
)

// movedText is a move together with the lines that left. Equal hashes only suggest a move, so the text decides what is
// folded.
type movedText struct {
	*Move
	lines []string
	// indentFree says for each line that its indentation had no meaning where it was. Finding that out means reading
	// the whole file's tokens, so it is done only for a block whose white space seems to differ.
	indentFree []bool
	respaced   bool
}

// compareBlocks reads each block at both of its places, and gives their files the parts for it.
func (s *search) compareBlocks(ctx context.Context, blocks []block) error {
	moves := make([]*movedText, len(blocks))
	for i, b := range blocks {
		move := &Move{From: s.place(s.lines.old, b.old), To: s.place(s.lines.new, b.new)}
		moves[i] = &movedText{Move: move, respaced: s.lines.respaced(b)}
	}
	s.lines = changedLines{}
	moves, err := s.visit(ctx, moves, func(m *movedText) Place { return m.From }, readLeaving)
	if err != nil {
		return err
	}
	moves, err = s.visit(ctx, moves, func(m *movedText) Place { return m.To }, func(source Source, here []*movedText) {
		s.files[here[0].To.File].arrived = arrivedParts(source, here)
	})
	slices.SortFunc(moves, func(a, b *movedText) int { return a.From.Start - b.From.Start })
	for _, m := range moves {
		f := &s.files[m.From.File]
		f.left = append(f.left, Part{Kind: MovedAway, Old: m.From.Range, Move: m.Move})
	}
	return err
}

func (s *search) place(lines side, r Range) Place {
	first := lines[r.Start]
	return Place{File: int(first.file), Path: s.files[first.file].path, Range: Range{int(first.number), int(first.number) + r.Len()}}
}

// visit loads each file that holds one end of the moves, and hands it over with its moves in order. It returns the
// moves less those of a file that has changed since it was first read.
func (s *search) visit(ctx context.Context, moves []*movedText, end func(*movedText) Place, use func(Source, []*movedText)) ([]*movedText, error) {
	byFile := make([][]*movedText, len(s.files))
	for _, m := range moves {
		byFile[end(m).File] = append(byFile[end(m).File], m)
	}
	var kept []*movedText
	for i, here := range byFile {
		if len(here) == 0 {
			continue
		}
		source, err := s.read(ctx, i)
		if err != nil {
			return nil, err
		}
		if source.Delta != nil && checksum(source.Before, source.After) == s.files[i].sum {
			slices.SortFunc(here, func(a, b *movedText) int { return end(a).Start - end(b).Start })
			use(source, here)
			kept = append(kept, here...)
		}
	}
	return kept, nil
}

// readLeaving copies the lines of the blocks that left a file. For a block whose white space changed, it also checks
// whether indenting each line further would have been harmless where it was.
func readLeaving(source Source, moves []*movedText) {
	var tries replacements
	for _, m := range moves {
		for n := m.From.Start; n < m.From.End; n++ {
			m.lines = append(m.lines, strings.Clone(source.Before[n]))
			if m.respaced {
				tries.replace(n, " "+source.Before[n])
			}
		}
	}
	harmless := tries.harmless(source.oldPath(), source.Before)
	for _, m := range moves {
		if m.respaced {
			m.indentFree, harmless = harmless[:len(m.lines)], harmless[len(m.lines):]
		}
	}
}

// arrivedParts compares the blocks that arrived in a file with what they were.
func arrivedParts(source Source, moves []*movedText) []Part {
	// same holds, for each line that left, its line in the block that arrived, or -1.
	same := make([][]int, len(moves))
	var tries replacements
	var tried []*int
	for k, m := range moves {
		now := source.After[m.To.Start:m.To.End]
		same[k] = diff.Match(len(m.lines), diff.Edits(squeezed(m.lines), squeezed(now)))
		for i, j := range same[k] {
			switch {
			case j < 0 || m.lines[i] == now[j]:
			case m.respaced && m.indentFree[i]:
				tries.replace(m.To.Start+j, m.lines[i])
				tried = append(tried, &same[k][i])
			default:
				same[k][i] = -1
			}
		}
	}
	for i, ok := range tries.harmless(source.Delta.Path, source.After) {
		if !ok {
			*tried[i] = -1
		}
	}
	var parts []Part
	for k, m := range moves {
		parts = append(parts, m.parts(same[k], source.After)...)
	}
	return parts
}

// parts cuts a block that arrived into the runs of lines that are the same and those that changed.
func (m *movedText) parts(same []int, after []string) (parts []Part) {
	oldAt, newAt := 0, m.To.Start
	changedUpTo := func(oldEnd, newEnd int) {
		if oldAt == oldEnd && newAt == newEnd {
			return
		}
		was := slices.Clone(m.lines[oldAt:oldEnd])
		parts = append(parts, Part{Kind: ChangedInMove, New: Range{newAt, newEnd}, Move: m.Move, Origin: m.From.Start + oldAt, Was: was})
		m.Changed, m.Reindented = true, m.Reindented || anyReindented(was, after[newAt:newEnd])
	}
	for i := 0; i < len(same); {
		if same[i] < 0 {
			i++
			continue
		}
		end := i + 1
		for end < len(same) && same[end] == same[end-1]+1 {
			end++
		}
		// A blank line between two changes is not worth a fold of its own.
		if end-i > 1 || strings.TrimSpace(m.lines[i]) != "" || i == 0 || end == len(same) {
			run := Range{m.To.Start + same[i], m.To.Start + same[end-1] + 1}
			changedUpTo(i, run.Start)
			parts = append(parts, Part{Kind: MovedHere, New: run, Move: m.Move, Origin: m.From.Start + i})
			oldAt, newAt = end, run.End
		}
		i = end
	}
	changedUpTo(len(same), m.To.End)
	return parts
}

func anyReindented(was, now []string) bool {
	for i := range min(len(was), len(now)) {
		if code := strings.TrimLeft(was[i], " \t"); was[i] != now[i] && code == strings.TrimLeft(now[i], " \t") && letters(code) > 0 {
			return true
		}
	}
	return false
}

// replacements lists some lines of a file, in order, each with a text to try in its place. It is used to ask whether
// putting that text there would be harmless.
type replacements struct {
	texts []string
	edits []diff.Edit
}

func (t *replacements) replace(line int, text string) {
	t.edits = append(t.edits, diff.Edit{OldStart: line, OldEnd: line + 1, NewStart: len(t.texts), NewEnd: len(t.texts) + 1})
	t.texts = append(t.texts, text)
}

func (t *replacements) harmless(path string, file []string) []bool {
	return spacing.Harmless(path, file, t.texts, t.edits)
}
