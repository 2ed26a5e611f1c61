package hosts

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// recordTool is the tool without which an agent records nothing.
const recordTool = "add_change"

// Obstacle is a setting of the user's that keeps a host from using what ct installed.
type Obstacle struct{ Detail, Fix string }

// obstacleFinders knows which of one host's settings can be obstacles.
type obstacleFinders struct {
	// userFile picks the file with the user's settings, if that is not the one with the servers. projectFiles are a repository's.
	userFile     func(Files) string
	projectFiles []string
	// denying returns the keys in one of those files that deny the server or its tool for recording.
	denying func(file string) []string
	// hooksOff returns the key in one of those files that turns ct's hooks off, or "".
	hooksOff func(file string, state State) string
	// turnedOff and skipped find what the host has noted elsewhere, about the server and about the hooks.
	turnedOff func(f Files, roots []string) []Obstacle
	skipped   func(f Files, state State) []Obstacle
}

// Denials lists the settings, the user's and those of the repositories at roots, that deny the agent the server or its tool for recording.
func (h Host) Denials(roots []string) (found []Obstacle) {
	if h.obstacles.denying != nil {
		for _, file := range h.settingsFiles(roots) {
			for _, key := range h.obstacles.denying(file) {
				found = append(found, Obstacle{
					fmt.Sprintf("ct is registered, but %s in %s denies it", key, file),
					fmt.Sprintf("change %s so that %s and its tool %s are allowed", key, agent.ServerName, recordTool),
				})
			}
		}
	}
	if h.obstacles.turnedOff != nil {
		found = append(found, h.obstacles.turnedOff(h.Files, roots)...)
	}
	return found
}

// SkippedHooks lists the reasons why the host does not run hooks of ct's that are installed.
func (h Host) SkippedHooks(roots []string, state State) (found []Obstacle) {
	if h.obstacles.hooksOff != nil {
		for _, file := range h.settingsFiles(roots) {
			if key := h.obstacles.hooksOff(file, state); key != "" {
				found = append(found, Obstacle{fmt.Sprintf("%s in %s turns its hooks off", key, file), "remove that setting"})
			}
		}
	}
	if h.obstacles.skipped != nil {
		found = append(found, h.obstacles.skipped(h.Files, state)...)
	}
	return found
}

// settingsFiles lists the user's settings for the host, and then those in each repository.
func (h Host) settingsFiles(roots []string) []string {
	files := []string{h.File}
	if h.obstacles.userFile != nil {
		files[0] = h.obstacles.userFile(h.Files)
	}
	for _, root := range roots {
		for _, name := range h.obstacles.projectFiles {
			if file := filepath.Join(root, name); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// setting reads one value from a host's file. It is the zero value if the file or the value is missing or unreadable.
func setting[T any](file string, key ...string) (value T) {
	if f, err := settings.Read(file, 0); err == nil {
		if doc, err := settings.Parse(f); err == nil {
			_, _ = doc.Get(key, &value)
		}
	}
	return value
}

func isOff(file string, key ...string) bool {
	on := setting[*bool](file, key...)
	return on != nil && !*on
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
	return matched
}

// listDenials checks a name against a list of what is denied, and against a list of all that is allowed if there is one.
func listDenials(file string, table settings.Key, denied, allowed, name string) (keys []string) {
	if slices.Contains(setting[[]string](file, table.With(denied)...), name) {
		keys = append(keys, table.With(denied).String())
	}
	if list := setting[[]string](file, table.With(allowed)...); len(list) > 0 && !slices.Contains(list, name) {
		keys = append(keys, table.With(allowed).String())
	}
	return keys
}
