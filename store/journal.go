package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"
)

const (
	journalName = "journal"
	// journalFormat names the folder of the journal's present layout. A new layout gets a new folder, which starts
	// empty.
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
	if t.writeErr != nil {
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
	if t.writeErr != nil {
		return t.writeErr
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
