// Command screenshots runs the real ct demo in a pseudo-terminal, presses keys,
// and saves what the terminal then holds as PNG files, on a dark and on a light
// background. ct is not told which: it has to ask the terminal.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"code-timeline/cmd/bench/sandbox"
	"code-timeline/cmd/bench/terminal"
)

// scene is a screen and the keys that lead to it, separated by spaces and escaped as in Go.
type scene struct {
	name, keys    string
	columns, rows int
}

const usualColumns, usualRows = 148, 36

var scenes = []scene{
	{"review", `j j \t i ] j`, usualColumns, usualRows},
	{"file", `j j \r`, usualColumns, usualRows},
	// The reasons get a column of their own only in a wide terminal.
	{"diff", `5 W ] ]`, 176, 43},
}

var backgrounds = map[string]terminal.Look{
	"dark":  {Foreground: color.RGBA{0xd8, 0xdd, 0xe6, 0xff}, Background: color.RGBA{0x15, 0x18, 0x1f, 0xff}},
	"light": {Foreground: color.RGBA{0x1f, 0x24, 0x2c, 0xff}, Background: color.White},
}

type studio struct {
	browser       context.Context
	ct, out       string
	scratch       string
	columns, rows int
}

func main() {
	s := studio{}
	flag.StringVar(&s.out, "out", filepath.Join("docs", "screenshots"), "the `folder` to write to")
	flag.IntVar(&s.columns, "columns", 0, "the terminal's width (default: the scene's own)")
	flag.IntVar(&s.rows, "rows", 0, "the terminal's height (default: the scene's own)")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, `usage: screenshots [flags] [NAME=KEYS]...   such as help='2 \t ?'; by default the scenes of the docs`)
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen := scenes
	if flag.NArg() > 0 {
		chosen = nil
	}
	for _, arg := range flag.Args() {
		name, keys, _ := strings.Cut(arg, "=")
		chosen = append(chosen, scene{name, keys, usualColumns, usualRows})
	}
	if err := s.run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "screenshots:", err)
		os.Exit(1)
	}
}

func (s *studio) run(scenes []scene) (err error) {
	if s.scratch, err = os.MkdirTemp("", "ct-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	if s.ct, err = sandbox.BuildCT(s.scratch); err != nil {
		return err
	}
	if err := os.MkdirAll(s.out, 0o755); err != nil {
		return err
	}
	var closeBrowser func()
	s.browser, closeBrowser = chromedp.NewContext(context.Background())
	defer closeBrowser()
	for _, sc := range scenes {
		for background, look := range backgrounds {
			look.Columns, look.Rows = cmp.Or(s.columns, sc.columns), cmp.Or(s.rows, sc.rows)
			if err := s.shoot(sc, look, filepath.Join(s.out, sc.name+"-"+background+".png")); err != nil {
				return fmt.Errorf("%s on %s: %w", sc.name, background, err)
			}
		}
	}
	return nil
}

func (s *studio) shoot(sc scene, look terminal.Look, path string) error {
	home, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return err
	}
	box := sandbox.Sandbox{Home: home, Dir: home, Data: filepath.Join(home, "data")}
	t, err := terminal.Start(box.Command(s.ct, "demo", "--dir", filepath.Join(home, "demo")), look)
	if err != nil {
		return err
	}
	defer t.Close()
	if err := play(t, sc.keys); err != nil {
		return err
	}
	svg, width, height := picture(t.Screen())
	page := filepath.Join(home, "screen.svg")
	if err := os.WriteFile(page, []byte(svg), 0o644); err != nil {
		return err
	}
	err = chromedp.Do(s.browser, chromedp.EmulateViewport(int64(width), int64(height), chromedp.EmulateScale(2)), chromedp.Navigate("file://"+page))
	if err != nil {
		return fmt.Errorf("draw the screen in Chrome or Chromium, which must be on PATH: %w", err)
	}
	png, err := chromedp.Run(s.browser, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	fmt.Println(path)
	return os.WriteFile(path, png, 0o644)
}

func play(t *terminal.Terminal, keys string) error {
	const quiet = 400 * time.Millisecond
	if _, err := t.WaitFor("╭"); err != nil {
		return err
	}
	for key := range strings.FieldsSeq(keys) {
		typed, err := strconv.Unquote(`"` + key + `"`)
		if err != nil {
			return fmt.Errorf("the key %s is not escaped as in a Go string", key)
		}
		if err := t.Settle(quiet); err != nil {
			return err
		}
		if err := t.Type(typed); err != nil {
			return err
		}
	}
	return t.Settle(2 * quiet)
}
