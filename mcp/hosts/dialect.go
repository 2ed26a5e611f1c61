package hosts

// Dialect describes the events, tool names and answers that one host uses with ct's hooks and server. The zero
// Dialect stands for a host that is not known, which is answered in the forms that Claude Code and Codex both take.
type Dialect struct {
	// Name is the host's, as --agent spells it.
	Name string
	// EditTools change the files that their input names, ShellTools may change any, and ReadTools change none.
	EditTools, ShellTools, ReadTools []string
	// MCPPrefix starts the name of every MCP tool. If it is empty, each tool that is not in ReadTools may change any file.
	MCPPrefix string
	// Client is the name that the host gives itself over MCP, and CallIDKey is the key of a call's id in _meta.
	Client, CallIDKey string
	// ThreadKey is the key in _meta that names a sub-agent, for a host whose events cannot name one.
	ThreadKey string
	// ShellVariable names the conversation in the environment of the host's shell tool.
	ShellVariable string
	// OwnField is a field that only this host's events have. It is set for a host that also runs the hooks
	// in another host's settings, where --host names that other host.
	OwnField string
	// ContextForm is how text is added to the conversation, and GoOnForm how a turn is kept from ending.
	ContextForm, GoOnForm Form
	// NoContextAtPrompt says that the host documents no way to add text as a turn begins.
	NoContextAtPrompt bool
	// SubagentsEndFirst says that a sub-agent has handed back its result before its stop hook runs, and so cannot go on.
	SubagentsEndFirst bool
	// WakesOnExit says that a hook in the background can start a turn by exiting.
	WakesOnExit bool

	// callsServer says that a hook can be a call to the running server.
	callsServer bool
}

// Form is a shape of a hook's answer.
type Form int

// Output in package hook shows the JSON of each form. If a Dialect leaves a form at zero, added text
// uses AsContext, and keeping a turn going uses AsBlock.
const (
	AsContext Form = iota + 1
	AsFlatContext
	AsBlock
	AsNestedBlock
	AsFollowup
)

// FindDialect returns the first host's dialect for which accepts is true, or the zero Dialect. It reads no file.
func FindDialect(accepts func(Dialect) bool) Dialect {
	for _, h := range descriptors() {
		if accepts(h.dialect) {
			return h.dialect
		}
	}
	return Dialect{}
}

// ServerInput is the input that a host fills in when it calls the running server in place of starting a hook.
// Its members are in alphabetical order, which is the order that Codex hashes them in.
type ServerInput struct {
	// AgentID is left out for Codex, which drops a call that names a field the event lacks.
	AgentID string `json:"agent_id,omitempty"`
	Cwd     string `json:"cwd"`
	// Hook is the subcommand of ct hook that the call stands for, and Host its --host.
	Hook      string `json:"hook"`
	Event     string `json:"hook_event_name"`
	Host      string `json:"host"`
	Model     string `json:"model"`
	SessionID string `json:"session_id"`
	ToolInput string `json:"tool_input"`
	ToolName  string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
}

// ServerInputFor returns the input that stands for ct hook before or ct hook after, or nil if the host cannot call the server.
func (d Dialect) ServerInputFor(subcommand string) *ServerInput {
	if !d.callsServer {
		return nil
	}
	in := &ServerInput{
		Hook: subcommand, Host: d.Name, Cwd: "${cwd}", Event: "${hook_event_name}", Model: "${model}", SessionID: "${session_id}",
		ToolInput: "${tool_input}", ToolName: "${tool_name}", ToolUseID: "${tool_use_id}",
	}
	if d.ThreadKey == "" {
		in.AgentID = "${agent_id}"
	}
	return in
}
