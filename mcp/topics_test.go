package mcp

import (
	"strings"
	"testing"

	"code-timeline/store"
)

func TestAnAgentReturnsToTopicsAndAmendsEntries(t *testing.T) {
	s := newShop(t)
	add := func(line int, more string) string {
		s.edit(line)
		return s.id("add_change", `{"explanation":"Why.","files":["cart/total.go"],`+more+`}`)
	}
	topicOf := func(id, want string) { s.call("get_change", `{"changeId":"`+id+`"}`, `"topic":"`+want+`"`) }
	rounding := add(3, `"title":"Round once"`)
	logging := add(10, `"title":"Log the id","topic":"Logging"`)
	topicOf(add(20, `"title":"Round down","fixes":"`+rounding+`"`), "Round once")
	topicOf(add(30, `"title":"Round the tax"`), "Round once")
	s.call("status", `{}`, `"topics":["Round once","Logging"]`)
	s.call("list_changes", `{}`, `"topic":"Logging"`)

	if _, err := s.w.Timeline.Update(logging, func(e *store.Entry) error { e.Verified = true; return nil }); err != nil {
		t.Fatal(err)
	}
	if reply := s.call("amend_change", `{"changeId":"`+logging+`","title":"Log the id","topic":"logging"}`); strings.Contains(reply, "backInReview") {
		t.Errorf("an amendment that changes nothing sent the entry back to review: %s", reply)
	}
	s.call("amend_change", `{"changeId":"`+logging+`","explanation":"For support.","topic":"Round once"}`, `"topic":"Round once"`, `"backInReview":true`)
	s.call("get_change", `{"changeId":"`+logging+`"}`, `"explanation":"For support."`, `"verified":false`)
	s.call("status", `{}`, `"topics":["Round once"]`)

	s.refused("amend_change", `{"changeId":"`+logging+`"}`, "title, explanation or topic")
	s.refused("amend_change", `{"changeId":"`+logging+`","topic":"`+strings.Repeat("long ", 70)+`"}`, "shorten the name")
	s.edit(40)
	s.refused("add_change", with(aChange, `"topic":" "`), "the name is empty")
}
