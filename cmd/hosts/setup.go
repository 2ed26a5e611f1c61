package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func setupScenarios() []scenario {
	return []scenario{{"uninstall", []string{"codex"}, uninstallBeforeOwnHook}, {"trust", []string{"codex"}, trustedHooks}, {"commands", []string{"claude", "codex"}, hookCommands}}
}

// uninstallBeforeOwnHook checks that Codex takes the empty group which keeps a user's hook in its place.
func uninstallBeforeOwnHook(w *world) {
	file, witness := filepath.Join(w.home, w.host.hooksFile), filepath.Join(w.root, "witness")
	var settings struct{ Hooks map[string][]object }
	w.must(json.Unmarshal([]byte(w.read(file)), &settings))
	settings.Hooks["Stop"] = append(settings.Hooks["Stop"], object{"hooks": []object{{"type": "command", "command": "echo ran > " + witness}}})
	w.writeJSON(w.host.hooksFile, object{"hooks": settings.Hooks})

	w.run("ct", "uninstall", "--yes", "--agent", w.host.name)
	settings.Hooks = nil
	w.must(json.Unmarshal([]byte(w.read(file)), &settings))
	w.expect(len(settings.Hooks) == 1 && len(settings.Hooks["Stop"]) == 2, "the hooks that are left are %v", settings.Hooks)
	printed := w.talk("TASK")
	w.expect(w.read(witness) == "ran\n" && !strings.Contains(printed, "hooks.json"), "Codex printed %s", printed)
}

// hookCommands plays the first scenario with hooks that each start ct.
func hookCommands(w *world) {
	w.run("ct", "init", "--yes", "--agent", w.host.name, "--hook-commands")
	w.expect(!strings.Contains(w.read(filepath.Join(w.home, w.host.hooksFile)), "mcp_tool"), "a hook still calls the server")
	interleaved(w)
}

// trustedHooks trusts ct's hooks with the hashes that Codex itself gives, and holds ct doctor to that before and after.
func trustedHooks(w *world) {
	const complaint = "these hooks are not trusted"
	w.expect(strings.Contains(w.run("ct", "doctor"), complaint), "ct doctor does not say that new hooks are untrusted")
	requests := `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"hosts","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{}}`
	answers := w.run("sh", "-c", `{ printf '%s\n' "$0"; sleep 5; } | codex app-server`, requests)
	config := filepath.Join(w.home, ".codex", "config.toml")
	for line := range strings.Lines(answers) {
		var answer struct {
			Result struct {
				Data []struct {
					Hooks []struct{ Key, CurrentHash string }
				}
			}
		}
		w.must(json.Unmarshal([]byte(line), &answer))
		for _, folder := range answer.Result.Data {
			for _, hook := range folder.Hooks {
				w.write(config, fmt.Sprintf("%s\n[hooks.state.%q]\ntrusted_hash = %q\n", w.read(config), hook.Key, hook.CurrentHash))
			}
		}
	}
	report := w.run("ct", "doctor")
	w.expect(!strings.Contains(report, complaint), "ct doctor does not accept Codex's own hashes:\n%s", report)

	w.host.oneTurn = slices.DeleteFunc(w.host.oneTurn, func(flag string) bool { return strings.Contains(flag, "bypass") })
	interleaved(w)
}
