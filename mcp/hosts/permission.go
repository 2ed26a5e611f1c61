package hosts

import (
	"slices"
	"strconv"

	"code-timeline/mcp/hosts/settings"
)

// permission is a rule, in a list in the hooks file, that lets a host call this server's tools without asking.
// It is zero for a host that needs none, or that keeps its trust in the server's entry.
type permission struct {
	key  settings.Key
	rule string
}

func (p permission) needed() bool { return p.rule != "" }

func (p permission) granted(doc settings.Document) bool {
	i, _ := indexIn(doc, p.key, p.rule)
	return i >= 0
}

func (p permission) grant(doc settings.Document) error { return appendMissing(doc, p.key, p.rule) }

// withdraw removes the rule, unless the user had it before ct was installed.
func (p permission) withdraw(doc settings.Document, kept keptKeys) error {
	i, err := indexIn(doc, p.key, p.rule)
	if i < 0 || err != nil || slices.Contains(kept, p.rule) {
		return err
	}
	return kept.remove(doc, p.key.With(strconv.Itoa(i)), p.key)
}
