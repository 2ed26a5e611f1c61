package keys

import (
	"fmt"
	"strings"
)

// Reference returns the keymap as the Markdown page docs/keys.md.
func (m *Map) Reference() string {
	var page strings.Builder
	page.WriteString("# Keys\n\n<!-- Generated from tui/keys by `go test ./tui/keys -update`. -->\n\n" +
		"Keys act on the selected item, and the footer shows what each does there. `?` shows this table and `:`\n" +
		"searches it. Every key can be [rebound](configuration.md#keys) by its action's name.\n" +
		"`ctrl+c` cancels the job on screen, or else quits.\n")
	for _, g := range m.groups {
		fmt.Fprintf(&page, "\n## %s\n\n| Keys | Action | Does |\n|---|---|---|\n", g.Title)
		for _, b := range g.Bindings {
			shown := "palette only"
			if len(b.Keys) > 0 {
				shown = "`" + strings.Join(b.Keys, "` `") + "`"
			}
			fmt.Fprintf(&page, "| %s | `%s` | %s |\n", shown, b.Action, strings.ToUpper(b.Help[:1])+b.Help[1:])
		}
	}
	return page.String()
}
