package store

import (
	"encoding/binary"
	"sync/atomic"
	"time"
	"unsafe"
)

// indexRecord is an entry's summary as of one version of its file, or a note that the file is gone.
type indexRecord struct {
	Summary
	stat fileStat
	gone bool
	// partial says that an earlier release wrote the record, so that it lacks some or all of laterFields.
	partial bool
	// recorded is set for a regrouped entry. It summarises the entry as it was recorded, which is how
	// the first release reads the entry's file, and so what that release must find in the index.
	recorded *Summary
}

// revBytes is the length of a Rev.
const revBytes = 12

func newIndexRecord(e *Entry, data []byte, stat fileStat) *indexRecord {
	r := &indexRecord{Summary: *e.Summary(), stat: stat}
	r.Rev = Hash(data)[:revBytes]
	if e.AsStored != nil {
		r.recorded = e.Stored().Summary()
		r.recorded.Rev = r.Rev
	}
	return r
}

func goneRecord(id string) *indexRecord { return &indexRecord{Summary: Summary{ID: id}, gone: true} }

// sizeBytes is the width of the size at the start of each record. The sizes let several cores share the decoding.
const sizeBytes = 4

func encodeRecords(records []*indexRecord) []byte {
	c := codec{writing: true}
	for _, r := range records {
		c.writeRecord(r)
	}
	return c.data
}

// decodeRecords reads exactly count records, on every core. Their strings point into data, so the caller must not change it afterwards.
func decodeRecords(data []byte, count int) ([]*indexRecord, bool) {
	const smallestRecord = 32
	if count < 0 || count > len(data)/smallestRecord {
		return nil, false
	}
	starts := make([]int, count+1)
	for i := range count {
		rest := data[starts[i]:]
		if len(rest) < sizeBytes {
			return nil, false
		}
		size := int64(binary.LittleEndian.Uint32(rest))
		if size < sizeBytes || size > int64(len(rest)) {
			return nil, false
		}
		starts[i+1] = starts[i] + int(size)
	}
	slab, records := make([]indexRecord, count), make([]*indexRecord, count)
	var failed atomic.Bool
	inRanges(count, func(from, to int) {
		c := codec{data: data}
		for i := from; i < to; i++ {
			// Fresh memory costs one page fault if it is written first, and two if it is read first.
			slab[i].gone = true
			c.at, records[i] = starts[i]+sizeBytes, &slab[i]
			if c.readRecord(records[i]); c.failed || c.at != starts[i+1] {
				failed.Store(true)
				return
			}
		}
	})
	return records, !failed.Load() && starts[count] == len(data)
}

// codec writes the values that it is given to data, or reads them from it, as varints and as strings that
// start with their length. It reads into values that are still zero, and sets failed at the first fault.
type codec struct {
	data            []byte
	at              int
	writing, failed bool
	// shown is the encoded summary of a regrouped entry as it is shown. It is stored inside the
	// record of that entry as it was recorded, where the first release does not see it.
	shown string
	// spareFiles is allocated in bulk, to save an allocation for each entry.
	spareFiles []FileSummary
}

func (c *codec) writeRecord(r *indexRecord) {
	if c.shown = ""; r.recorded != nil {
		c.shown = string(encodeRecords([]*indexRecord{{Summary: r.Summary}}))
		r = &indexRecord{Summary: *r.recorded, stat: r.stat, partial: r.partial}
	}
	start := len(c.data)
	c.data = append(c.data, make([]byte, sizeBytes)...)
	r.fields(c)
	binary.LittleEndian.PutUint32(c.data[start:], uint32(len(c.data)-start))
}

func (c *codec) readRecord(r *indexRecord) {
	c.shown = ""
	r.fields(c)
	if r.Shape != "" {
		for i := range r.Files {
			r.Files[i].Shape = r.Shape
		}
	}
	if len(c.shown) > sizeBytes {
		var shown indexRecord
		inner := codec{data: []byte(c.shown), at: sizeBytes}
		inner.readRecord(&shown)
		r.recorded, r.Summary, c.failed = new(r.Summary), shown.Summary, c.failed || inner.failed
	}
}

