package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

func setupScenarios() []scenario {
	return []scenario{{"uninstall", []string{"codex"}, uninstallBeforeOwnHook}}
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
