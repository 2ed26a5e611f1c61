package legible

import (
	"testing"
	"unicode/utf8"
)

var cases = map[string]string{
	"already 世界":                             "already 世界",
	"caf\xe9 cr\xe8me":                       "café crème",
	"Gr\xf6\xdfe a\xe7\xe3o":                 "Größe ação",
	"\x93hi\x94 \x9b":                        "“hi” ›",
	"// \xc4\xe3\xba\xc3 id\xd6\xd0\xce\xc4": "// 你好 id中文",
	"é \xe9":                                 "é é",
}

func TestDecode(t *testing.T) {
	for in, want := range cases {
		if got := Decode(in); got != want {
			t.Errorf("Decode(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for in := range cases {
		f.Add(in)
	}
	f.Fuzz(func(t *testing.T, in string) {
		if got := Decode(in); !utf8.ValidString(got) || utf8.ValidString(in) && got != in {
			t.Fatalf("Decode(%q) = %q", in, got)
		}
	})
}
