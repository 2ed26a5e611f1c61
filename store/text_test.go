package store

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzTextIsKeptByteForByte(f *testing.F) {
	for _, seed := range []string{"", "\tsum += \"a\\b\" <&>\r\n", "\x7f\x1b\b", "caf\xe9", "日本\u2028"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		stored := must(json.Marshal(Text(s)))(t)
		if utf8.ValidString(s) {
			same(t, string(must(json.Marshal(s))(t)), string(stored))
		}
		var back Text
		ok(t, json.Unmarshal(stored, &back))
		same(t, s, string(back))
	})
}
