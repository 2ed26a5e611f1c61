// Package cost measures what recording costs: the share of an agent's output
// tokens that went to ct's MCP tools, from Claude Code's and Codex's transcripts.
//
// It only reads, a line at a time, and keeps no text but entry titles. Neither
// format is stable, so records that it does not know are passed over.
package cost

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"code-timeline/mcp/hosts"
)

// Report is what the transcripts hold.
type Report struct {
	Total Tally `json:"total"`
	// Recording is Total for just the conversations in which ct was called.
	Recording Tally       `json:"recording"`
	Hosts     []HostTally `json:"hosts"`
	// Tools and Entries are sorted by their tokens, the highest first.
	Tools   []ToolCost  `json:"tools"`
	Entries []EntryCost `json:"entries"`
	// TokensPerEntry spreads the tokens of all ct calls, reading ones too, over the entries.
	TokensPerEntry int `json:"tokensPerEntry"`
	// Unfinished counts responses that never got their final usage, whose tokens are a lower bound.
	Unfinished int `json:"unfinishedResponses"`
	// Warnings names what could not be read.
	Warnings []string `json:"warnings"`
}

// Tokens are the output tokens of ct calls.
type Tokens struct {
	Calls int `json:"calls"`
	// Counted is as the host reported it, for responses that held nothing but ct calls.
	Counted int `json:"countedTokens"`
	// Estimated is the calls' part, by size, of responses that held more.
	Estimated int `json:"estimatedTokens"`
}

// Sum is the counted and the estimated tokens together.
func (t Tokens) Sum() int { return t.Counted + t.Estimated }

func (t *Tokens) add(other Tokens) {
	t.Calls += other.Calls
	t.Counted += other.Counted
	t.Estimated += other.Estimated
}

// Tally compares the tokens of ct calls with all output tokens.
type Tally struct {
	Conversations int `json:"conversations"`
	Output        int `json:"outputTokens"`
	Tokens
	// Share is Sum over Output, from 0 to 1.
	Share float64 `json:"share"`
}

func (t *Tally) addConversation(output int, calls Tokens) {
	t.Conversations++
	t.Output += output
	t.add(calls)
	t.Share = float64(t.Sum()) / float64(max(t.Output, 1))
}

// HostTally is one host's part, and the folder it was read from.
type HostTally struct {
	Host hosts.Name `json:"host"`
	Dir  string     `json:"dir"`
	Tally
}

// ToolCost is what the calls of one tool took.
type ToolCost struct {
	Tool string `json:"tool"`
	Tokens
}

// EntryCost is what one entry took: the call that recorded it and later ones that name it.
type EntryCost struct {
	// ID is empty where the transcript does not hold the reply.
	ID    string `json:"id"`
	Title string `json:"title"`
	Tokens
	// Share is the entry's part of all output, from 0 to 1.
	Share float64 `json:"share"`
}

// Measure reads the current user's transcripts. Responses before since, if it is set, are left out.
func Measure(ctx context.Context, since time.Time) (*Report, error) {
	both, err := hosts.Select([]hosts.Name{hosts.Claude, hosts.Codex})
	if err != nil {
		return nil, err
	}
	report := &Report{Tools: []ToolCost{}, Entries: []EntryCost{}, Warnings: []string{}}
	var calls []pricedCall
	for _, h := range both {
		l := newCollector()
		tally := HostTally{Host: h.Name, Dir: h.Dir}
		if h.Name == hosts.Claude {
			tally.Dir = cmp.Or(os.Getenv("CLAUDE_PROJECTS"), filepath.Join(h.Dir, "projects"))
			l.readClaude(ctx, tally.Dir, since)
		} else {
			l.readCodex(ctx, h.Dir)
		}
		calls = append(calls, report.addHost(tally, l, since)...)
	}
	report.addCalls(calls)
	return report, ctx.Err()
}

func (r *Report) addHost(host HostTally, l *collector, since time.Time) (calls []pricedCall) {
	type sum struct {
		output int
		calls  Tokens
	}
	conversations := map[string]sum{}
	for _, response := range l.responses {
		if !response.at.IsZero() && response.at.Before(since) {
			continue
		}
		s := conversations[response.conversation]
		s.output += response.output
		for _, c := range response.price() {
			s.calls.add(c.Tokens)
			calls = append(calls, c)
		}
		conversations[response.conversation] = s
		if !response.final {
			r.Unfinished++
		}
	}
	for _, s := range conversations {
		host.addConversation(s.output, s.calls)
		r.Total.addConversation(s.output, s.calls)
		if s.calls.Calls > 0 {
			r.Recording.addConversation(s.output, s.calls)
		}
	}
	r.Hosts, r.Warnings = append(r.Hosts, host), append(r.Warnings, l.warnings...)
	return calls
}

func (r *Report) addCalls(calls []pricedCall) {
	tools := map[string]Tokens{}
	// Entries are filed under the shortest prefix that a call may name them by.
	const shortestPrefix = 4
	byPrefix := map[string][]int{}
	find := func(id string) int {
		for _, i := range byPrefix[id[:min(len(id), shortestPrefix)]] {
			if id != "" && strings.HasPrefix(r.Entries[i].ID, id) {
				return i
			}
		}
		return -1
	}
	for _, c := range calls {
		if c.records() && !c.failed && find(c.entry) < 0 {
			prefix := c.entry[:min(len(c.entry), shortestPrefix)]
			byPrefix[prefix] = append(byPrefix[prefix], len(r.Entries))
			r.Entries = append(r.Entries, EntryCost{ID: c.entry, Title: c.title})
			if c.entry == "" {
				r.Entries[len(r.Entries)-1].Tokens = c.Tokens
			}
		}
	}
	for _, c := range calls {
		sum := tools[c.tool]
		sum.add(c.Tokens)
		tools[c.tool] = sum
		if i := find(c.entry); i >= 0 {
			r.Entries[i].add(c.Tokens)
		}
	}
	for tool, sum := range tools {
		r.Tools = append(r.Tools, ToolCost{tool, sum})
	}
	for i := range r.Entries {
		r.Entries[i].Share = float64(r.Entries[i].Sum()) / float64(max(r.Total.Output, 1))
	}
	if len(r.Entries) > 0 {
		r.TokensPerEntry = r.Total.Sum() / len(r.Entries)
	}
	slices.SortFunc(r.Tools, func(a, b ToolCost) int { return cmp.Or(b.Sum()-a.Sum(), cmp.Compare(a.Tool, b.Tool)) })
	slices.SortStableFunc(r.Entries, func(a, b EntryCost) int { return b.Sum() - a.Sum() })
}
