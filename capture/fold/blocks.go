package fold

import (
	"context"
	"hash/maphash"
	"slices"
)

const (
	// A block needs at least minLines lines, and minLetters letters in the lines that match. Anything smaller could
	// recur by chance.
	minLines, minLetters = 3, 40
	// maxSkip is the most lines in a row that may differ inside a block.
	maxSkip = 6
	// anchorLetters is how many letters a matching line needs in order to continue a block, on its own, after lines
	// that differ.
	anchorLetters = 10
	// maxTries bounds the places that are tried for the same lines.
	maxTries = 4
)

// seedSizes are the numbers of lines with words that must match to start a block. The long blocks go first, so that
// common lines do not take pieces out of them.
var seedSizes = [...]int{16, 4, 2}

var blankHash = maphash.Bytes(seed, nil)

// line is a line of a stretch, on one side.
type line struct {
	hash                  uint64 // of the line without its white space
	file, stretch, number int32
	exact                 uint16 // a hash of the line with its white space
	letters               uint8
	taken                 bool // by a block, or by a fold of white space
}

// side is the older or the newer lines of all stretches, in order.
type side []line

// changedLines is what the search for moves knows of a diff.
type changedLines struct {
	old, new  side
	stretches int32
}

func (c *changedLines) add(file int, source Source, stretches []stretch, spacing []Part) {
	for _, st := range stretches {
		whole, at := st.whole(), line{file: int32(file), stretch: c.stretches}
		c.stretches++
		// A diff may take the closing brace of a block that left for that of the code above it.
		oldEnd := whole.OldEnd
		for oldEnd < len(source.Before) && letters(source.Before[oldEnd]) == 0 {
			oldEnd++
		}
		oldLines := c.old.add(at, source.Before, whole.OldStart, oldEnd)
		newLines := c.new.add(at, source.After, whole.NewStart, whole.NewEnd)
		for ; len(spacing) > 0 && spacing[0].Old.End <= whole.OldEnd; spacing = spacing[1:] {
			oldLines[spacing[0].Old.Start-whole.OldStart : spacing[0].Old.End-whole.OldStart].take()
			newLines[spacing[0].New.Start-whole.NewStart : spacing[0].New.End-whole.NewStart].take()
		}
	}
}

// add appends some lines of a text, and returns them.
func (s *side) add(at line, text []string, start, end int) side {
	var buffer []byte
	for n := start; n < end; n++ {
		buffer = appendSqueezed(buffer[:0], text[n])
		at.hash, at.number, at.letters = maphash.Bytes(seed, buffer), int32(n), uint8(min(letters(text[n]), 255))
		at.exact = uint16(maphash.String(seed, text[n]))
		*s = append(*s, at)
	}
	return (*s)[len(*s)-(end-start):]
}

func (s side) take() {
	for i := range s {
		s[i].taken = true
	}
}

// free reports whether line i could join a block that holds line from.
func (s side) free(from, i int) bool {
	return i >= 0 && i < len(s) && !s[i].taken && s[i].stretch == s[from].stretch
}

// withWords returns the indexes of the free lines that have words.
func (s side) withWords() []int32 {
	var indexes []int32
	for i := range s {
		if s[i].letters > 0 && !s[i].taken {
			indexes = append(indexes, int32(i))
		}
	}
	return indexes
}

// key hashes the first size of the given lines, together with their neighbourhood. It reports false unless they are all
// in one stretch.
func (s side) key(indexes []int32, size int, near neighbourhood) (key uint64, ok bool) {
	if len(indexes) < size || s[indexes[0]].taken || !s.free(int(indexes[0]), int(indexes[size-1])) {
		return 0, false
	}
	key = uint64(near(&s[indexes[0]]))
	for _, i := range indexes[:size] {
		key = key*0x9e3779b97f4a7c15 + s[i].hash
	}
	return key, true
}

// A neighbourhood gives the same number to lines that may be matched with one another.
type neighbourhood func(*line) int32

// neighbourhoods are tried from the nearest to the widest.
var neighbourhoods = [...]neighbourhood{
	func(l *line) int32 { return l.stretch },
	func(l *line) int32 { return l.file },
	func(*line) int32 { return 0 },
}

// block is a run of older lines and the run of newer lines that it became, as indexes in the two sides.
type block struct {
	old, new Range
	// These count the lines that match and have words, the letters in them, and the lines that differ.
	matched, letters, skipped int
}

// findBlocks returns the blocks that moved. No line is in two of them.
func (c *changedLines) findBlocks(ctx context.Context) ([]block, error) {
	var blocks []block
	for _, size := range seedSizes {
		for _, near := range neighbourhoods {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			blocks = append(blocks, c.takeBlocks(size, near)...)
		}
	}
	// Wordless lines go to the block above them if they can, as its closing braces, and only then to the one below.
	for i := range blocks {
		for b := &blocks[i]; c.match(b, b.old.Start-1, b.new.Start-1); {
			b.old.Start, b.new.Start = b.old.Start-1, b.new.Start-1
			c.old[b.old.Start].taken, c.new[b.new.Start].taken = true, true
		}
	}
	return blocks, nil
}