// revAndLaterFields stores laterFields in one string with Rev, right after it. The first release takes
// that whole string for the Rev, which it only compares and copies, so both releases can use one index.
func (c *codec) revAndLaterFields(r *indexRecord) {
	if c.writing {
		later := codec{writing: true, data: []byte(r.Rev), shown: c.shown}
		if !r.partial && !r.gone {
			r.laterFields(&later)
		}
		c.data = append(binary.AppendUvarint(c.data, uint64(len(later.data))), later.data...)
		return
	}
	size := c.readLength()
	if size == 0 {
		return
	}
	whole, failed, end := c.data, c.failed, c.at+size
	r.Rev = c.readText(min(revBytes, size))
	// Running out of data here is no damage: it means that an earlier release wrote the record.
	c.data = whole[:end]
	r.laterFields(c)
	r.partial = c.failed
	c.data, c.failed, c.at = whole, failed, end
}

func (c *codec) texts(texts ...*string) {
	if c.writing {
		for _, s := range texts {
			c.writeNumber(int64(len(*s)))
			c.data = append(c.data, *s...)
		}
		return
	}
	for _, s := range texts {
		if c.at < len(c.data) && c.data[c.at] == 0 {
			c.at++ // Most strings are empty, and this spares them two calls.
		} else if n := c.readLength(); n > 0 {
			*s = c.readText(n)
		}
	}
}

func (c *codec) textList(list *[]string) {
	if c.writing {
		c.writeNumber(int64(len(*list)))
	} else if n := c.readLength(); n > 0 {
		*list = make([]string, n)
	}
	for i := range *list {
		c.texts(&(*list)[i])
	}
}

// fileCount writes the number of files, or reads it and makes room for them.
func (c *codec) fileCount(files *[]FileSummary) {
	if c.writing {
		c.writeNumber(int64(len(*files)))
	} else if n := c.readLength(); n > 0 {
		if n > len(c.spareFiles) {
			c.spareFiles = make([]FileSummary, max(n, min(256, len(c.data)>>9)))
		}
		*files, c.spareFiles = c.spareFiles[:n:n], c.spareFiles[n:]
	}
}

func (c *codec) ints(numbers ...*int)     { codeNumbers(c, numbers) }
func (c *codec) int64s(numbers ...*int64) { codeNumbers(c, numbers) }

func codeNumbers[T int | int64](c *codec, numbers []*T) {
	for _, n := range numbers {
		if c.writing {
			c.writeNumber(int64(*n))
		} else {
			*n = T(c.readNumber())
		}
	}
}

func (c *codec) flags(flags ...*bool) {
	for _, flag := range flags {
		if c.writing {
			c.writeNumber(bit(*flag))
		} else {
			*flag = c.readNumber() != 0
		}
	}
}

// times reads every time as UTC.
func (c *codec) times(times ...*time.Time) {
	for _, t := range times {
		if c.writing {
			c.writeNumber(t.Unix())
			c.writeNumber(int64(t.Nanosecond()))
		} else {
			*t = time.Unix(c.readNumber(), c.readNumber()).UTC()
		}
	}
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (c *codec) writeNumber(n int64) { c.data = binary.AppendUvarint(c.data, uint64(n)) }

func (c *codec) readNumber() int64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		c.at++
		return int64(c.data[c.at-1])
	}
	n, size := binary.Uvarint(c.data[c.at:])
	if size <= 0 {
		c.failed = true
		return 0
	}
	c.at += size
	return int64(n)
}

// readLength reads a count of things that take at least a byte each, so it cannot exceed the bytes that are left.
func (c *codec) readLength() int {
	n := c.readNumber()
	if n < 0 || n > int64(len(c.data)-c.at) {
		c.failed = true
		return 0
	}
	return int(n)
}

// readText returns the next n bytes without copying them. n is at least 1.
func (c *codec) readText(n int) string {
	c.at += n
	return unsafe.String(&c.data[c.at-n], n)
}
