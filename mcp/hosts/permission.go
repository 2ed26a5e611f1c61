package hosts

import (
	"slices"
	"strconv"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// allowRule lets Claude Code call this server's tools, and no other's, without asking.
const allowRule = "mcp__" + agent.ServerName + "__*"

func allowKey() settings.Key { return settings.Key{"permissions", "allow"} }

func allowTools(doc settings.Document) error {
	return appendMissing(doc, allowKey(), allowRule)
}

func disallowTools(doc settings.Document, kept keptKeys) error {
	i, err := indexIn(doc, allowKey(), allowRule)
	if i < 0 || err != nil || slices.Contains(kept, allowRule) {
		return err
	}
	return kept.remove(doc, allowKey().With(strconv.Itoa(i)), allowKey())
}
