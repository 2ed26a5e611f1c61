package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

const (
	// MaxReplyBytes bounds the text of every reply, errors included.
	MaxReplyBytes = 24_000
	// warningBytes is the part of a reply that is kept free for a warning.
	warningBytes = 800
	// pageBytes is the size of a page's content. It leaves room for the warning, the closing brackets and
	// the note about the next page.
	pageBytes = MaxReplyBytes - warningBytes - 400
	// wholeBytes is the size up to which a value moves to the next page rather than being cut.
	wholeBytes = 2_000
)

// more ends an array that was cut short.
type more struct {
	More string `json:"more"`
}

// compact encodes a reply in as few bytes as JSON allows.
func compact[T any](reply T) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(reply)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// pageOf returns one page of a reply, counted from 1, with a note on how to
// get the next when canPage says that the tool takes a page argument.
func pageOf(reply []byte, number int, canPage bool) ([]byte, error) {
	pages, err := paginate(reply)
	switch {
	case err != nil:
		return nil, err
	case number > len(pages):
		return nil, fmt.Errorf("there is no page %d; the last is %d", number, len(pages))
	case number == len(pages):
		return pages[number-1], nil
	}
	note := "The call succeeded. The rest of this reply is left out: a reply holds 24 KB."
	if canPage {
		note = fmt.Sprintf("Page %d of %d; a reply holds 24 KB. Call again with page=%d: cut lists and texts go on there.", number, len(pages), number+1)
	}
	return annotate(pages[number-1], "more", note), nil
}

// annotate adds a last member to an object, or a last element with that member
// to an array. A note that would pass the bound is left out.
func annotate(reply []byte, key, note string) []byte {
	addition, err := compact(map[string]string{key: note})
	if err != nil || len(reply)+len(addition) >= MaxReplyBytes {
		return reply
	}
	body, closing := string(reply[:len(reply)-1]), string(reply[len(reply)-1:])
	if closing == "}" {
		addition = addition[1 : len(addition)-1]
	}
	if len(body) > 1 {
		body += ","
	}
	return []byte(body + string(addition) + closing)
}

// paginate cuts a compact JSON object or array into pages of the same shape,
// losing nothing. An array or a string that is cut goes on under the same key
// on the next page, and an object that is cut repeats its first member, which
// in every reply says what the object is: an id or a file.
func paginate(reply []byte) ([][]byte, error) {
	if len(reply) <= MaxReplyBytes-warningBytes {
		return [][]byte{reply}, nil
	}
	var p pager
	if err := p.writeContainer("", reply); err != nil {
		return nil, err
	}
	return append(p.pages, p.page), nil
}

type pager struct {
	pages [][]byte
	page  []byte
	open  []container // from the outermost in
}

type container struct {
	opening, closing string
	label            string // an object's first member, once written
}

func (p *pager) room() int { return pageBytes - len(p.page) }

// put adds a member, an element or an opening to the innermost container.
func (p *pager) put(text string) {
	if n := len(p.page); n > 0 && p.page[n-1] != '{' && p.page[n-1] != '[' {
		p.page = append(p.page, ',')
	}
	p.page = append(p.page, text...)
}

func (p *pager) turn() {
	for i := len(p.open) - 1; i >= 0; i-- {
		p.page = append(p.page, p.open[i].closing...)
	}
	p.pages, p.page = append(p.pages, p.page), nil
	for _, c := range p.open {
		p.put(c.opening + c.label)
	}
}

// write adds a value after its key, which is empty inside an array.
func (p *pager) write(key string, value []byte) error {
	size := len(key) + len(value)
	if min(size, wholeBytes) > p.room() {
		p.turn()
	}
	switch {
	case size <= p.room():
		p.put(key + string(value))
	case value[0] == '"':
		p.writeString(key, value[1:len(value)-1])
	default:
		return p.writeContainer(key, value)
	}
	return nil
}

func (p *pager) writeString(key string, escaped []byte) {
	for {
		n := cutPoint(escaped, p.room()-len(key)-len(`""`))
		p.put(key + `"` + string(escaped[:n]) + `"`)
		if escaped = escaped[n:]; len(escaped) == 0 {
			return
		}
		p.turn()
	}
}

// cutPoint returns how much of a JSON string's inside fits in limit bytes,
// never within a character or an escape, and after a line where one is near.
func cutPoint(escaped []byte, limit int) int {
	if len(escaped) <= limit {
		return len(escaped)
	}
	end, lineEnd := 0, 0
	for {
		_, width := utf8.DecodeRune(escaped[end:])
		if escaped[end] == '\\' {
			if width = 2; escaped[end+1] == 'u' {
				width = 6
			}
		}
		if end+width > limit {
			break
		}
		if end += width; string(escaped[end-width:end]) == `\n` {
			lineEnd = end
		}
	}
	if lineEnd > 0 && end-lineEnd < wholeBytes {
		return lineEnd
	}
	return end
}

func (p *pager) writeContainer(key string, value []byte) error {
	depth, isObject := len(p.open), value[0] == '{'
	p.open = append(p.open, container{opening: key + string(value[:1]), closing: string(value[len(value)-1:])})
	p.put(p.open[depth].opening)
	dec := json.NewDecoder(bytes.NewReader(value))
	if _, err := dec.Token(); err != nil {
		return err
	}
	for first := true; dec.More(); first = false {
		memberKey, member, err := nextMember(dec, isObject)
		if err != nil {
			return err
		}
		if err := p.write(memberKey, member); err != nil {
			return err
		}
		if first && isObject && len(member) < wholeBytes/2 {
			p.open[depth].label = memberKey + string(member)
		}
	}
	p.page = append(p.page, p.open[depth].closing...)
	p.open = p.open[:depth]
	return nil
}

func nextMember(dec *json.Decoder, keyed bool) (key string, value json.RawMessage, err error) {
	if keyed {
		name, err := dec.Token()
		if err != nil {
			return "", nil, err
		}
		key = fmt.Sprintf("%q:", name)
	}
	err = dec.Decode(&value)
	return key, value, err
}

// clip shortens text to about limit bytes, between characters, and marks the cut.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// sizeOf is how many bytes a value takes in a reply.
func sizeOf[T any](value T) int {
	// A value that cannot be encoded fails when its reply is.
	text, _ := compact(value)
	return len(text)
}
