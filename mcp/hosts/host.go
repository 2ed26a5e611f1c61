// Package hosts describes the programs that run coding agents, and connects ct to them:
// it registers the MCP server, adds the hooks and keeps the instructions block.
//
// Each host is one descriptor, in the file of its name. Every operation is first a Plan, which changes
// nothing and is empty when there is nothing to do. Settings that are not ct's own are never changed.
package hosts

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Name is a host as --agent spells it.
type Name string

// descriptors lists the hosts, with their Files still empty.
var descriptors = sync.OnceValue(func() []Host {
	return []Host{claudeCode(), codex(), cursor(), geminiCLI(), vsCode(), openCode()}
})

// Host is the descriptor of one host: all that ct knows about it. A field that the host has no use for is left zero.
type Host struct {
	Name  Name
	Title string
	Files
	// IsEditor says that the host is seldom started from a shell, so it is given the data folder in the registration.
	IsEditor bool

	program      string
	locate       func(userFolders) Files
	server       serverLayout
	permission   permission
	hooks        hookLayout
	dialect      Dialect
	instructions instructionsLayout
	obstacles    obstacleFinders
	// strictJSON says that the host takes no comments or trailing commas in its files.
	strictJSON bool
}

// Files is where a host keeps its settings for the current user.
type Files struct {
	// Dir is the host's own folder, and File holds its list of MCP servers.
	Dir, File string
	// HooksFile holds the host's hooks, or is its plugin.
	HooksFile string
}

// userFolders is the user's home folder, and the system's folder for their settings.
type userFolders struct{ home, config string }

func envOr(name, fallback string) string { return cmp.Or(os.Getenv(name), fallback) }

// serverLayout describes how a host's MCP servers are registered.
type serverLayout struct {
	// list is the key of the servers in the host's file.
	list settings.Key
	// find returns the key of ct's entry, for a host that has more than one place for it.
	find func(settings.Document) settings.Key
	// write makes an entry run the program with the arguments.
	write func(doc settings.Document, key settings.Key, program string, args []string) error
	// addArguments and removeArguments make the host's own program register and remove the server.
	addArguments    func(program string) []string
	removeArguments []string
	// takesEmptyFile says that the host's program accepts an empty settings file, and dropsComments that
	// it may lose the file's comments.
	takesEmptyFile, dropsComments bool
	// projectFile holds a repository's own servers, and projectKey is where the user's file keeps servers for one repository.
	projectFile string
	projectKey  func(root string) settings.Key
}

// All lists the hosts, whether or not they are installed.
func All() ([]Host, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the agents' settings: %w", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		config = filepath.Join(home, ".config")
	}
	all := slices.Clone(descriptors())
	for i, h := range all {
		all[i].Files = h.locate(userFolders{home, config})
	}
	return all, nil
}

// both is the word for Claude Code and Codex together.
const both = "both"

// Choices lists the words that ParseNames takes.
func Choices() []string {
	var words []string
	for _, h := range descriptors() {
		words = append(words, string(h.Name))
	}
	return slices.Insert(words, slices.Index(words, string(Codex))+1, both)
}

// ParseNames reads the values of --agent.
func ParseNames(words []string) ([]Name, error) {
	var names []Name
	for _, word := range words {
		switch lower := strings.ToLower(strings.TrimSpace(word)); {
		case lower == both || lower == "ambos":
			names = append(names, Claude, Codex)
		case slices.Contains(Choices(), lower):
			names = append(names, Name(lower))
		default:
			return nil, fmt.Errorf("unknown agent %q; choose from %s", word, strings.Join(Choices(), ", "))
		}
	}
	return names, nil
}

// Select gives the named hosts or, with no names, those found on this machine.
func Select(names []Name) ([]Host, error) {
	all, err := All()
	return slices.DeleteFunc(all, func(h Host) bool {
		if len(names) == 0 {
			return !h.Found()
		}
		return !slices.Contains(names, h.Name)
	}), err
}

// Found reports whether the host's program or its settings are on this machine.
func (h Host) Found() bool { return h.runnable() || exists(h.Dir) || exists(h.File) }

func (h Host) runnable() bool {
	_, err := exec.LookPath(h.program)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// entryKey is where the server's entry is, or belongs, in the host's file.
func (h Host) entryKey(doc settings.Document) settings.Key {
	if h.server.find != nil {
		return h.server.find(doc)
	}
	return h.server.list.With(agent.ServerName)
}

// addCommand is the host's own way to register the server, or nil.
func (h Host) addCommand(s Setup) []string {
	if h.server.addArguments == nil {
		return nil
	}
	return append([]string{h.program}, h.server.addArguments(s.Binary.Path)...)
}

// removeCommand is the host's own way to remove the server, or nil.
func (h Host) removeCommand() []string {
	if h.server.removeArguments == nil {
		return nil
	}
	return append([]string{h.program}, h.server.removeArguments...)
}
