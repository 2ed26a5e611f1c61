package main

import (
	"fmt"
	"strings"
)

// Every edit of a replay is recorded, so whatever the status or the gate raises is a false alarm.

type lineRange struct {
	File               string
	LineStart, LineEnd int
}

func (l lineRange) String() string { return fmt.Sprintf("%s:%d-%d", l.File, l.LineStart, l.LineEnd) }

// status is the part of ct status that raises alarms.
type status struct {
	Drifted            []struct{ Title string }
	Unexplained        []lineRange
	UnexplainedCommits []struct {
		Commit, Subject string
		Files           []string
	}
}

func (t *trial) checkStatus() error {
	var s status
	if err := t.repo.JSON(&s, "status"); err != nil {
		return err
	}
	t.scoreStatus(s)
	return nil
}

func (r *result) scoreStatus(s status) {
	for _, entry := range s.Drifted {
		r.note(drift, entry.Title, "")
	}
	for _, lines := range s.Unexplained {
		r.note(unexplained, lines.String(), "")
	}
	for _, c := range s.UnexplainedCommits {
		r.note(unexplainedCommit, c.Commit, c.Subject+": "+strings.Join(c.Files, " "))
	}
}

func (t *trial) checkGate(base string) error {
	var gate struct {
		OK          bool
		Unexplained []lineRange
	}
	if err := t.repo.JSON(&gate, "check", "--base", base); err != nil {
		return err
	}
	t.gates++
	if !gate.OK {
		t.note(shutGate, fmt.Sprintf("gate %d, after %d entries", t.gates, t.recorded), fmt.Sprint(gate.Unexplained))
	}
	return nil
}