// takeBlocks finds the blocks that have at least size matching lines with words in a row, marks their lines as taken,
// and returns the blocks that moved.
func (c *changedLines) takeBlocks(size int, near neighbourhood) (moved []block) {
	oldLines, newLines := c.old.withWords(), c.new.withWords()
	// The older lines with one key form a list: first holds its start and next its links, both counted from 1.
	first, next := map[uint64]int32{}, make([]int32, len(oldLines)+1)
	for i := len(oldLines) - 1; i >= 0; i-- {
		if key, ok := c.old.key(oldLines[i:], size, near); ok {
			next[i+1], first[key] = first[key], int32(i+1)
		}
	}
	for j := range newLines {
		key, ok := c.new.key(newLines[j:], size, near)
		if !ok || first[key] == 0 {
			continue
		}
		var best block
		next[0] = first[key]
		for at, tries := int32(0), 0; next[at] != 0 && tries < maxTries; {
			start := int(oldLines[next[at]-1])
			if c.old[start].taken {
				next[at] = next[next[at]]
				continue
			}
			if b := c.grow(start, int(newLines[j])); b.letters > best.letters {
				best = b
			}
			at, tries = next[at], tries+1
		}
		first[key] = next[0]
		if best.letters < minLetters || min(best.old.Len(), best.new.Len()) < minLines {
			continue
		}
		c.old[best.old.Start:best.old.End].take()
		c.new[best.new.Start:best.new.End].take()
		// Lines that are still in their own stretch were changed where they stood.
		if c.old[best.old.Start].stretch != c.new[best.new.Start].stretch {
			moved = append(moved, best)
		}
	}
	return moved
}

// grow returns the block around two matching lines. It starts with a line that has words.
func (c *changedLines) grow(oldLine, newLine int) block {
	b := block{old: Range{oldLine, oldLine + 1}, new: Range{newLine, newLine + 1}}
	b.count(&c.old[oldLine])
	for i, j, ok := c.nextMatch(&b, oldLine, newLine, 1); ok; i, j, ok = c.nextMatch(&b, i, j, 1) {
		b.old.End, b.new.End = i+1, j+1
	}
	for i, j, ok := c.nextMatch(&b, oldLine, newLine, -1); ok; i, j, ok = c.nextMatch(&b, i, j, -1) {
		if c.old[i].letters > 0 {
			b.old.Start, b.new.Start = i, j
		}
	}
	return b
}

// respaced reports whether the white space of any of a block's lines has changed.
func (c *changedLines) respaced(b block) bool {
	spacings := map[uint64][]uint16{}
	for _, l := range c.old[b.old.Start:b.old.End] {
		if !slices.Contains(spacings[l.hash], l.exact) {
			spacings[l.hash] = append(spacings[l.hash], l.exact)
		}
	}
	return slices.ContainsFunc(c.new[b.new.Start:b.new.End], func(l line) bool {
		return spacings[l.hash] != nil && !slices.Contains(spacings[l.hash], l.exact)
	})
}

func (b *block) count(l *line) {
	b.letters += int(l.letters)
	b.matched += min(int(l.letters), 1)
}

func (c *changedLines) match(b *block, i, j int) bool {
	return c.old.free(b.old.Start, i) && c.new.free(b.new.Start, j) && c.old[i].hash == c.new[j].hash
}

// nextMatch finds the nearest matching lines below (dir 1) or above (dir -1) lines i and j, and counts them into the
// block. A block never holds more lines that differ than lines that match.
func (c *changedLines) nextMatch(b *block, i, j, dir int) (oldLine, newLine int, ok bool) {
	if c.match(b, i+dir, j+dir) {
		b.count(&c.old[i+dir])
		return i + dir, j + dir, true
	}
	limit := min(maxSkip, b.matched-b.skipped)
	oldRoom, newRoom := c.old.room(i, dir, limit+1), c.new.room(j, dir, limit+1)
	for total := 1; total <= oldRoom+newRoom-2; total++ {
		for oldSkip := max(total-newRoom+1, 0); oldSkip <= min(total, oldRoom-1); oldSkip++ {
			newSkip := total - oldSkip
			oldLine, newLine = i+dir*(oldSkip+1), j+dir*(newSkip+1)
			l := &c.old[oldLine]
			if l.hash != c.new[newLine].hash || l.hash == blankHash {
				continue
			}
			lastLineReplaced := dir > 0 && oldSkip == 1 && newSkip == 1
			if l.letters >= anchorLetters || lastLineReplaced || l.letters > 0 && c.match(b, oldLine+dir, newLine+dir) {
				b.count(l)
				b.skipped += max(oldSkip, newSkip)
				return oldLine, newLine, true
			}
		}
	}
	return 0, 0, false
}

// room counts the free lines next to line i, up to a limit.
func (s side) room(i, dir, limit int) (n int) {
	for n < limit && s.free(i, i+dir*(n+1)) {
		n++
	}
	return n
}
