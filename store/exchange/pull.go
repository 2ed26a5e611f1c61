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

// pullCursor holds, for each shard, what was in it when it was last merged.
type pullCursor map[string]shardCursor

type shardCursor struct {
	// Names fingerprints the list of records.
	Names string `json:"names"`
	// Modified is the folder's time, or 0 if that was too recent to rely on.
	Modified int64 `json:"modified"`
}

// coarsestFileTime is the coarsest resolution of a file system's times. Two changes within it may leave a folder with
// the same time.
const coarsestFileTime = 2 * time.Second

// cursorName differs from the name that the first release uses. That release skips the parts of a record that it does
// not know, so a record that it has read must be read again.
func (sh *SharedHistory) cursorName() string { return "records-" + store.Hash([]byte(sh.root))[:12] }

// Pull merges the records that have appeared since the last call, and writes nothing into the repository. If a record
// goes away, what it brought stays in the store. When nothing has changed, Pull only looks at the times of at most 256
// folders.
func (sh *SharedHistory) Pull(ctx context.Context) error {
	if !HasSharedHistory(sh.root) {
		return nil
	}
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.loadCursor()
	scans, err := sh.scanShards(ctx)
	if err != nil {
		return fmt.Errorf("read the shared history: %w", err)
	}
	unmask := unmasker(sh.root)
	batch := store.Batch{Lenient: true, Adjust: func(incoming, local store.Parts) store.Parts { return unmask(incoming, local).NotePulledMark(local) }}
	for _, scan := range scans {
		batch.Entries = append(batch.Entries, scan.entries...)
	}
	if len(batch.Entries) > 0 {
		merged, err := sh.timeline.Merge(ctx, batch)
		if err != nil {
			return fmt.Errorf("take in the shared history: %w", err)
		}
		if merged.Unreadable > 0 {
			return nil
		}
	}
	sh.advance(scans)
	return nil
}

func (sh *SharedHistory) advance(scans []shardScan) {
	for _, scan := range scans {
		for _, name := range scan.read {
			sh.seen[name] = true
		}
		// The cursor does not pass a damaged record, so there is a warning each time until it is corrected.
		if !scan.damaged {
			sh.cursor[scan.shard] = scan.cursor
		}
	}
	if !maps.Equal(sh.cursor, sh.saved) {
		sh.saved = maps.Clone(sh.cursor)
		// If the cursor cannot be saved, the next process only reads the records again.
		_ = store.UpdateState(sh.timeline, sh.cursorName(), func(kept *pullCursor) { *kept = sh.saved })
	}
}

// markAsPulled moves a shard's cursor past the records that were just published in place of the removed ones, so that
// the next Pull does not read them. It does nothing if the shard has other new records.
func (sh *SharedHistory) markAsPulled(dir string, files, removed []string) {
	names, err := listRecords(dir)
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(files, filepath.Join(dir, name)) })
	for _, file := range removed {
		others = append(others, filepath.Base(file))
	}
	slices.Sort(others)
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.loadCursor()
	if shard := filepath.Base(dir); err == nil && len(files) > 0 && (len(others) == 0 || sh.cursor[shard].Names == fingerprint(others)) {
		sh.cursor[shard] = shardCursor{Names: fingerprint(names)}
	}
}

func (sh *SharedHistory) loadCursor() {
	if sh.cursor == nil {
		// A cursor that cannot be read only means that everything is looked at again.
		sh.saved, _ = store.ReadState[pullCursor](sh.timeline, sh.cursorName())
		sh.cursor = pullCursor{}
		maps.Copy(sh.cursor, sh.saved)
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

func (sh *SharedHistory) scanShards(ctx context.Context) ([]shardScan, error) {
	shards, err := listShards(sh.dir())
	if err != nil {
		return nil, err
	}
	scans := make([]shardScan, 0, len(shards))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, shard := range shards {
		info, err := shard.Info()
		if err != nil || info.ModTime().UnixNano() == sh.cursor[shard.Name()].Modified && info.ModTime().UnixNano() != 0 {
			continue
		}
		scans = append(scans, shardScan{shard: shard.Name()})
		scan := &scans[len(scans)-1]
		group.Go(func() error { return sh.scanShard(ctx, scan, info) })
	}
	return scans, group.Wait()
}

func (sh *SharedHistory) scanShard(ctx context.Context, scan *shardScan, info fs.FileInfo) error {
	if time.Since(info.ModTime()) > coarsestFileTime {
		scan.cursor.Modified = info.ModTime().UnixNano()
	}
	dir := filepath.Join(sh.dir(), scan.shard)
	names, err := listRecords(dir)
	if err != nil {
		return err
	}
	if scan.cursor.Names = fingerprint(names); scan.cursor.Names == sh.cursor[scan.shard].Names {
		return nil
	}
	for id, names := range byEntry(names) {
		// All of an entry's records are read again, since marks or comments may have arrived before the entry did.
		if !slices.ContainsFunc(names, func(name string) bool { return !sh.seen[name] }) {
			continue
		}
		parts := store.Parts{ID: id}
		for _, name := range names {
			r, _, err := readRecord(filepath.Join(dir, name))
			if err == nil {
				parts, scan.read = parts.Merge(r.Parts), append(scan.read, name)
			} else if scan.damaged = true; unlessGone(err) != nil {
				sh.store.Warn(err.Error())
			}
		}
		scan.entries = append(scan.entries, parts)
	}
	return ctx.Err()
}
