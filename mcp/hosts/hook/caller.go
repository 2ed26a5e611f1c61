package hook

import (
	"slices"
	"strings"
	"time"

	"code-timeline/mcp/hosts"
	"code-timeline/store"
)

// One server answers many conversations, and most hosts do not tell it which one calls. So the hook before
// a recording call leaves a note in the data folder, and the server looks for the note that fits the call.
// Adding to the call's arguments instead would, in Codex, also approve the call in the user's place.
const (
	callersName = "hooks/callers"
	maxCallers  = 50
	// callerLife outlasts a call that waits for the user's approval.
	callerLife = 24 * time.Hour
)

// Caller is who makes a call to the server, and from where.
type Caller struct {
	Agent store.Agent `json:"agent"`
	// Dir is the conversation's working folder, which need not be the server's.
	Dir string `json:"dir"`
}

type announcement struct {
	Caller
	CallID string `json:"callId"`
	// Subject is the hash of the title or the proposal's id.
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

func subjectHash(subject string) string { return store.Hash([]byte(strings.TrimSpace(subject)))[:16] }

func (a announcement) expired() bool { return time.Since(a.At) > callerLife }

func (a announcement) of(ev Event) bool {
	return a.Agent.Conversation == ev.Conversation && a.CallID == ev.Tool.ID
}

func announce(st *store.Store, ev Event) error {
	if projects, err := st.Projects(); len(projects) == 0 || ev.Conversation == "" {
		return err
	}
	return store.UpdateState(st, callersName, func(all *[]announcement) {
		list := slices.DeleteFunc(*all, func(a announcement) bool { return a.expired() || a.of(ev) })
		list = append(list, announcement{Caller{ev.agent(), ev.Cwd}, ev.Tool.ID, subjectHash(ev.Tool.Subject), time.Now().UTC()})
		*all = list[max(0, len(list)-maxCallers):]
	})
}

func withdraw(st *store.Store, ev Event) error {
	over := func(a announcement) bool { return a.of(ev) }
	if all, err := store.ReadState[[]announcement](st, callersName); !slices.ContainsFunc(all, over) {
		return err
	}
	return store.UpdateState(st, callersName, func(all *[]announcement) { *all = slices.DeleteFunc(*all, over) })
}

// Call is what the server knows of a call that records something.
type Call struct {
	// Client is the host's name over MCP, and Meta the call's _meta.
	Client string
	Meta   map[string]any
	// Subject is the title or the proposal's id.
	Subject string
}

// CallerOf returns who makes a call. If no hook has announced it, only the host can be known.
func CallerOf(st *store.Store, call Call) (Caller, error) {
	host := hosts.FindDialect(func(d hosts.Dialect) bool { return d.Client == call.Client })
	id, _ := call.Meta[host.CallIDKey].(string)
	all, err := store.ReadState[[]announcement](st, callersName)
	caller := Caller{Agent: store.Agent{Host: host.Name}}
	for _, a := range all {
		if a.expired() || a.Subject != subjectHash(call.Subject) || host.Name != "" && a.Agent.Host != host.Name {
			continue
		}
		if caller = a.Caller; a.CallID == id {
			break
		}
	}
	return caller, err
}

// ConversationOfShell returns the conversation whose shell tool started this process, as its environment names it.
func ConversationOfShell(getenv func(string) string) store.Agent {
	host := hosts.FindDialect(func(d hosts.Dialect) bool { return d.ShellVariable != "" && getenv(d.ShellVariable) != "" })
	if host.Name == "" {
		return store.Agent{}
	}
	return store.Agent{Host: host.Name, Conversation: getenv(host.ShellVariable)}
}
