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
