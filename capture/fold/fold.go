// Package fold finds the changed lines of a diff that a reader can skip: those that differ only in white space that
// cannot change meaning, and those that were only moved, within a file or between files.
//
// It cuts each file's edits into parts, and every changed line is in exactly one part. Its time is close to linear in
// the files. It keeps a hash of each changed line and the text of moved blocks, but never a whole file. It does no I/O.
//
// Start with Find in fold.go. It works on stretches, which are edits with no line of words between them. It folds
// white space (spacing.go), finds moved blocks by their hashes (blocks.go), checks those against the text (compare.go),
// and cuts the edits into parts (parts.go).
package fold

import (
	"context"
	"hash/maphash"

	"code-timeline/store"
)

// Source is one file of a diff, with both of its sides in full. Nothing is folded where the hunks do not fit the sides.
type Source struct {
	Delta         *store.File
	Before, After []string
}

// Range is the lines from Start up to End, counted from 0.
type Range struct{ Start, End int }

// Len returns the number of lines.
func (r Range) Len() int { return r.End - r.Start }

// Kind says what happened to the lines of a part.
type Kind uint8

const (
	// Shown lines are an ordinary change.
	Shown Kind = iota
	// Spacing lines differ only in white space that cannot change meaning.
	Spacing
	// MovedAway lines left with a moved block. Whatever changed among them is shown where the block arrived.
	MovedAway
	// MovedHere lines arrived with a moved block, and mean what they did before.
	MovedHere
	// ChangedInMove lines belong to a block that arrived, and take the place of the lines in Was.
	ChangedInMove
)

// Folded reports whether lines of this kind are counted instead of shown.
func (k Kind) Folded() bool { return k == Spacing || k == MovedAway || k == MovedHere }

// Part replaces the lines Old of a file with the lines New. Either may be empty, and then still says where it lies.
type Part struct {
	Kind     Kind
	Old, New Range
	// Move is the block that the lines moved with, if any.
	Move *Move
	// Origin is where lines that arrived began on the older side of the file that they left, counted from 0.
	Origin int
	// Was holds the lines, from Origin on, that a ChangedInMove part replaces.
	Was []string
}

// Move is a block of lines that left one place and arrived at another.
type Move struct {
	// From counts on the older side of its file, and To on the newer.
	From, To Place
	// Changed says that some lines differ, and Reindented that some of those differ in their indentation alone.
	Changed, Reindented bool
}

// Place is some lines of one of the files given to Find.
type Place struct {
	File int
	Path string
	Range
}

// File is how one file's edits are folded. It never changes, and is safe for concurrent use.
type File struct {
	// Parts are in the order of both sides. The lines between them are unchanged.
	Parts []Part
	sum   uint64
}

// Fits reports whether these are the two sides that the parts were found for.
func (f *File) Fits(before, after []string) bool { return f.sum == checksum(before, after) }

// Find folds a diff that has the given number of files. It calls load once for each file, and again for those that a
// block left or arrived in. The result has an element for each file, which is nil if the file has only ordinary
// changes.
func Find(ctx context.Context, files int, load func(i int) (Source, error)) ([]*File, error) {
	s := search{files: make([]fileState, files), load: load}
	for i := range files {
		source, err := s.read(ctx, i)
		if err != nil {
			return nil, err
		}
		s.add(i, source)
	}
	blocks, err := s.lines.findBlocks(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.compareBlocks(ctx, blocks); err != nil {
		return nil, err
	}
	found := make([]*File, files)
	for i := range s.files {
		if f := &s.files[i]; len(f.spacing)+len(f.left)+len(f.arrived) > 0 {
			found[i] = &File{Parts: f.parts(), sum: f.sum}
		}
	}
	return found, nil
}

// Total counts folded lines, the removed and the added together.
type Total struct{ Spacing, Moved int }

// Count adds up what Find folded.
func Count(files []*File) (total Total) {
	for _, f := range files {
		if f == nil {
			continue
		}
		for _, p := range f.Parts {
			if p.Kind == Spacing {
				total.Spacing += p.Old.Len() + p.New.Len()
			} else if p.Kind.Folded() {
				total.Moved += p.Old.Len() + p.New.Len()
			}
		}
	}
	return total
}

var seed = maphash.MakeSeed()

func checksum(before, after []string) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, len(before))
	for _, side := range [...][]string{before, after} {
		for _, line := range side {
			_, _ = h.WriteString(line) // It never fails.
		}
	}
	return h.Sum64()
}
