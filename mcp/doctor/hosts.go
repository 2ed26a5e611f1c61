package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts"
)

func (x *checker) hosts(ctx context.Context) {
	found, err := hosts.Select(nil)
	switch {
	case err != nil:
		x.add(Problem, "agents", err.Error(), "set HOME")
	case len(found) == 0:
		x.add(Warning, "agents", "none was found on this machine", "install one, then run ct init in a repository")
	}
	for _, h := range found {
		x.host(ctx, h)
	}
}

func (x *checker) host(ctx context.Context, h hosts.Host) {
	state := x.Inspect(h)
	install := "ct install --agent " + string(h.Name)
	denials := h.Denials(x.roots)
	switch {
	case state.Err != nil:
		x.add(Problem, h.Title, state.Err.Error(), "correct the file, then run "+install)
	case state.Registration == nil:
		x.add(Warning, h.Title, "ct is not registered in "+h.File, install)
	case !state.Registered():
		x.add(Warning, h.Title, fmt.Sprintf("%s in %s is not ct: it runs %s", agent.ServerName, h.File, state.Registration), install+", which asks before replacing it")
	case state.Registration.Disabled:
		x.add(Warning, h.Title, "ct is registered but turned off", "turn "+agent.ServerName+" back on in "+h.File)
	case len(denials) > 0:
		x.warn(h, denials)
	case !state.Complete:
		x.add(Warning, h.Title, "ct is registered without the permission or the environment that it needs", install)
	default:
		x.add(OK, h.Title, "registered in "+h.File, "")
	}
	if !state.Registered() {
		return
	}
	if h.HooksFile != "" && state.Err == nil {
		x.hooks(h, state)
	}
	x.server(ctx, h, state.Registration, install)
	for _, root := range x.roots {
		for _, o := range x.Overrides(h, root) {
			x.add(Warning, h.Title, fmt.Sprintf("in %s it runs %s instead of ct", root, o.Registration), "remove "+agent.ServerName+" from "+o.File)
		}
	}
}

func (x *checker) warn(h hosts.Host, obstacles []hosts.Obstacle) {
	for _, o := range obstacles {
		x.add(Warning, h.Title, o.Detail, o.Fix)
	}
}

func (x *checker) hooks(h hosts.Host, state hosts.State) {
	fix := fmt.Sprintf("ct init --agent %s, in any repository", h.Name)
	gone := slices.IndexFunc(state.HookPrograms, func(program string) bool {
		_, err := exec.LookPath(program)
		return err != nil
	})
	skipped := h.SkippedHooks(x.roots, state)
	switch {
	case gone >= 0:
		x.add(Problem, h.Title, "a hook runs "+state.HookPrograms[gone]+", which is not there", fix)
	case len(state.MissingHooks) > 0:
		x.add(Warning, h.Title, "no hook for "+strings.Join(state.MissingHooks, " or ")+" in "+h.HooksFile, fix)
	case len(skipped) == 0:
		x.add(OK, h.Title, "hooks in "+h.HooksFile, "")
	}
	x.warn(h, skipped)
}

func (x *checker) server(ctx context.Context, h hosts.Host, r *hosts.Registration, install string) {
	// Hosts mostly share one command, which is then started once.
	key := fmt.Sprint(r.Command, r.Env)
	result, done := x.handshakes[key]
	if !done {
		result = handshake(ctx, r)
		x.handshakes[key] = result
	}
	if result.err != nil {
		x.add(Problem, h.Title, fmt.Sprintf("no handshake with %s: %v", r, result.err), install)
		return
	}
	x.add(OK, h.Title, fmt.Sprintf("handshake with %s: version %s, %d tools", r, result.version, result.tools), "")

	pinned := r.Env[agent.DataVariable]
	switch {
	case pinned != "" && !sameFile(pinned, x.Store.Dir()):
		x.add(Warning, h.Title, "its server records into "+pinned+", not the data folder above",
			fmt.Sprintf("set %s to the same folder here and in %s", agent.DataVariable, h.File))
	case pinned == "" && h.IsEditor && x.DataDir != "":
		x.add(Warning, h.Title, "its server is not told of "+agent.DataVariable, install)
	}
	if path, err := exec.LookPath(r.Command[0]); err == nil && !sameFile(path, x.Binary.Path) {
		x.add(Warning, h.Title, "it runs another copy of ct than "+cmp.Or(x.Binary.CopyFrom, x.Binary.Path), install+", to use this one")
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
