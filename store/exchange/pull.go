package exchange

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"code-timeline/store"
)

// mirrorCursor holds, for each shard, what was in it when it was last merged.
type mirrorCursor map[string]shardCursor

type shardCursor struct {
	// Names fingerprints the list of records.
	Names string `json:"names"`
	// Modified is the folder's time, or 0 if that was too recent to rely on.
	Modified int64 `json:"modified"`
}

// coarsestFileTime is the longest that two changes to a folder may share one time.
const coarsestFileTime = 2 * time.Second

// cursorName differs from the first release's, which skips the parts that it does not know in the records that it reads.
func (m *SharedHistory) cursorName() string { return "records-" + store.Hash([]byte(m.root))[:12] }

// Pull merges the records that have appeared since the last call, and writes
// nothing into the repository. A record that goes away takes nothing with it.
// When nothing changed it only looks at the times of at most 256 folders.
func (m *SharedHistory) Pull(ctx context.Context) error {
	if !HasSharedHistory(m.root) {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.loadCursor()
	scans, err := m.scanShards(ctx)
	if err != nil {
		return fmt.Errorf("read the shared history: %w", err)
	}
	unmask := unmasker(m.root)
	batch := store.Batch{Lenient: true, Adjust: func(incoming, local store.Parts) store.Parts { return unmask(incoming, local).NotePulledMark(local) }}
	for _, scan := range scans {
		batch.Entries = append(batch.Entries, scan.entries...)
	}
	if len(batch.Entries) > 0 {
		merged, err := m.timeline.Merge(ctx, batch)
		if err != nil {
			return fmt.Errorf("take in the shared history: %w", err)
		}
		if merged.Unreadable > 0 {
			return nil
		}
	}
	m.advance(scans)
	return nil
}

func (m *SharedHistory) advance(scans []shardScan) {
	for _, scan := range scans {
		for _, name := range scan.read {
			m.seen[name] = true
		}
		// A damaged record is met again, and named again, until it is put right.
		if !scan.damaged {
			m.cursor[scan.shard] = scan.cursor
		}
	}
	if !maps.Equal(m.cursor, m.saved) {
		m.saved = maps.Clone(m.cursor)
		// Unsaved, it costs the next process a second look and no more.
		_ = store.UpdateState(m.timeline, m.cursorName(), func(kept *mirrorCursor) { *kept = m.saved })
	}
}

// skipOwn spares the next Pull a shard whose only news is the records just published, in place of the removed ones.
func (m *SharedHistory) skipOwn(dir string, files, removed []string) {
	names, err := listRecords(dir)
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(files, filepath.Join(dir, name)) })
	for _, file := range removed {
		others = append(others, filepath.Base(file))
	}
	slices.Sort(others)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.loadCursor()
	if shard := filepath.Base(dir); err == nil && len(files) > 0 && (len(others) == 0 || m.cursor[shard].Names == fingerprint(others)) {
		m.cursor[shard] = shardCursor{Names: fingerprint(names)}
	}
}

func (m *SharedHistory) loadCursor() {
	if m.cursor == nil {
		// A cursor that cannot be read only means that everything is looked at again.
		m.saved, _ = store.ReadState[mirrorCursor](m.timeline, m.cursorName())
		m.cursor = mirrorCursor{}
		maps.Copy(m.cursor, m.saved)
	}
}

func byEntry(names []string) map[string][]string {
	records := map[string][]string{}
	for _, name := range names {
		records[recordID(name)] = append(records[recordID(name)], name)
	}
	return records
}

func fingerprint(names []string) string { return store.Hash([]byte(strings.Join(names, "/")))[:16] }

type shardScan struct {
	shard   string
	cursor  shardCursor
	read    []string
	entries []store.Parts
	damaged bool
}

func (m *SharedHistory) scanShards(ctx context.Context) ([]shardScan, error) {
	shards, err := listShards(m.dir())
	if err != nil {
		return nil, err
	}
	scans := make([]shardScan, 0, len(shards))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, shard := range shards {
		info, err := shard.Info()
		if err != nil || info.ModTime().UnixNano() == m.cursor[shard.Name()].Modified && info.ModTime().UnixNano() != 0 {
			continue
		}
		scans = append(scans, shardScan{shard: shard.Name()})
		scan := &scans[len(scans)-1]
		group.Go(func() error { return m.scanShard(ctx, scan, info) })
	}
	return scans, group.Wait()
}

func (m *SharedHistory) scanShard(ctx context.Context, scan *shardScan, info fs.FileInfo) error {
	if time.Since(info.ModTime()) > coarsestFileTime {
		scan.cursor.Modified = info.ModTime().UnixNano()
	}
	dir := filepath.Join(m.dir(), scan.shard)
	names, err := listRecords(dir)
	if err != nil {
		return err
	}
	if scan.cursor.Names = fingerprint(names); scan.cursor.Names == m.cursor[scan.shard].Names {
		return nil
	}
	for id, names := range byEntry(names) {
		// All of an entry's records are read again, since remarks may have come before the entry did.
		if !slices.ContainsFunc(names, func(name string) bool { return !m.seen[name] }) {
			continue
		}
		parts := store.Parts{ID: id}
		for _, name := range names {
			r, _, err := readRecord(filepath.Join(dir, name))
			if err == nil {
				parts, scan.read = parts.Merge(r.Parts), append(scan.read, name)
			} else if scan.damaged = true; unlessGone(err) != nil {
				m.store.Warn(err.Error())
			}
		}
		scan.entries = append(scan.entries, parts)
	}
	return ctx.Err()
}
