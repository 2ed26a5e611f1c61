package main

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// A change is one row of ct changes.
type change struct {
	ID, Commit string
	Files      []struct{ File, OldFile, Content string }
}

// isEntry reports whether a whole id is that of a played entry, for which the MCP server gives only a prefix.
func isEntry(id string, e replay.Entry) bool { return e.ID != "" && strings.HasPrefix(id, e.ID) }

func (t *trial) checkStamps() error {
	var stamping struct {
		Unsure []struct{ ID, Reason string }
	}
	if err := t.repo.JSON(&stamping, "stamp"); err != nil {
		return err
	}
	reasons := map[string]string{}
	for _, unsure := range stamping.Unsure {
		reasons[unsure.ID] = unsure.Reason
	}
	var changes []change
	if err := t.repo.JSON(&changes, "changes"); err != nil {
		return err
	}
	for _, e := range t.entries {
		title := replay.Title(e.Commit)
		if i := slices.IndexFunc(changes, func(c change) bool { return isEntry(c.ID, e) }); i >= 0 {
			t.scoreStamp(title, t.holders[title], changes[i].Commit, reasons[changes[i].ID])
		} else if e.ID != "" {
			t.note(failed, title, "ct changes does not list the entry")
		}
	}
	return nil
}

func (r *result) scoreStamp(title, holder, stamp, reason string) {
	detail := fmt.Sprintf("git=%s ct=%s %s", holder, stamp, reason)
	switch stamp {
	case holder:
		r.rightStamps++
	case "":
		r.note(missingStamp, title, detail)
	default:
		r.note(wrongStamp, title, detail)
	}
}
