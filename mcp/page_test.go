package mcp

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"code-timeline/mcp/jsonout"
)

// join puts the pages of an entry together as the note on each tells a model to.
func join(pages []jsonout.Entry) jsonout.Entry {
	var whole jsonout.Entry
	for _, page := range pages {
		whole.ID = page.ID
		whole.Explanation += page.Explanation
		for _, f := range page.Files {
			if last := len(whole.Files) - 1; last < 0 || whole.Files[last].File != f.File {
				whole.Files = append(whole.Files, jsonout.File{File: f.File})
			}
			whole.Files[len(whole.Files)-1].Diff += f.Diff
		}
	}
	return whole
}

func FuzzPagesLoseNothing(f *testing.F) {
	f.Add("plain line\n", uint16(9000), uint8(1))
	f.Add("\x1b\"\\界🙂\u2028", uint16(4000), uint8(3))
	f.Add("x", uint16(65535), uint8(2))
	f.Add("short\n", uint16(40), uint8(255))
	f.Fuzz(func(t *testing.T, unit string, repeats uint16, files uint8) {
		if !utf8.ValidString(unit) || len(unit)*int(repeats)*(int(files)+1) > 1<<20 {
			t.Skip("too large to be quick")
		}
		want := jsonout.Entry{ID: "3f1a9c02", Explanation: strings.Repeat(unit, int(repeats))}
		for i := range files {
			want.Files = append(want.Files, jsonout.File{File: fmt.Sprint("file", i), Diff: want.Explanation})
		}
		reply, _ := compact(want)
		var pages []jsonout.Entry
		for more := true; more; {
			page, err := pageOf(reply, len(pages)+1, true)
			if err != nil || len(page) > MaxReplyBytes || !utf8.Valid(page) {
				t.Fatalf("page %d has %d bytes, %v", len(pages)+1, len(page), err)
			}
			pages = append(pages, parse[jsonout.Entry](t, string(page)))
			more = parse[struct{ More string }](t, string(page)).More != ""
		}
		if !reflect.DeepEqual(join(pages), want) {
			t.Errorf("%d pages do not add up to the reply", len(pages))
		}
		if _, err := pageOf(reply, len(pages)+1, true); err == nil {
			t.Error("there is a page after the last")
		}
	})
}

func TestHugeEntryIsReadInPages(t *testing.T) {
	s := newShop(t)
	code := numbered("a long line of generated code", 2000) + strings.Repeat("minified;", 8000) + "\n"
	s.repo.Write("big.js", code)
	reason := strings.Repeat("Why. ", 13_000) + "End."
	id := s.id("add_change", `{"title":"Big","explanation":"`+reason+`","files":["big.js"]}`)
	var pages []jsonout.Entry
	for reply := ""; reply == "" || strings.Contains(reply, fmt.Sprintf("page=%d", len(pages)+1)); {
		reply = s.call("get_change", with(on(id), fmt.Sprintf(`"page":%d`, len(pages)+1)))
		pages = append(pages, parse[jsonout.Entry](t, reply))
	}
	whole := join(pages)
	if _, added, _ := strings.Cut(whole.Files[0].Diff, "\n+"); strings.ReplaceAll(added, "\n+", "\n") != code || whole.Explanation != reason {
		t.Errorf("%d pages do not hold the whole entry", len(pages))
	}
	s.call("why", `{"file":"big.js"}`, `{"more":"Page 1 of 3`)
	s.call("list_changes", `{}`, `…`)
}
