package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	journalName = "journal"
	// journalFormat names the folder of the journal's present layout. A later layout gets another, and starts empty.
	journalFormat = "1"
)

// JournalPage names one file of the journal: a folder, and any text as the key within it.
type JournalPage struct{ Folder, Key string }

func (t *Timeline) journalFolder(name string) string {
	return filepath.Join(t.dir, journalName, journalFormat, name)
}

func (t *Timeline) journalPath(page JournalPage) string {
	return filepath.Join(t.journalFolder(page.Folder), Hash([]byte(page.Key))[:24])
}

// ReadJournal returns a page of the journal, or nil if it is absent or damaged.
// The journal can always be made again from the entries and the repository.
func ReadJournal[T any](t *Timeline, page JournalPage) *T {
	if t.refusal != nil {
		return nil
	}
	return readPage[T](t.journalPath(page))
}

func readPage[T any](path string) *T {
	data, err := os.ReadFile(path)
	if err != nil || len(data) < crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	value := new(T)
	if gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(value) != nil {
		return nil
	}
	return value
}

// WriteJournal replaces a page of the journal. It takes no lock and does not wait for the disk.
func WriteJournal[T any](t *Timeline, page JournalPage, value *T) error {
	if t.refusal != nil {
		return t.refusal
	}
	data := bytes.NewBuffer(make([]byte, crc32.Size))
	if err := gob.NewEncoder(data).Encode(value); err != nil {
		return err
	}
	binary.BigEndian.PutUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes()[crc32.Size:]))
	if err := t.makeDir(t.journalFolder(page.Folder)); err != nil {
		return err
	}
	return t.store.files.WriteCache(t.journalPath(page), data.Bytes(), fileMode)
}

// OldJournalPages returns the pages of a folder that were last written before the given time.
func OldJournalPages[T any](t *Timeline, folder string, before time.Time) []*T {
	var pages []*T
	files, _ := os.ReadDir(t.journalFolder(folder))
	for _, f := range files {
		if info, err := f.Info(); err == nil && info.ModTime().Before(before) {
			if page := readPage[T](filepath.Join(t.journalFolder(folder), f.Name())); page != nil {
				pages = append(pages, page)
			}
		}
	}
	return pages
}

// sweepJournal removes each page that holds a line which the forgotten entry added.
func (s *sweeper) sweepJournal() error {
	return filepath.WalkDir(s.t.path(journalName), func(path string, d fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || d.IsDir() {
			return err
		}
		data, _ := os.ReadFile(path)
		for line, added := range s.lines {
			if added && bytes.Contains(data, []byte(line)) {
				return os.Remove(path)
			}
		}
		return nil
	})
}
