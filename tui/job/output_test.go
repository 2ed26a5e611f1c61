package job

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
)

func TestOutputKeepsOnlyItsEnd(t *testing.T) {
	var o output
	for i := range maxLines + 10 {
		fmt.Fprintln(&o, i)
	}
	fmt.Fprint(&o, "\x1b[32m10%\r90%\x1b[0m")
	lines, first := o.snapshot()
	if first != 10 || lines[0] != "10" || lines[len(lines)-1] != "90%" {
		t.Errorf("from line %d: %q to %q", first, lines[0], lines[len(lines)-1])
	}
}

func FuzzOutput(f *testing.F) {
	f.Add("ok\r\n\x1b]0;title\a\x1b[2", "Jrest\tof it\n\xff\x9b")
	f.Fuzz(func(t *testing.T, first, second string) {
		var o output
		fmt.Fprint(&o, first)
		fmt.Fprint(&o, second)
		lines, _ := o.snapshot()
		if all := strings.Join(lines, ""); strings.ContainsFunc(all, unicode.IsControl) {
			t.Fatalf("a control character got through: %q", all)
		}
	})
}
