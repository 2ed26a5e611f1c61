package exchange

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

// nodeCursor holds the stats that the Node tool's files had when they were last imported.
type nodeCursor struct {
	Versions [2]string `json:"versions"`
	// Problems are shown as warnings on every call, until the files are corrected.
	Problems []string `json:"problems,omitempty"`
}

const (
	nodeCursorName = "node"
	// nodeClocksName names the state that keeps the clocks which the Node tool's entries were given. That tool stores
	// none, and without them its later changes could not be recognised.
	nodeClocksName = "node-clocks"
)

// SyncNode imports what the Node tool has written for a project in the same data folder since the last call. It never
// writes that tool's files, and turns what it cannot read into store warnings. When nothing has changed, it only stats
// the files.
func SyncNode(ctx context.Context, st *store.Store, projectID string) error {
	dir := st.NodeDir(projectID)
	if dir == "" {
		return nil
	}
	s := nodeSync{ctx: ctx, store: st, changes: filepath.Join(dir, "changes.json"), qa: filepath.Join(dir, "qa.json")}
	if s.Versions = [2]string{nodeVersion(s.changes), nodeVersion(s.qa)}; s.Versions == [2]string{} {
		return nil
	}
	t := st.Timeline(projectID)
	// A cursor that cannot be read only means that everything is looked at again.
	if seen, _ := store.ReadState[nodeCursor](t, nodeCursorName); seen.Versions == s.Versions {
		s.nodeCursor = seen
	} else if err := s.importInto(t); err != nil {
		return fmt.Errorf("take in the Node tool's history: %w", err)
	}
	for _, problem := range s.Problems {
		st.Warn(problem)
	}
	return nil
}

func (s *nodeSync) importInto(t *store.Timeline) error {
	clocks, _ := store.ReadState[map[string]store.Clocks](t, nodeClocksName)
	batch := store.Batch{Lenient: true, Runs: s.runs(s.qa)}
	batch.Entries, clocks = s.entries(s.changes, clocks)
	merged, err := t.Merge(s.ctx, batch)
	if err != nil || merged.Unreadable > 0 {
		return err
	}
	if err := store.UpdateState(t, nodeClocksName, func(kept *map[string]store.Clocks) { *kept = clocks }); err != nil {
		return err
	}
	return store.UpdateState(t, nodeCursorName, func(kept *nodeCursor) { *kept = s.nodeCursor })
}

// nodeVersion returns the stat of a file, or else of its backup, as text. It is empty if neither exists.
func nodeVersion(path string) string {
	for _, name := range []string{path, path + atomicfile.BackupSuffix} {
		if info, err := os.Stat(name); err == nil {
			return fmt.Sprintf("%d-%d-%o", info.Size(), info.ModTime().UnixNano(), info.Mode().Perm())
		}
	}
	return ""
}

type nodeSync struct {
	ctx         context.Context
	store       *store.Store
	changes, qa string
	nodeCursor
}

func (s *nodeSync) leaveOut(path string, err error) {
	s.Problems = append(s.Problems, fmt.Sprintf("the Node tool's %s: %v; correct the file to see all of it", path, err))
}

// read falls back on the backup, as the Node tool does.
func (s *nodeSync) read(path string) *envelope {
	for _, name := range []string{path, path + atomicfile.BackupSuffix} {
		f, err := os.Open(name)
		if err == nil {
			var env *envelope
			env, err = readEnvelope(s.ctx, f, repairNodeEntry, nil)
			if f.Close(); err == nil {
				return env
			}
		}
		if !errors.Is(err, fs.ErrNotExist) && s.ctx.Err() == nil {
			s.leaveOut(name, err)
		}
	}
	return &envelope{}
}

// repairNodeEntry corrects the ids and test states that the Node tool accepts and the store does not.
func repairNodeEntry(d decoded) error {
	if d.ID != "" && !store.ValidID(d.ID) {
		d.ID = store.Hash([]byte(d.ID))[:32]
	}
	if known := []store.TestStatus{store.TestUntested, store.TestAuto, store.TestManual, store.TestFailing}; !slices.Contains(known, d.Test.Status) {
		d.Test.Status, d.Test.Note = store.TestUntested, fmt.Sprintf("(%s) %s", d.Test.Status, d.Test.Note)
	}
	return d.Check()
}

// entries returns the entries that differ from their clocks, and the new clocks.
func (s *nodeSync) entries(path string, clocks map[string]store.Clocks) ([]store.Parts, map[string]store.Clocks) {
	if clocks == nil {
		clocks = map[string]store.Clocks{}
	}
	env := s.read(path)
	for _, notice := range env.placeUndated() {
		s.store.Warn(fmt.Sprintf("the Node tool's %s: %s", path, notice))
	}
	var changed []store.Parts
	taken := map[string]bool{}
	for _, el := range env.entries {
		if el.err != nil {
			s.leaveOut(path, el.err)
			continue
		}
		if taken[el.ID] {
			continue // The Node tool itself only ever finds the first.
		}
		taken[el.ID] = true
		earlier, known := clocks[el.ID]
		if known {
			el.Clocks = earlier
		}
		parts := el.parts()
		if clocks[el.ID] = parts.Entry().Clocks; !known || !earlier.Equal(clocks[el.ID]) {
			changed = append(changed, parts)
		}
	}
	return changed, clocks
}

func (s *nodeSync) runs(path string) []store.Run {
	var runs []store.Run
	for i, w := range s.read(path).runs {
		if r, err := w.run(); err != nil {
			s.leaveOut(path, fmt.Errorf("runs[%d].%w", i, err))
		} else {
			runs = append(runs, r)
		}
	}
	return runs
}
