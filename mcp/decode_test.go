package mcp

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestArgumentsAreRepaired(t *testing.T) {
	want := addChangeArgs{
		described: described{Title: "404", Explanation: `["kept"]`},
		Files:     []writtenFile{{File: "a.go", LineStart: 8}},
		Test:      testState{Status: "manual"},
	}
	const text = `"title":"404","explanation":"[\"kept\"]",`
	for name, arguments := range map[string]string{
		"as listed":            text + `"files":[{"file":"a.go","lineStart":8}],"test":{"status":"manual"}`,
		"number as string":     text + `"files":[{"file":"a.go","lineStart":"8"}],"test":{"status":"manual"}`,
		"containers as string": text + `"files":"[{\"file\":\"a.go\",\"lineStart\":\"8\"}]","test":"{\"status\":\"manual\"}"`,
		"element as string":    text + `"files":["{\"file\":\"a.go\",\"lineStart\":8.0}"],"test":"Manual"`,
		"one for a list":       text + `"files":{"file":"a.go","lineStart":8},"test":{"status":"manual"}`,
		"nulls and blanks":     text + `"files":[{"file":"a.go","lineStart":8,"lineEnd":"","before":null},null],"test":"manual","lineNotes":"null","relationType":""`,
		"unknown arguments":    text + `"files":[{"file":"a.go","lineStart":8,"language":"go"}],"test":"manual","wait_for_previous":true`,
		"string as number":     `"title":404,"explanation":"[\"kept\"]","files":[{"file":"a.go","lineStart":8}],"test":"manual"`,
	} {
		object := "{" + arguments + "}"
		quoted, _ := json.Marshal(object)
		for _, raw := range []string{object, string(quoted)} {
			if got, err := decodeArguments[addChangeArgs](json.RawMessage(raw)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

func TestEmptyCodeIsNotMissingCode(t *testing.T) {
	got, err := decodeArguments[proposedFile](json.RawMessage(`{"file":"a.go","before":"null","after":""}`))
	if err != nil || got.After == nil || *got.Before != "null" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadArgumentIsNamed(t *testing.T) {
	const text = `{"title":"T","explanation":"E",`
	for arguments, want := range map[string]string{
		`[1]`:                                                 "the arguments must be an object",
		`{"explanation":"E","files":["a"]}`:                   "title is required",
		`{"title":{},"files":["a"]}`:                          "title must be a string",
		text + `"files":[{"lineStart":1}]}`:                   "files[0].file is required",
		text + `"files":"[{\"file\":\"a\","}`:                 "files[0] must be an object",
		text + `"files":["a",{"file":"b","lineEnd":"soon"}]}`: "files[1].lineEnd must be a whole number",
		text + `"files":[{"file":"b","lineEnd":-1}]}`:         "files[0].lineEnd must be a whole number",
		text + `"files":[{"file":"b","lineEnd":1e30}]}`:       "files[0].lineEnd must be a whole number",
		text + `"files":["a"],"test":{"status":"green"}}`:     "test.status must be one of untested, auto, manual, failing",
	} {
		if _, err := decodeArguments[addChangeArgs](json.RawMessage(arguments)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}
}

// FuzzArguments sends any arguments to the tools that cannot reach outside the
// test's folders, and expects a bounded answer that is not a panic.
func FuzzArguments(f *testing.F) {
	s := newShop(f)
	s.edit(3)
	var fuzzed []tool
	for _, t := range tools() {
		if t.core || t.readOnly || t.name == "decide_proposal" {
			fuzzed = append(fuzzed, t)
		}
	}
	for i := range fuzzed {
		for _, seed := range []string{
			aChange, aProposal, `null`, `"{}"`, `{"page":99,"limit":"0","offset":2147483647}`,
			`{"changeId":"","commentId":"../x","text":"\u001b","query":" ","file":"../x","line":9999,"status":"auto","decision":"accept"}`,
			with(aChange, `"commit":"--help","date":"0000-00-00","explicaLineas":[{"file":"","lineas":[{"n":0,"que":""}]}]`),
		} {
			f.Add(uint8(i), seed)
		}
	}
	f.Fuzz(func(t *testing.T, n uint8, arguments string) {
		if !json.Valid([]byte(arguments)) || strings.Count(arguments, "[")+strings.Count(arguments, "{") > 500 {
			t.Skip("the protocol layer refuses this before any tool sees it")
		}
		name := fuzzed[int(n)%len(fuzzed)].name
		if text, _ := (&agent{t: t, session: s.session}).try(name, arguments); strings.HasPrefix(text, "internal error") {
			t.Errorf("%s %s: %s", name, arguments, text)
		}
	})
}
