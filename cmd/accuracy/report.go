package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// report writes the results as Markdown tables that also line up in a terminal.
func report(results []*result) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	row := func(cells ...any) {
		for _, cell := range cells {
			fmt.Fprintf(w, "| %v\t", cell)
		}
		fmt.Fprintln(w, "|")
	}
	header := func(names ...any) {
		row(names...)
		fmt.Fprintln(w, strings.Repeat("|---\t", len(names))+"|")
	}

	header("Mode", "Entries", "Lines", "why agrees", "Wrong", "Missing", "Extra", "Impossible", "Right stamps", "Wrong", "Missing")
	for _, r := range results {
		row(r.mode, r.recorded, r.lines(), fmt.Sprintf("%.2f%%", r.agreementPercent()),
			r.count(wrongLine), r.count(missingLine), r.count(extraLine), r.count(impossibleLine),
			r.rightStamps, r.count(wrongStamp), r.count(missingStamp))
	}
	fmt.Fprintln(w)
	header("Mode", "False drift", "Unexplained", "Unexplained commits", "Shut gates", "Refused entries", "Failed commands")
	for _, r := range results {
		row(r.mode, r.count(drift), r.count(unexplained), r.count(unexplainedCommit),
			fmt.Sprintf("%d of %d", r.count(shutGate), r.gates), r.count(refused), r.count(failed))
	}
	if i := slices.IndexFunc(results, func(r *result) bool { return r.mode == neverMode }); i >= 0 {
		r := results[i]
		trees := func(name string, wrong, partial kind) {
			row(name, r.recorded+r.count(refused)-r.count(partial)-r.count(wrong), r.count(partial), r.count(wrong))
		}
		fmt.Fprintln(w)
		header("With nothing committed", "Real tree", "Real but for withheld files", "Wrong")
		trees("Patches", wrongPatch, partialPatch)
		trees("Commits", wrongCommit, partialCommit)
		if len(r.withheld) > 0 {
			fmt.Fprintln(w)
			header("Withheld file", "Recorded as")
			for _, path := range slices.Sorted(maps.Keys(r.withheld)) {
				row(fmt.Sprintf("%#q", path), r.withheld[path])
			}
		}
	}
	_ = w.Flush()
	return out.String()
}
