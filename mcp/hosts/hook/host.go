package hook

// Host describes how one host speaks to its hooks. The zero Host stands for one
// that is not known, and is answered in the forms that Claude Code and Codex both take.
type Host struct {
	// Name is spelled as --agent spells it.
	Name string
	// EditTools change the files that their input names, and ShellTools may change any.
	EditTools, ShellTools []string
	// MCPPrefix starts the name of every MCP tool. If it is empty, each tool that is not in readTools may change any file.
	MCPPrefix string

	readTools []string
	// client is the name that the host gives itself over MCP, and callIDKey the key of a call's id in _meta.
	client, callIDKey string
	// callsServer says that a hook can be a call to the running server. threadKey is the key in
	// its _meta that names a sub-agent, for a host whose input cannot.
	callsServer bool
	threadKey   string
	// shellVariable names the conversation in the environment of the host's shell tool.
	shellVariable string
	// sent recognises the events of a host that also runs the hooks in another's settings.
	sent func(*payload) bool
	// contextForm and goOnForm are nil for the usual forms.
	contextForm, goOnForm form
}

// Hosts lists the hosts whose events are understood.
func Hosts() []Host {
	return []Host{
		{
			Name: "claude", client: "claude-code", MCPPrefix: "mcp__", callIDKey: "claudecode/toolUseId", shellVariable: "CLAUDE_CODE_SESSION_ID",
			EditTools: []string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, ShellTools: []string{"Bash", "PowerShell"}, callsServer: true,
			// Claude Code shows a blocked stop as a problem, and goes on just as well after added context.
			goOnForm: asContext,
		},
		{
			Name: "codex", client: "codex-mcp-client", MCPPrefix: "mcp__", callIDKey: "callId", shellVariable: "CODEX_THREAD_ID",
			EditTools: []string{"apply_patch"}, ShellTools: []string{"Bash"}, callsServer: true, threadKey: "threadId",
		},
		{
			Name: "gemini", client: "gemini-cli-mcp-client", MCPPrefix: "mcp_",
			EditTools: []string{"replace", "write_file"}, ShellTools: []string{"run_shell_command"},
		},
		{
			Name: "opencode", client: "opencode",
			EditTools: []string{"edit", "multiedit", "write", "patch", "apply_patch"}, ShellTools: []string{"bash"},
			readTools: []string{"read", "grep", "glob", "list", "lsp", "task", "skill", "question", "todoread", "todowrite", "webfetch", "websearch"},
		},
		{
			Name: "cursor", client: "cursor-vscode",
			EditTools: []string{"Write", "StrReplace", "Delete", "ApplyPatch"}, ShellTools: []string{"Shell"},
			readTools:   []string{"Read", "Grep", "Glob", "Task", "WebFetch", "WebSearch"},
			sent:        func(p *payload) bool { return p.CursorVersion != "" },
			contextForm: asFlatContext, goOnForm: asFollowup,
		},
		{
			Name: "vscode", client: "Visual Studio Code",
			EditTools: []string{
				"create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file", "apply_patch",
			},
			ShellTools: []string{"run_in_terminal", "run_task"},
			readTools:  []string{"read_file", "list_dir", "file_search", "grep_search", "semantic_search", "get_errors", "runSubagent"},
			sent:       func(p *payload) bool { return p.CamelSessionID != "" },
			goOnForm:   asNestedBlock,
		},
	}
}

func findHost(is func(Host) bool) Host {
	for _, h := range Hosts() {
		if is(h) {
			return h
		}
	}
	return Host{}
}

// HostNamed returns the host with a name, or the zero Host.
func HostNamed(name string) Host { return findHost(func(h Host) bool { return h.Name == name }) }

func senderOf(p *payload, named string) Host {
	if h := findHost(func(h Host) bool { return h.sent != nil && h.sent(p) }); h.Name != "" {
		return h
	}
	return HostNamed(named)
}
