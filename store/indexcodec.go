package store

import (
	"encoding/binary"
	"io/fs"
	"sync/atomic"
	"time"
	"unsafe"
)

// fileStamp tells whether a file changed, without reading it.
type fileStamp struct{ size, modified int64 }

// missingFile is the stamp of no file.
var missingFile = fileStamp{size: -1}

func stampOf(info fs.FileInfo) fileStamp { return fileStamp{info.Size(), info.ModTime().UnixNano()} }

// indexRecord is an entry's summary as of one version of its file, or the news that the file is gone.
type indexRecord struct {
	Summary
	stamp fileStamp
	gone  bool
	// partial says that an earlier release wrote the record, so that it lacks the later texts.
	partial bool
	// recorded summarises a regrouped entry as the first release reads its file. That is what it finds in the index too.
	recorded *Summary
}

func newIndexRecord(e *Entry, data []byte, stamp fileStamp) *indexRecord {
	r := &indexRecord{Summary: *e.Summary(), stamp: stamp}
	r.Rev = Hash(data)[:revBytes]
	if e.Underneath != nil {
		r.recorded = e.Stored().Summary()
		r.recorded.Rev = r.Rev
	}
	return r
}

func goneRecord(id string) *indexRecord { return &indexRecord{Summary: Summary{ID: id}, gone: true} }

// texts lists the record's strings in their stored order.
func (r *indexRecord) texts() [19]*string {
	return [...]*string{
		&r.ID, (*string)(&r.Status), &r.Title, &r.Explanation, &r.Unit.Type, &r.Unit.Name,
		(*string)(&r.Relation.Type), &r.Relation.Note, &r.Author,
		&r.Origin.Worktree, &r.Origin.Branch, &r.Origin.Base, &r.Origin.Call, &r.Commit, &r.Note, &r.DecisionNote,
		(*string)(&r.Test.Status), &r.Test.Command, &r.Test.Note,
	}
}

// laterTexts lists the strings that the first release does not know. They are stored behind Rev, in
// the same string, which that release only compares and copies. Both can therefore share one index.
func (r *indexRecord) laterTexts() [14]*string {
	return [...]*string{
		&r.Agent.Host, &r.Agent.Model, &r.Agent.Conversation, &r.Fixes, &r.Reviewers, &r.Comments,
		&r.Topic.ID, &r.Topic.Name, &r.Topic.Recorded, &r.TopicRename.ID, &r.TopicRename.Name, &r.Into, &r.Shape, &r.Related,
	}
}

// revBytes is the length of a Rev.
const revBytes = 12

// packedRev returns Rev and what is stored behind it. That ends with shown, the encoded record of a regrouped entry.
func (r *indexRecord) packedRev(shown []byte) string {
	packed := encoder(r.Rev)
	if !r.partial && !r.gone {
		for _, s := range r.laterTexts() {
			packed.text(*s)
		}
		packed.numbers(r.Topic.Tick, r.TopicRename.Tick, bit(r.CodeEdited), int64(len(r.Reverts)))
		for _, id := range r.Reverts {
			packed.text(id)
		}
		packed.text(string(shown))
	}
	return string(packed)
}

func (d *decoder) unpackRev(r *indexRecord) (shown []byte) {
	size := d.length()
	end := d.at + size
	packed := decoder{data: d.data[:end], at: min(d.at+revBytes, end)}
	if size > 0 {
		r.Rev = unsafe.String(&d.data[d.at], packed.at-d.at)
	}
	for _, s := range r.laterTexts() {
		*s = packed.text()
	}
	r.Topic.Tick, r.TopicRename.Tick, r.CodeEdited = packed.number(), packed.number(), packed.number() != 0
	for range packed.length() {
		r.Reverts = append(r.Reverts, packed.text())
	}
	if n := packed.length(); n > 0 {
		shown = d.data[packed.at : packed.at+n]
	}
	d.at, r.partial = end, packed.failed && size > 0
	return shown
}

// encoder appends varints and length-prefixed strings.
type encoder []byte

func (e *encoder) numbers(numbers ...int64) {
	for _, n := range numbers {
		*e = binary.AppendUvarint(*e, uint64(n))
	}
}

