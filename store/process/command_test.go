//go:build !windows

package process

import (
	"bufio"
	"context"
	"io"
	"os"
	"testing"
)

func TestQuotedTextReachesTheProgramUnchanged(t *testing.T) {
	for _, text := range []string{"", "plain", "it's", "a b", "$(echo no) `echo no`", "a\nb", "~", "*", `\`, "a;b"} {
		out, err := Shell(t.Context(), "printf %s "+Quote(text)).Output()
		if err != nil || string(out) != text {
			t.Errorf("%q arrived as %q (%v)", text, out, err)
		}
	}
}

func TestCancellingEndsDescendantsThatIgnoreTheSignal(t *testing.T) {
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Shell(ctx, `(trap '' TERM; echo started; sleep 20; echo survived) & wait`)
	cmd.Stdout = write
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	write.Close()
	output := bufio.NewReader(read)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	cancel()
	if cmd.Wait() == nil {
		t.Error("a cancelled command reported success")
	}
	if rest, _ := io.ReadAll(output); len(rest) > 0 {
		t.Errorf("the descendant went on to print %q", rest)
	}
}
