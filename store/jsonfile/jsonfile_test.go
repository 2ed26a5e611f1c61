package jsonfile

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

type item struct {
	ID string `json:"id"`
}

type document struct {
	Title string `json:"title"`
	Place item   `json:"place,omitzero"`
	Items []item `json:"items"`
}

func TestEveryEncodingReadsAlike(t *testing.T) {
	const clean = "{\r\n\"title\": \"café 🙂\"}"
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved, _ := enc.NewEncoder().Bytes([]byte(clean))
		streamed, err := io.ReadAll(NewReader(bytes.NewReader(saved)))
		if err != nil || string(streamed) != clean || string(Clean(saved)) != clean {
			t.Errorf("%v: got %q and %q, %v", enc, Clean(saved), streamed, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"title\": \"a\",\n}":    "line 3",
		`{"title": "a"`:              "cut short",
		`{"items": [{"id": 7}]}`:     "items.id: expected text, found number",
		`[]`:                         "expected an object",
		"{\n\"title\": \"caf\xe9\"}": "line 2 is not UTF-8",
		"{}\n{}":                     "line 2",
	} {
		if _, err := Decode([]byte(text), new(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestUnknownMembersFollowTheirElement(t *testing.T) {
	var doc document
	extra, err := Decode([]byte(`{"TITLE":"<t>","z":1.50,"place":{"y":[1, 2]},"items":[{"id":"a","x":"of a"},{"id":"b","x":"of b"}]}`), &doc)
	if err != nil {
		t.Fatal(err)
	}
	doc.Items = []item{{"new"}, {"b"}}
	got, err := Compact(doc, extra)
	if want := `{"title":"<t>","items":[{"id":"new"},{"id":"b","x":"of b"}],"place":{"y":[1,2]},"z":1.50}`; string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte(`{"title":"a","x":{"y":null},"items":[{"id":"a","q":1},{"id":"a","q":2},null]}`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var doc document
		extra, err := Decode(data, &doc)
		if err != nil {
			return
		}
		if saved, err := Encode(doc, extra); err != nil || !json.Valid(saved) {
			t.Fatalf("saved %q: %v", saved, err)
		}
	})
}
