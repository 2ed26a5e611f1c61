package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"code-timeline/cmd/hosts/model"
)

// madeUpKey satisfies the hosts' check that there is one. Only the scripted model sees it.
const madeUpKey = "scripted-model-needs-no-key"

type object = map[string]any

// host describes how one real host is started, and how a model calls its tools.
type host struct {
	name string
	// hooksFile is relative to the home folder.
	hooksFile string
	// configure points the host at the world's model.
	configure func(*world)
	// oneTurn is the command that runs one turn of the prompt that follows it.
	oneTurn []string

	// tool calls one of ct's tools.
	tool func(name string, arguments object) model.Step
	// read comes before a conversation's edit of a file, which replaces one whole line.
	read  func(path string) model.Step
	edit  func(path, from, to string) model.Step
	shell func(command string) model.Step
	// delegate starts a sub-agent with a prompt, and returns when that has ended.
	delegate func(prompt string) []model.Step
}

func allHosts() []host { return []host{claude(), codex(), gemini(), opencode()} }

func prefixed(prefix string) func(string, object) model.Step {
	return func(name string, arguments object) model.Step { return model.Call(prefix+name, arguments) }
}

func withOne(tool, argument string) func(string) model.Step {
	return func(value string) model.Step { return model.Call(tool, object{argument: value}) }
}

func (w *world) writeJSON(path string, value object) {
	data, err := json.Marshal(value)
	w.must(err)
	w.write(filepath.Join(w.home, path), string(data))
}

func claude() host {
	return host{
		name: "claude", hooksFile: ".claude/settings.json",
		configure: func(w *world) {
			w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.model.URL, "ANTHROPIC_API_KEY="+madeUpKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		},
		oneTurn: []string{"claude", "--allowedTools=Bash,EnterWorktree", "--permission-mode=acceptEdits", "--output-format=stream-json", "--verbose", "-p"},
		tool:    prefixed("mcp__code-timeline__"), read: withOne("Read", "file_path"), shell: withOne("Bash", "command"),
		edit: func(path, from, to string) model.Step {
			return model.Call("Edit", object{"file_path": path, "old_string": from, "new_string": to})
		},
		delegate: func(prompt string) []model.Step {
			return []model.Step{model.Call("Agent", object{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false})}
		},
	}
}

// scripted calls a tool from a script, as Codex's models do.
func scripted(tool string, argument any) model.Step {
	// Scenarios hold only strings, numbers and lists.
	literal, _ := json.Marshal(argument)
	return func(string) model.Reply {
		return model.Reply{Tool: "exec", Text: fmt.Sprintf("text(await tools.%s(%s))", tool, literal)}
	}
}

func codex() host {
	shell := func(command string) model.Step { return scripted("exec_command", object{"cmd": command}) }
	collaborate := func(tool string, arguments object) model.Step {
		return func(string) model.Reply {
			return model.Reply{Namespace: "collaboration", Tool: tool, Arguments: arguments}
		}
	}
	return host{
		name: "codex", hooksFile: ".codex/hooks.json",
		configure: func(w *world) {
			w.env = append(w.env, "SCRIPTED_KEY="+madeUpKey)
			w.write(filepath.Join(w.home, ".codex", "config.toml"), fmt.Sprintf(`model_provider = "scripted"
chatgpt_base_url = %[1]q
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
daemon_updates = false

[model_providers.scripted]
name = "scripted"
base_url = "%[1]s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`, w.model.URL))
		},
		// The last flag stands for the user's trusting the hooks with /hooks.
		oneTurn: []string{"codex", "exec", "--json", "--sandbox=workspace-write", "--dangerously-bypass-hook-trust"},
		tool: func(name string, arguments object) model.Step {
			return scripted("mcp__code_timeline__"+name, arguments)
		},
		read: func(path string) model.Step { return shell("cat " + path) }, shell: shell,
		edit: func(path, from, to string) model.Step {
			return scripted("apply_patch", fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch", path, from, to))
		},
		delegate: func(prompt string) []model.Step {
			return []model.Step{
				collaborate("spawn_agent", object{"task_name": "helper", "message": prompt}),
				collaborate("wait_agent", object{"timeout_ms": patience.Milliseconds()}),
			}
		},
	}
}

func gemini() host {
	return host{
		name: "gemini", hooksFile: ".gemini/settings.json",
		configure: func(w *world) {
			w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+w.model.URL, "GEMINI_API_KEY="+madeUpKey, "GEMINI_CLI_TRUST_WORKSPACE=true")
			w.writeJSON(".gemini/settings.json", object{
				"general": object{"enableAutoUpdate": false}, "privacy": object{"usageStatisticsEnabled": false},
				"security": object{"auth": object{"selectedType": "gemini-api-key"}},
			})
		},
		oneTurn: []string{"gemini", "--model=gemini-2.5-flash", "--approval-mode=yolo", "-p"},
		tool:    prefixed("mcp_code-timeline_"), read: withOne("read_file", "file_path"), shell: withOne("run_shell_command", "command"),
		edit: func(path, from, to string) model.Step {
			return model.Call("replace", object{"file_path": path, "old_string": from, "new_string": to, "instruction": "Replace the line."})
		},
	}
}

func opencode() host {
	return host{
		name: "opencode", hooksFile: ".config/opencode/plugins/code-timeline.js",
		configure: func(w *world) {
			w.env = append(w.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true", "npm_config_registry="+w.model.URL)
			provider := object{"npm": "@ai-sdk/openai-compatible", "models": object{"one": object{}}, "options": object{"baseURL": w.model.URL + "/v1", "apiKey": madeUpKey}}
			w.writeJSON(".config/opencode/opencode.json", object{"share": "disabled", "model": "scripted/one", "provider": object{"scripted": provider}})
		},
		oneTurn: []string{"opencode", "run"},
		tool:    prefixed("code-timeline_"), read: withOne("read", "filePath"),
		shell: func(command string) model.Step {
			return model.Call("bash", object{"command": command, "description": "Run it"})
		},
		edit: func(path, from, to string) model.Step {
			return model.Call("edit", object{"filePath": path, "oldString": from, "newString": to})
		},
		delegate: func(prompt string) []model.Step {
			return []model.Step{model.Call("task", object{"description": "Help", "prompt": prompt, "subagent_type": "general"})}
		},
	}
}
