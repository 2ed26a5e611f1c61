package weave_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// randomHistory returns a weave of a few steps over lines that repeat a lot, with each version.
func randomHistory(rng *rand.Rand) (w weave.Weave, versions [][]string) {
	lines := func(n int) (made []string) {
		for range n {
			made = append(made, fmt.Sprintln("line", rng.IntN(6)))
		}
		return made
	}
	versions = [][]string{lines(12)}
	w = weave.New(versions[0])
	for seq := range 1 + rng.IntN(5) {
		next := slices.Clone(versions[rng.IntN(len(versions))])
		at := rng.IntN(len(next) + 1)
		next = slices.Replace(next, at, min(at+rng.IntN(3), len(next)), lines(rng.IntN(3))...)
		versions = append(versions, next)
		w = w.Become(next, &weave.Step{Seq: seq + 1})
	}
	return w, versions
}

func TestEveryVersionCanBeReadFoundAndCarried(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		w, versions := randomHistory(rng)
		top := versions[len(versions)-1]
		for made, version := range versions {
			read := w.Read(func(s *weave.Step) bool { return s.Seq <= made }).Lines
			held := w.HeldBy(version, weave.Always).Weave().Read(weave.All).Lines
			carried := w.Rebase(version)
			if !slices.Equal(read, version) || !slices.Equal(held, version) {
				t.Fatalf("version %d of %q reads %q and is found as %q", made, versions, read, held)
			}
			if base, now := carried.Read(weave.None).Lines, carried.Read(weave.All).Lines; !slices.Equal(base, version) || !slices.Equal(now, top) {
				t.Fatalf("carried onto version %d of %q, the weave goes from %q to %q", made, versions, base, now)
			}
		}
		_, others := randomHistory(rng)
		if base := w.Rebase(others[0]).Read(weave.None).Lines; !slices.Equal(base, others[0]) {
			t.Fatalf("carried onto %q, the base is %q", others[0], base)
		}
	}
}

func TestTheFinderGivesEachStepsReplacements(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		w, versions := randomHistory(rng)
		for _, step := range w.Steps() {
			step.Status, step.Owner = weave.Recorded, weave.Owner{File: rng.IntN(4)}
		}
		find := w.ReplacementFinder()
		for _, step := range w.Steps() {
			if got, want := fmt.Sprint(find(step)), fmt.Sprint(w.Replacements(step)); got != want {
				t.Fatalf("step %d of %q has the replacements %s, and the finder gives %s", step.Seq, versions, want, got)
			}
		}
	}
}

func TestADeltaIsMadeWhereItsLinesHaveGone(t *testing.T) {
	before, after := diff.Lines("a\nb\nc\nd\ne\n"), diff.Lines("a\nb\nnew\nd\ne\n")
	d := weave.Delta{Hunks: diff.Hunks(before, after, diff.Edits(before, after))}
	for file, want := range map[string]string{
		"a\nb\nc\nd\ne\n":        "a\nb\nnew\nd\ne\n",
		"top\na\nb\nc\nd\ne\n":   "top\na\nb\nnew\nd\ne\n",
		"a\nB\nc\nD\ne\n":        "a\nB\nnew\nD\ne\n",
		"a\nb\nnew\nd\ne\n":      "a\nb\nnew\nd\ne\n",
		"nothing\nlike\nit\n":    "nothing\nlike\nit\n",
		"a\nb\ntheirs\nd\ne\n":   "a\nb\ntheirs\nnew\nd\ne\n",
		"c\nx\na\nb\nc\nd\ne\ny": "c\nx\na\nb\nnew\nd\ne\ny",
	} {
		if got := weave.New(diff.Lines(file)).Apply(d, &weave.Step{Seq: 1}, weave.Placing{}).Read(weave.All).Lines; !slices.Equal(got, diff.Lines(want)) {
			t.Errorf("made on %q, the delta gives %q, want %q", file, got, want)
		}
	}
}

func TestAQuoteIsFollowed(t *testing.T) {
	above, quote, below := diff.Lines("a\nb\nc\n"), diff.Lines("quoted\n"), diff.Lines("d\ne\nf\n")
	for file, want := range map[string]string{
		"top\na\nb\nc\nquoted\nd\ne\nf\n": "5 5 true",
		"a\nb\nc\n\tquoted\nd\ne\nf\n":    "4 4 true",
		"a\nb\nc\nd\ne\nf\nquoted\n":      "7 7 true",
		"a\nB\nC\nrewritten\nD\ne\nf\n":   "4 4 false",
		"1\n2\n3\n4\n5\n6\n7\n":           "4 4 false",
		"a\nb\nc\nd\ne\nf\n":              "4 4 false",
	} {
		if got := fmt.Sprint(weave.Follow(above, quote, below, 4, diff.Lines(file))); got != want {
			t.Errorf("in %q the quote is at %s, want %s", file, got, want)
		}
	}
}

func FuzzAnyDeltaCanBeMadeAnywhere(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nx\nc\n", "c\nb\n\na")
	f.Add("", "}\n", "}\n}\n")
	f.Fuzz(func(t *testing.T, a, b, other string) {
		before, after := diff.Lines(a), diff.Lines(b)
		d := weave.Delta{Hunks: diff.Hunks(before, after, diff.Edits(before, after))}
		if got := weave.New(before).Apply(d, &weave.Step{}, weave.Placing{}).Read(weave.All).Lines; !slices.Equal(got, after) {
			t.Fatalf("made on its own version, the delta gives %q", got)
		}
		if base := weave.New(diff.Lines(other)).Apply(d, &weave.Step{}, weave.Placing{Begun: true}).Read(weave.None).Lines; !slices.Equal(base, diff.Lines(other)) {
			t.Fatalf("making the delta changed the base to %q", base)
		}
	})
}
