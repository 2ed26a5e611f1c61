package capture

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// readBudget bounds the bytes of unrecorded files that one survey reads. The rest are listed without line numbers.
const readBudget = 64 << 20

// report is what a survey keeps of one group's account.
type report struct {
	unexplained []Unexplained
	verdicts    []verdict
	// elsewhere is the branches and stashes that the verdicts rest on, if they rest on any.
	elsewhere []string
	// presumes says that the files were taken to be as HEAD has them. git status must bear that out.
	presumes bool
}

// verdict is what became of one file of one entry.
type verdict struct {
	entryID, path string
	// recorded is the path as the entry has it.
	recorded   string
	fate       ledger.Fate
	superseded bool
	losses     []ledger.Loss
	driftSeen  string
}

// reportCache holds the last survey's work, by fingerprint, so that the next redoes only what changed.
type reportCache struct {
	reports map[string]*report
	// renames holds the pairing of the deleted and added files that renamesOf identifies.
	renamesOf string
	renames   []Unexplained
}

// surveyor accounts for groups of files, each once.
type surveyor struct {
	*ledger.Moment
	workspace *Workspace
	previous  reportCache
	covered   map[string]bool
	// dirty is nil until git status has answered.
	dirty map[string]bool
	read  atomic.Int64

	mu sync.Mutex
	// reports is by the first path of each group.
	reports map[string]*report
	kept    reportCache
}

func (w *Workspace) newSurveyor(m *ledger.Moment) *surveyor {
	w.mu.Lock()
	defer w.mu.Unlock()
	return &surveyor{
		Moment: m, workspace: w, previous: w.reports,
		covered: map[string]bool{}, reports: map[string]*report{}, kept: reportCache{reports: map[string]*report{}},
	}
}

func (v *surveyor) finish() {
	v.workspace.mu.Lock()
	defer v.workspace.mu.Unlock()
	v.workspace.reports = v.kept
}

