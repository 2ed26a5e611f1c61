package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
)

func TestMediansSkipTheWarmUp(t *testing.T) {
	samples := []float64{1000, 4, 1, 3, 2}
	got, err := medians(4, func() (sample float64, _ error) {
		sample, samples = samples[0], samples[1:]
		return sample, nil
	})
	if err != nil || got[0] != 2.5 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTableJudgesEachRatio(t *testing.T) {
	rows := strings.Split(table([]row{{"a", 75, 100, "ms", "peer", 0.75}, {"b", 76, 100, "ms", "peer", 0.75}}), "\n")
	if !strings.Contains(rows[2], "| met") || !strings.Contains(rows[3], "| 0.76") || !strings.Contains(rows[3], "| missed") {
		t.Errorf("got\n%s", strings.Join(rows, "\n"))
	}
}

func TestAFigureWithNoTargetIsOnlyReported(t *testing.T) {
	cold := row{"cold", 900, 100, "ms", "warm", noTarget}
	if got := table([]row{cold}); !cold.met() || !strings.Contains(got, "| reported") {
		t.Errorf("got\n%s", got)
	}
}

func TestLinearGrowthIsToldFromQuadratic(t *testing.T) {
	for value, met := range map[float64]bool{400: true, 1600: false} {
		if r := (row{value: value, base: 100, target: linear(250, 1000)}); r.met() != met {
			t.Errorf("from 100 to %v: met is %v", value, r.met())
		}
	}
}

func TestExperimentsOnRealCommitsNeedAHistory(t *testing.T) {
	if _, err := choose(options{only: "pile,stamp"}); err == nil || !strings.Contains(err.Error(), "-history") {
		t.Errorf("got %v", err)
	}
	for history, want := range map[string]int{"": len(experiments) - 3, "repo": len(experiments)} {
		if chosen, err := choose(options{history: history, rangeRepo: "repo", commitRange: "a..b"}); err != nil || len(chosen) != want {
			t.Errorf("with -history %q, got %d experiments and %v", history, len(chosen), err)
		}
	}
}

func TestTheRangeExperimentNeedsARange(t *testing.T) {
	if _, err := choose(options{only: "range", rangeRepo: "repo"}); err == nil || !strings.Contains(err.Error(), "-range") {
		t.Errorf("got %v", err)
	}
}

func TestEveryEntryOfAPileChangesOneLine(t *testing.T) {
	p := pile{lines: 40}
	for n := range 60 {
		edits := diff.Edits(diff.Lines(p.content(n)), diff.Lines(p.content(n+1)))
		if len(edits) != 1 || edits[0].Added() != 1 || edits[0].Removed() != 1 {
			t.Errorf("entry %d makes the edits %v", n+1, edits)
		}
	}
}

func TestHistoryLeavesTheFileAsItIs(t *testing.T) {
	var lines []string
	for n := range 500 {
		lines = append(lines, fmt.Sprintln(n))
	}
	history := deltas("a.go", lines)
	if len(history) != entriesPerFile {
		t.Fatalf("got %d deltas", len(history))
	}
	for _, delta := range history {
		_, after, _ := diff.Split(delta.Hunks[0])
		if start := delta.Hunks[0].NewStart - 1; !slices.Equal(after, lines[start:start+len(after)]) {
			t.Errorf("the delta at line %d wrote %q", delta.LineStart, after)
		}
	}
}
