package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"sync/atomic"

	"code-timeline/store/atomicfile"
)

// indexHeader starts the index file. Records follow it and are only ever appended. Readers ignore a new record until
// the header is rewritten to include it.
type indexHeader struct {
	Magic [8]byte
	// Generation changes when the file is written anew, and is never 0.
	Generation uint64
	// Size, Count and Sum describe the records.
	Size  int64
	Count int64
	Sum   uint32
	// Distinct counts the records that the file was created with. They come first, and no two of them have the same id.
	Distinct int64
	// Dirty is set from before a writer changes entry files until it has updated the index. If it is set while the
	// write lock is free, the writer died in between.
	Dirty bool
}

const (
	indexMagic = "ctindex2"
	// headerSize is an indexHeader and its checksum.
	headerSize = 45 + 4
)

func (h indexHeader) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h) // Every field has a fixed size.
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func readHeader(f *os.File) (h indexHeader, ok bool) {
	data := make([]byte, headerSize)
	if _, err := f.ReadAt(data, 0); err != nil {
		return h, false
	}
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil || string(h.Magic[:]) != indexMagic || binary.LittleEndian.Uint32(data[n:]) != crc32.ChecksumIEEE(data[:n]) {
		return h, false
	}
	info, err := f.Stat()
	return h, err == nil && h.Size >= 0 && h.Size <= info.Size()-headerSize && h.Distinct >= 0 && h.Distinct <= h.Count
}

// covering returns the header after records, encoded as data, were appended.
func (h indexHeader) covering(data []byte, count int) indexHeader {
	h.Size += int64(len(data))
	h.Count += int64(count)
	h.Sum = crc32.Update(h.Sum, crc32.IEEETable, data)
	return h
}

// indexLog reads and appends to the index file. The file is never synced to disk: it is checked as it is read, and made
// again from the entries if the check fails.
type indexLog struct {
	path string
	// seen describes what has been read into view. It is zero while view does not come from the file.
	seen indexHeader
	view *Index
	// regrouped has a key for each regrouped entry that the file has named. The value is true if the first release
	// wrote the entry's latest record. Such a record cannot be used: it gives the entry its recorded code, which
	// another entry may now show too.
	regrouped map[string]bool
}

func (l *indexLog) trackRegrouped(records []*indexRecord) {
	for _, r := range records {
		if _, known := l.regrouped[r.ID]; known || r.Shape != "" {
			l.regrouped[r.ID] = r.partial
		}
	}
}

// usable reads what other writers appended, and reports whether the view can be used without checking the entry files.
func (l *indexLog) usable() bool {
	if !l.catchUp() || l.seen.Dirty {
		return false
	}
	for _, partial := range l.regrouped {
		if partial {
			return false
		}
	}
	return true
}

// catchUp reads what other writers appended, and reports whether the file is intact.
func (l *indexLog) catchUp() bool {
	if !l.readTail() {
		l.seen = indexHeader{}
		return false
	}
	return true
}

func (l *indexLog) readTail() bool {
	f, err := os.Open(l.path)
	if err != nil {
		return false
	}
	defer f.Close()
	h, ok := readHeader(f)
	if !ok {
		return false
	}
	from := l.seen
	anew := h.Generation != from.Generation || h.Size < from.Size
	if anew {
		from = indexHeader{}
	}
	data, ok := readAt(f, headerSize+from.Size, int(h.Size-from.Size))
	if !ok || from.covering(data, 0).Sum != h.Sum {
		return false
	}
	records, ok := decodeRecords(data, int(h.Count-from.Count))
	if !ok {
		return false
	}
	l.trackRegrouped(records)
	if l.seen = h; anew {
		l.view = newIndex(records[:h.Distinct], records[h.Distinct:])
	} else {
		l.view = l.view.with(records)
	}
	return true
}

// readAt reads on every core, since most of the time goes to the page faults of fresh memory.
func readAt(f *os.File, offset int64, size int) ([]byte, bool) {
	const page = 4096
	data := make([]byte, size)
	var failed atomic.Bool
	inRanges(size/page+1, func(from, to int) {
		if _, err := f.ReadAt(data[from*page:min(to*page, size)], offset+int64(from*page)); err != nil {
			failed.Store(true)
		}
	})
	return data, !failed.Load()
}

// markDirty warns readers that entry files are about to change. If it cannot, it removes the index.
func (l *indexLog) markDirty() error {
	l.seen.Dirty = true
	if l.seen.Generation != 0 && l.patch(l.seen, nil) == nil {
		return nil
	}
	l.seen = indexHeader{}
	if err := os.Remove(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// commit adds records to the view and the file, and clears the dirty mark. The caller holds the write lock.
func (l *indexLog) commit(files atomicfile.Writer, records []*indexRecord) error {
	l.trackRegrouped(records)
	live := int64(len(l.view.all))
	if l.seen.Generation == 0 || l.seen.Count+int64(len(records))-l.seen.Distinct > live/8+256 {
		l.view = l.view.with(records)
		return l.rewrite(files)
	}
	data := encodeRecords(records)
	h := l.seen.covering(data, len(records))
	h.Dirty = false
	l.view = l.view.with(records)
	if err := l.patch(h, data); err != nil {
		return err
	}
	l.seen = h
	return nil
}

// patch writes data at the end of the records that h describes, and then h.
func (l *indexLog) patch(h indexHeader, data []byte) error {
	f, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.WriteAt(data, headerSize+h.Size-int64(len(data))); err == nil {
		_, err = f.WriteAt(h.encode(), 0)
	}
	return errors.Join(err, f.Close())
}

// rewrite replaces the file with one that holds only the view's records.
func (l *indexLog) rewrite(files atomicfile.Writer) error {
	records := l.view.records()
	data := encodeRecords(records)
	h := indexHeader{Magic: [8]byte([]byte(indexMagic)), Generation: rand.Uint64() | 1}.covering(data, len(records))
	h.Distinct = h.Count
	if err := files.WriteCache(l.path, append(h.encode(), data...), fileMode); err != nil {
		return err
	}
	l.seen = h
	return nil
}
