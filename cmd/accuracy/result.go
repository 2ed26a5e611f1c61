package main

import (
	"fmt"
	"strings"
)

// A kind is one way in which ct can disagree with git.
type kind string

const (
	wrongLine      kind = "wrong line"
	missingLine    kind = "missing line"
	extraLine      kind = "extra line"      // ct names an entry for a line that is older than the replay.
	impossibleLine kind = "impossible line" // The line is wrong or extra, and no other way to diff would explain that.

	drift             kind = "drift"
	unexplained       kind = "unexplained"
	unexplainedCommit kind = "unexplained commit"
	shutGate          kind = "shut gate"
	refused           kind = "refused entry"
	failed            kind = "failed command"

	wrongStamp   kind = "wrong stamp"
	missingStamp kind = "missing stamp"

	wrongPatch    kind = "wrong patch"
	partialPatch  kind = "partial patch" // It differs only in files whose content ct withholds.
	wrongCommit   kind = "wrong commit"
	partialCommit kind = "partial commit"
)

// The targets allow no other disagreement than these.
const (
	minAgreementPercent     = 99.7
	maxMissingStampsPercent = 2
)

// A finding is one disagreement about a line, an entry or a command.
type finding struct {
	kind            kind
	subject, detail string
}

// A result is what one mode found.
type result struct {
	mode                    mode
	recorded, gates         int
	rightLines, rightStamps int
	findings                []finding
	seen                    map[finding]bool
	withheld                map[string]string
}

// note adds a finding, unless an earlier look found the same.
func (r *result) note(k kind, subject, detail string) {
	f := finding{k, subject, detail}
	if r.seen == nil {
		r.seen = map[finding]bool{}
	}
	if !r.seen[f] {
		r.seen[f] = true
		r.findings = append(r.findings, f)
	}
}

func (r *result) count(k kind) int {
	n := 0
	for _, f := range r.findings {
		if f.kind == k {
			n++
		}
	}
	return n
}

// lines counts the lines with a word that git blames on the replayed commits.
func (r *result) lines() int { return r.rightLines + r.count(wrongLine) + r.count(missingLine) }

func (r *result) agreementPercent() float64 {
	if r.lines() == 0 {
		return 100
	}
	return 100 * float64(r.rightLines) / float64(r.lines())
}

func (r *result) missedTargets() []string {
	var missed []string
	if r.agreementPercent() < minAgreementPercent {
		missed = append(missed, fmt.Sprintf("why agrees on %.2f%%", r.agreementPercent()))
	}
	for _, k := range []kind{drift, unexplained, unexplainedCommit, shutGate, refused, failed, wrongStamp, wrongPatch, wrongCommit} {
		if n := r.count(k); n > 0 {
			missed = append(missed, fmt.Sprintf("%s (%d)", k, n))
		}
	}
	if n := r.count(missingStamp); 100*n > maxMissingStampsPercent*r.recorded {
		missed = append(missed, fmt.Sprintf("%s (%d)", missingStamp, n))
	}
	return missed
}

// disagreements lists the findings, one on each line, with tabs between their kind, subject and detail.
func (r *result) disagreements() string {
	var out strings.Builder
	oneLine := strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")
	for _, f := range r.findings {
		fmt.Fprintf(&out, "%s\t%s\t%s\n", f.kind, oneLine.Replace(f.subject), oneLine.Replace(f.detail))
	}
	return out.String()
}