func (v *surveyor) cover(ctx context.Context, paths []string) error {
	stale := map[*ledger.Group]string{}
	var unread []string
	for _, g := range v.Groups(paths, v.covered) {
		key := v.Fingerprint(g)
		if r := v.previous.reports[key]; r != nil && v.stillTrue(r) {
			v.keep(g, key, r)
		} else {
			stale[g], unread = key, append(unread, g.Paths...)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	if err := v.Disk.Prepare(ctx, unread); err != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for g, key := range stale {
		workers.Go(func() error {
			r, err := v.account(ctx, g)
			if err != nil && ctx.Err() == nil {
				// One file that cannot be read must not hide the rest.
				v.workspace.Store.Warn(fmt.Sprintf("%s could not be compared with its entries: %v", g.Paths[0], err))
				r, key, err = v.unread(g.Paths[0], store.ContentText), "", nil
			}
			if err == nil {
				v.keep(g, key, r)
			}
			return err
		})
	}
	return workers.Wait()
}

// coverDirty accounts for the paths that git status lists, again for any that was presumed clean.
func (v *surveyor) coverDirty(ctx context.Context, paths []string) error {
	v.dirty = map[string]bool{}
	for _, path := range paths {
		v.dirty[path] = true
		if v.covered[path] && v.reports[v.Group(path).Paths[0]].presumes {
			delete(v.covered, path)
		}
	}
	return v.cover(ctx, paths)
}

func (v *surveyor) stillTrue(r *report) bool {
	if r.presumes && (v.dirty != nil || v.Clean() == nil) {
		return false
	}
	if r.elsewhere == nil {
		return true
	}
	now, err := v.Elsewhere()
	return err == nil && slices.Equal(now, r.elsewhere)
}

func (v *surveyor) keep(g *ledger.Group, key string, r *report) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.reports[g.Paths[0]] = r; key != "" {
		v.kept.reports[key] = r
	}
}

func (v *surveyor) account(ctx context.Context, g *ledger.Group) (r *report, err error) {
	// This runs on a goroutine of its own, where a panic would end a server or leave a terminal raw.
	defer func() {
		if cause := recover(); cause != nil {
			r, err = nil, fmt.Errorf("a bug in ct: %v", cause)
		}
	}()
	if size := v.Repo.Stamp(g.Paths[0]).Size; !g.Recorded() {
		if size > store.MaxFileBytes {
			return v.unread(g.Paths[0], store.ContentLarge), nil
		}
		if v.read.Add(size) > readBudget {
			return v.unread(g.Paths[0], store.ContentText), nil
		}
	}
	m := v.Moment
	if clean := v.Clean(); v.dirty == nil && g.Stamped() && clean != nil {
		m = clean
	}
	a, err := m.Account(ctx, g, ledger.ForDrift)
	if err != nil {
		return nil, err
	}
	r = &report{verdicts: verdictsOf(a), presumes: m != v.Moment}
	for _, path := range g.Paths {
		r.unexplained = append(r.unexplained, unexplainedIn(a, path)...)
	}
	if a.LookedElsewhere {
		commits, err := v.Elsewhere()
		r.elsewhere = append([]string{}, commits...)
		return r, err
	}
	return r, nil
}

// unread lists a changed file by its name alone.
func (v *surveyor) unread(path string, content store.Content) *report {
	u := Unexplained{Span: Span{Path: path}, Kind: store.FileModified, Content: content, digest: fmt.Sprint(v.Repo.Stamp(path))}
	if id, _ := v.Base.ID(path); id == "" {
		u.Kind = store.FileAdded
	}
	return &report{unexplained: []Unexplained{u}}
}

func verdictsOf(a *ledger.Account) []verdict {
	var verdicts []verdict
	losses := a.Losses()
	for _, o := range a.Outcomes {
		if o.Entry == nil || !o.Settled() || o.LeftOut() || o.File.Content == store.ContentTyped && !o.Here() {
			continue
		}
		verdicts = append(verdicts, verdict{o.Entry.ID, o.Path(), o.File.Path, o.Fate, o.Superseded(), losses[o], o.DriftSeen})
	}
	return verdicts
}

// pairRenames replaces each deleted file and the added one that continues it with a rename.
func (v *surveyor) pairRenames(ctx context.Context, list []Unexplained) ([]Unexplained, error) {
	var key strings.Builder
	var gone, arrived []string
	for _, u := range list {
		switch {
		case u.Kind == store.FileDeleted:
			gone = append(gone, u.Path)
		case u.Kind == store.FileAdded && u.Content != store.ContentLarge && len(arrived) < store.MaxFiles:
			arrived = append(arrived, u.Path)
		default:
			continue
		}
		fmt.Fprintln(&key, u.Key(), u.Preexisting)
	}
	if len(gone) == 0 || len(arrived) == 0 {
		return list, nil
	}
	v.kept.renamesOf, v.kept.renames = store.Hash([]byte(key.String())), v.previous.renames
	if v.kept.renamesOf != v.previous.renamesOf {
		var err error
		if v.kept.renames, err = v.findRenames(ctx, gone, arrived); err != nil {
			return nil, err
		}
	}
	byName := map[string]Unexplained{}
	for _, u := range v.kept.renames {
		byName[u.Path], byName[u.OldPath] = u, u
	}
	var paired []Unexplained
	for _, u := range list {
		if rename, ok := byName[u.Path]; !ok {
			paired = append(paired, u)
		} else if rename.Path == u.Path {
			rename.Preexisting = u.Preexisting
			paired = append(paired, rename)
		}
	}
	return paired, nil
}

func (v *surveyor) findRenames(ctx context.Context, gone, arrived []string) ([]Unexplained, error) {
	var changes []change
	budget := int64(readBudget)
	for _, path := range arrived {
		if budget -= v.Repo.Stamp(path).Size; budget < 0 {
			break
		}
		if top, err := v.Top(ctx, path); err == nil {
			changes = append(changes, change{path: path, top: top, before: ledger.Baseline{Version: &ledger.Version{}}})
		}
	}
	err := pairWithMissing(ctx, v.Moment, changes, ledger.Preexisting, func() ([]string, error) { return gone, nil })
	var renames []Unexplained
	for _, c := range changes {
		if c.oldPath != "" {
			renames = append(renames, c.unexplainedWhole())
		}
	}
	return renames, err
}
