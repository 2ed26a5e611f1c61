package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"unicode"

	"github.com/spf13/cobra"

	"code-timeline/tui/text"
)

// jsonFlag gives a command --json, which Report obeys.
func (a *App) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
}

// Report prints a command's result: as JSON under --json, else by calling forPeople.
func (a *App) Report(result any, forPeople func()) error {
	if !a.json {
		forPeople()
		return nil
	}
	var encoded bytes.Buffer
	enc := json.NewEncoder(&encoded)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(result); err != nil {
		return err
	}
	_, err := a.Out.Write(escapeControls(encoded.Bytes()))
	return err
}

// escapeControls spells out what JSON allows raw in a string but a terminal
// would act on. The decoded value is the same.
func escapeControls(encoded []byte) []byte {
	acts := func(r rune) bool { return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !bytes.ContainsFunc(encoded, acts) {
		return encoded
	}
	var out bytes.Buffer
	for _, r := range string(encoded) {
		if acts(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}

// Printf writes part of a result to standard output. Control characters in its arguments are replaced
// with visible names. Line breaks are kept, so pass a title or a path through text.Line.
func (a *App) Printf(format string, args ...any) {
	if _, err := fmt.Fprintf(a.Out, format, inertArgs(args)...); err != nil {
		a.outErr = fmt.Errorf("write the result: %w", err)
	}
}

// Notef writes one line of progress, advice or warning to standard error, and cleans its arguments as Printf does.
func (a *App) Notef(format string, args ...any) {
	fmt.Fprintf(a.Err, format+"\n", inertArgs(args)...)
}

func inertArgs(args []any) []any {
	cleaned := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, painted:
			cleaned[i] = arg
		default:
			cleaned[i] = inert{arg}
		}
	}
	return cleaned
}

// inert formats a value as fmt would, and then replaces the control characters in the result.
type inert struct{ value any }

func (i inert) Format(state fmt.State, verb rune) {
	fmt.Fprint(state, text.Block(fmt.Sprintf(fmt.FormatString(state, verb), i.value)))
}

// painted is a clean line that may carry a colour.
type painted string

// style is bold, faint, or a colour of the terminal's own palette, which suits any background.
type style string

const (
	styleNone   style = ""
	styleBold   style = "1"
	styleFaint  style = "2"
	styleRed    style = "31"
	styleGreen  style = "32"
	styleYellow style = "33"
	styleCyan   style = "36"
)

// paint cleans one line, and colours it if standard output is a terminal that wants colour.
func (a *App) paint(colour style, line string) painted {
	line = text.Line(line)
	if colour == styleNone || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" || !isTerminal(a.Out) {
		return painted(line)
	}
	return painted("\x1b[" + string(colour) + "m" + line + "\x1b[0m")
}
