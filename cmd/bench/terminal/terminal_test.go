package terminal

import (
	"image/color"
	"os/exec"
	"runtime"
	"testing"
)

func TestProgramGetsAnswersAndKeys(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no pseudo-terminals")
	}
	const script = `stty raw -echo; printf '\033]11;?\007'; dd bs=1 count=24 2>/dev/null | tr -dc 'a-z0-9:/'; exec cat`
	term, err := Start(exec.Command("sh", "-c", script), Look{Columns: 40, Rows: 5, Foreground: color.Black, Background: color.White})
	if err != nil {
		t.Fatal(err)
	}
	defer term.Close()
	if _, err := term.WaitFor("rgb:ffff/ffff/ffff"); err != nil {
		t.Fatal(err)
	}
	if _, err := term.Answer("key"); err != nil {
		t.Fatal(err)
	}
	if _, err := term.WaitFor("ffffkey"); err != nil {
		t.Fatal(err)
	}
}
