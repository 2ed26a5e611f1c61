package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// row is one figure of ct's, the figure it is held against, and the most their ratio may be.
type row struct {
	measure     string
	value, base float64
	unit        string
	against     string
	target      float64
}

// noTarget is the target of a figure that is only reported.
const noTarget = 0

func (r row) met() bool { return r.target == noTarget || r.value <= r.base*r.target }

// table writes rows as Markdown that also lines up in a terminal.
func table(rows []row) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	fmt.Fprint(w, "| Measure\t| ct\t| Against\t| Ratio\t| At most\t| Result\t|\n|---\t|---\t|---\t|---\t|---\t|---\t|\n")
	for _, r := range rows {
		target, result := fmt.Sprintf("%.3g", r.target), "missed"
		if r.target == noTarget {
			target, result = "", "reported"
		} else if r.met() {
			result = "met"
		}
		fmt.Fprintf(w, "| %s\t| %s\t| %s, %s\t| %.2f\t| %s\t| %s\t|\n",
			r.measure, figure(r.value, r.unit), figure(r.base, r.unit), r.against, r.value/r.base, target, result)
	}
	_ = w.Flush()
	return out.String()
}

func figure(value float64, unit string) string {
	if value >= 100 || value == float64(int(value)) {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.1f %s", value, unit)
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// sampler takes one sample.
type sampler func() (float64, error)

// medians samples each in turn, so that a slow spell of the machine falls on
// all alike. The first round warms the caches and is not counted.
func medians(runs int, samplers ...sampler) ([]float64, error) {
	samples := make([][]float64, len(samplers))
	for range runs + 1 {
		for i, take := range samplers {
			sample, err := take()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	result := make([]float64, len(samplers))
	for i := range samples {
		result[i] = median(samples[i][1:])
	}
	return result, nil
}

// timed samples how many milliseconds an action takes.
func timed(action func() error) sampler {
	return func() (float64, error) {
		start := time.Now()
		err := action()
		return milliseconds(time.Since(start)), err
	}
}
