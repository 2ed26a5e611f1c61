package advisor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/message"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

const (
	// branchAdviceEntries is how many entries must be uncommitted on the main branch before a new branch is advised.
	branchAdviceEntries = 3
	// Brief keeps a message whole up to maxBriefMessage bytes, and keeps maxBriefDrift items about drift.
	maxBriefMessage = 200
	maxBriefDrift   = maxNamed
)

// ItemID names a kind of advice.
type ItemID string

// The kinds of advice, in the order they are given.
const (
	ItemOperation         ItemID = "operation"
	ItemConflict          ItemID = "conflict"
	ItemInterrupted       ItemID = "interrupted"
	ItemSplit             ItemID = "split"
	ItemInseparable       ItemID = "inseparable"
	ItemCommit            ItemID = "commit"
	ItemFailing           ItemID = "failing"
	ItemUnreviewed        ItemID = "unreviewed"
	ItemUnexplained       ItemID = "unexplained"
	ItemUnexplainedCommit ItemID = "unexplained-commit"
	ItemDetached          ItemID = "detached"
	ItemBranch            ItemID = "branch"
	ItemDrift             ItemID = "drift"
	ItemRecords           ItemID = "records"
	ItemStamp             ItemID = "stamp"
	ItemPush              ItemID = "push"
	ItemAccepted          ItemID = "accepted"
	ItemUnborn            ItemID = "unborn"
)

// Level says how much an item matters.
type Level string

// A warning is something that is going wrong; a hint is a next step.
const (
	LevelWarning Level = "warning"
	LevelHint    Level = "hint"
)

// Action names the use case that carries an item out.
type Action string

// The reviewer offers these actions on a key. For an item with no action, the user copies its command.
const (
	ActionCommit      Action = "commit"
	ActionCommitAll   Action = "commit-all"
	ActionPush        Action = "push"
	ActionStamp       Action = "stamp"
	ActionAcknowledge Action = "acknowledge"
)

// Advice is what to do next in git.
type Advice struct {
	// Branch is empty when HEAD is detached.
	Branch string `json:"branch"`
	// Items has the most pressing first, and is empty if there is nothing to do.
	Items []Item `json:"items"`
	// Topics lists the uncommitted topics in the order in which they would be committed.
	Topics []*store.Topic `json:"-"`
}

// Item is one piece of advice. Its text holds no control characters.
type Item struct {
	ID    ItemID `json:"id"`
	Level Level  `json:"level"`
	Title string `json:"title"`
	// Detail may have several lines.
	Detail string `json:"detail,omitempty"`
	// Message is the message of the commit that is advised.
	Message string `json:"message,omitempty"`
	// Command is quoted for a POSIX shell, to be run at the repository's root.
	Command string `json:"command"`
	Action  Action `json:"-"`
	// Drift is what ActionAcknowledge would acknowledge.
	Drift *capture.Drift `json:"-"`
}

// situation holds the facts that the advice is worked out from.
type situation struct {
	*capture.Survey
	graph       *capture.TopicGraph
	topics      []*store.Topic
	drafts      []*draft
	style       message.Style
	onTrunk     bool
	interrupted bool
	stampable   int
	// newBranch is an unused name, set if a branch may be advised.
	newBranch string
	// push is nil if there is nothing to push.
	push *Push
}

// Advise says what to do next in git, and changes nothing. With a nil survey it makes its own.
func Advise(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*Advice, error) {
	if s == nil {
		var err error
		if s, err = w.SurveyKnown(ctx); err != nil {
			return nil, err
		}
	}
	now, err := readSituation(ctx, w, s)
	if err != nil {
		return nil, err
	}
	items := slices.Concat(now.blockers(), now.commits(), now.risks(), now.branch(), now.drift(), now.upkeep())
	return &Advice{Branch: s.Git.Branch, Items: append([]Item{}, items...), Topics: now.topics}, nil
}

// readSituation gathers the facts that the survey does not have. Its calls to git run in parallel.
func readSituation(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*situation, error) {
	now := &situation{Survey: s, interrupted: w.Repo.Interrupted(ctx), stampable: len(sureStamps(s))}
	var tasks errgroup.Group
	if len(s.Live) > 0 && canCommit(s.Git) == nil {
		tasks.Go(func() (err error) {
			now.graph = s.TopicGraph()
			order := now.graph.Order()
			now.topics = slices.Concat(order...)
			now.drafts, err = draftCommits(ctx, s, order, 0)
			return err
		})
		tasks.Go(func() (err error) {
			now.style, err = styleOf(ctx, w.Repo, s.Git.Commit)
			return err
		})
	}
	if len(s.Live) >= branchAdviceEntries || s.Git.Branch == "" {
		tasks.Go(func() error {
			trunk, err := w.Repo.Trunk(ctx)
			now.onTrunk, now.newBranch = trunk.Name == s.Git.Branch, branchFor(s.Index.Topics().Among(s.Live), trunk.LocalBranches)
			return err
		})
	}
	if mayPush(s.Git) {
		tasks.Go(func() (err error) {
			if now.push, err = PlanPush(ctx, w, s); errors.Is(err, ErrNothingToPush) {
				return nil
			}
			return err
		})
	}
	return now, tasks.Wait()
}

// branchFor names a branch after the first topic, and adds a number if the name is taken. git also
// refuses "x" while a branch "x/y" exists.
func branchFor(topics []*store.Topic, taken []string) string {
	stem := "topic"
	if len(topics) > 0 {
		stem = message.Branch(topics[0].Name)
	}
	name := stem
	for n := 2; slices.ContainsFunc(taken, func(branch string) bool { return strings.HasPrefix(branch+"/", name+"/") }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

func mayPush(status repo.Status) bool {
	return status.Operation == "" && (status.Upstream == "" || status.Ahead > 0)
}

// Brief shortens the advice for an agent, which pays for each byte and wrote the reasons itself. A
// long message is cut to its subject, and only the newest items about drift are kept.
func (a *Advice) Brief() *Advice {
	brief := &Advice{Branch: a.Branch, Items: []Item{}}
	drifted := 0
	for _, item := range a.Items {
		if len(item.Message) > maxBriefMessage {
			item.Message = message.Subject(item.Message)
		}
		if item.ID == ItemDrift {
			if drifted++; drifted > maxBriefDrift {
				continue
			}
		}
		brief.Items = append(brief.Items, item)
	}
	if older := drifted - maxBriefDrift; older > 0 {
		brief.Items = append(brief.Items, warning(ItemDrift, markup.Count(older, "older entry has", "older entries have")+" drifted too", "", "ct advice"))
	}
	return brief
}
