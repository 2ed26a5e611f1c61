package hosts

import (
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/mcp/hosts/settings"
	"code-timeline/store/process"
)

const hookTimeoutSeconds = 30

// hookLayout describes how one host's hooks are installed.
type hookLayout struct {
	events []hookEvent
	// flat says that an event lists its handlers directly, and not in groups.
	flat bool
	// version is the number that the file must state, or 0.
	version int
	// timeout is in the host's own unit.
	timeout float64
	// positional says that the host remembers its trust in a hook by the hook's place in the file.
	positional bool
	// note is for the user to read once hooks were added.
	note string
	// plugin is the text of the hooks file, for a host that takes code in place of commands.
	plugin string
}

// hookEvent pairs a host's event with the ct hook subcommand that answers it.
type hookEvent struct {
	name, subcommand string
	// host is the value of --host. It is empty for the start and stop hooks of Claude Code and Codex, which
	// were first installed without it. Their commands must not change, since Codex trusts a hook by its text.
	host Name
	// matcher selects the tools that the event is sent for.
	matcher string
	// timeout is set where the host allows the event less than the layout's.
	timeout float64
	// serverInput is set if the running server can answer in place of the command.
	serverInput *ServerInput
	// wakes says that the hook runs in the background, and can start a turn.
	wakes bool
}

func (e hookEvent) key() settings.Key { return settings.Key{"hooks", e.name} }

// arguments is what follows the program in the hook's command.
func (e hookEvent) arguments() string {
	if e.host == "" {
		return " hook " + e.subcommand
	}
	return " hook " + e.subcommand + " --host " + string(e.host)
}

// command is the shell line for the hook. Forward slashes suit every shell that hosts use on Windows.
func (e hookEvent) command(binary Binary) string {
	return process.Quote(filepath.ToSlash(binary.Path)) + e.arguments()
}

func (d Dialect) event(name, subcommand string) hookEvent {
	return hookEvent{name: name, subcommand: subcommand, host: Name(d.Name)}
}

// toolEvent is an event that is sent only for the tools that can change files or record an entry.
func (d Dialect) toolEvent(name, subcommand string) hookEvent {
	e, tools := d.event(name, subcommand), slices.Concat(d.EditTools, d.ShellTools, []string{d.MCPPrefix + ".*"})
	e.matcher, e.serverInput = "^("+strings.Join(tools, "|")+")$", d.ServerInputFor(subcommand)
	return e
}

// eventWithoutHost is an event whose command has no --host; see hookEvent.host.
func eventWithoutHost(name, subcommand string) hookEvent {
	return hookEvent{name: name, subcommand: subcommand}
}