func (e *encoder) text(s string) {
	e.numbers(int64(len(s)))
	*e = append(*e, s...)
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// sizeBytes is the width of the size that opens each record, and lets several cores share the decoding.
const sizeBytes = 4

func encodeRecords(records []*indexRecord) []byte {
	var e encoder
	for _, r := range records {
		var shown []byte
		if r.recorded != nil {
			shown = encodeRecords([]*indexRecord{{Summary: r.Summary}})
			r = &indexRecord{Summary: *r.recorded, stamp: r.stamp}
		}
		start := len(e)
		e = append(e, make([]byte, sizeBytes)...)
		for _, s := range r.texts() {
			e.text(*s)
		}
		e.text(r.packedRev(shown))
		e.numbers(bit(r.gone), bit(r.Verified), bit(r.Relayed), r.stamp.size, r.stamp.modified,
			r.Date.Unix(), int64(r.Date.Nanosecond()), r.Test.At.Unix(), int64(r.Test.At.Nanosecond()),
			int64(r.OpenThreads), int64(r.AnsweredThreads), int64(len(r.ThreadIDs)))
		for _, id := range r.ThreadIDs {
			e.text(id)
		}
		e.numbers(int64(len(r.Files)))
		for _, f := range r.Files {
			e.text(f.Path)
			e.text(f.OldPath)
			e.text(string(f.Kind))
			e.text(string(f.Content))
			e.numbers(int64(f.Added), int64(f.Removed), int64(f.LineStart), int64(f.LineEnd))
		}
		binary.LittleEndian.PutUint32(e[start:], uint32(len(e)-start))
	}
	return e
}

// decoder reads what encoder wrote. After the first fault it yields zeros.
type decoder struct {
	data   []byte
	at     int
	failed bool
	// files is handed out in pieces, to spare an allocation for each entry.
	files []FileSummary
}

func (d *decoder) number() int64 {
	if d.at < len(d.data) && d.data[d.at] < 0x80 {
		d.at++
		return int64(d.data[d.at-1])
	}
	n, size := binary.Uvarint(d.data[d.at:])
	if size <= 0 {
		d.failed = true
		return 0
	}
	d.at += size
	return int64(n)
}

// length reads a count of things that take at least a byte each.
func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > int64(len(d.data)-d.at) {
		d.failed = true
		return 0
	}
	return int(n)
}

// text points into the data, which nothing may write afterwards.
func (d *decoder) text() string {
	n := d.length()
	if n == 0 {
		return ""
	}
	d.at += n
	return unsafe.String(&d.data[d.at-n], n)
}

func (d *decoder) moment() time.Time { return time.Unix(d.number(), d.number()).UTC() }

func (d *decoder) record(r *indexRecord) {
	for _, s := range r.texts() {
		*s = d.text()
	}
	shown := d.unpackRev(r)
	r.gone, r.Verified, r.Relayed = d.number() != 0, d.number() != 0, d.number() != 0
	r.stamp = fileStamp{d.number(), d.number()}
	r.Date, r.Test.At = d.moment(), d.moment()
	r.OpenThreads, r.AnsweredThreads = int(d.number()), int(d.number())
	for range d.length() {
		r.ThreadIDs = append(r.ThreadIDs, d.text())
	}
	d.recordFiles(r)
	if len(shown) > sizeBytes {
		var own indexRecord
		inner := decoder{data: shown, at: sizeBytes}
		inner.record(&own)
		r.recorded, r.Summary, d.failed = new(r.Summary), own.Summary, d.failed || inner.failed
	}
}

func (d *decoder) recordFiles(r *indexRecord) {
	n := d.length()
	if n == 0 {
		return
	}
	if n > len(d.files) {
		d.files = make([]FileSummary, max(n, min(256, len(d.data)>>9)))
	}
	r.Files, d.files = d.files[:n:n], d.files[n:]
	for i := range r.Files {
		r.Files[i] = FileSummary{
			Path: d.text(), OldPath: d.text(), Kind: FileKind(d.text()), Content: Content(d.text()),
			Added: int(d.number()), Removed: int(d.number()), LineStart: int(d.number()), LineEnd: int(d.number()), Shape: r.Shape,
		}
	}
}

// decodeRecords takes ownership of data, which must hold exactly count records.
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
		d := decoder{data: data}
		for i := from; i < to; i++ {
			// A page that is written before it is read costs one fault instead of two.
			slab[i].gone = true
			d.at, records[i] = starts[i]+sizeBytes, &slab[i]
			if d.record(records[i]); d.failed || d.at != starts[i+1] {
				failed.Store(true)
				return
			}
		}
	})
	return records, !failed.Load() && starts[count] == len(data)
}
