package advisor

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

func warning(id ItemID, title, detail, command string) Item {
	return Item{ID: id, Level: LevelWarning, Title: title, Detail: detail, Command: command}
}

func hint(id ItemID, title, detail, command string) Item {
	return Item{ID: id, Level: LevelHint, Title: title, Detail: detail, Command: command}
}

func (item Item) doing(action Action) Item {
	item.Action = action
	return item
}

// blockers reports what must be settled before anything can be committed.
func (s *situation) blockers() []Item {
	conflicts := slices.DeleteFunc(slices.Clone(s.Git.Changes), func(c repo.Change) bool { return !c.Conflicted })
	detail := ""
	if len(conflicts) > 0 {
		detail = "Resolve " + named(conflicts, ", ", func(c repo.Change) string { return markup.Name(c.Path) })
	}
	switch {
	case s.Git.Operation != "":
		return []Item{warning(ItemOperation, "A "+s.Git.Operation+" is under way; finish it before committing", detail, finishing(s.Git.Operation))}
	case len(conflicts) > 0:
		return []Item{warning(ItemConflict, markup.Count(len(conflicts), "file has a conflict", "files have conflicts"), detail, "git status")}
	case s.interrupted:
		return []Item{warning(ItemInterrupted, "A commit was interrupted, and the index is behind it", "", "ct commit").doing(ActionCommit)}
	}
	return nil
}

func (s *situation) commits() []Item {
	if len(s.drafts) == 0 {
		return nil
	}
	var items, joinedItems []Item
	var obstacles []capture.Obstacle
	for _, d := range s.drafts {
		obstacles = append(obstacles, d.obstacles...)
		if len(d.topics) > 1 {
			joinedItems = append(joinedItems, inseparableItem(dependenciesAmong(s.graph, d.topics)))
		}
	}
	if len(s.drafts) > 1 {
		items = append(items, s.split(len(obstacles)+len(joinedItems) == 0))
	}
	if len(obstacles) > 0 {
		detail := named(describeObstacles(obstacles), "\n", func(line string) string { return line })
		title := "Some entries cannot be separated from other edits"
		if allByGit(obstacles) {
			title = "Some entries hold what git add would not take"
		}
		items = append(items, warning(ItemInseparable, title, detail, "ct commit --all --dry-run"))
	}
	items = append(items, joinedItems...)
	if first := s.drafts[0]; !first.blocked() {
		item := hint(ItemCommit, "Time to commit "+markup.Count(len(first.entries), "entry", "entries"), "", "ct commit").doing(ActionCommit)
		text, secrets := first.message(s.style)
		if item.Message = strings.TrimSuffix(text, "\n"); secrets > 0 {
			item.Detail = maskedInMessage(secrets)
		}
		items = append(items, item)
	}
	return items
}

func inseparableItem(t Inseparable) Item {
	args := []string{"topics"}
	for _, id := range t.EntryIDs() {
		args = append(args, "--join", store.ShortID(id))
	}
	return warning(ItemInseparable, t.Names()+" cannot be separated, and will share a commit", strings.Join(t.Lines, "\n"), shellLine("ct", args...))
}

func (s *situation) split(separable bool) Item {
	verdict := "They can be separated."
	if shared := sharedFiles(s.drafts); !separable {
		verdict = "They cannot all be separated."
	} else if len(shared) > 0 {
		verdict = "They can be separated, though they share " + named(shared, ", ", markup.Name) + "."
	}
	number := 0
	list := named(s.drafts, "\n", func(d *draft) string {
		number++
		return fmt.Sprintf("%d. %s (%s)", number, shortName(d.topics[0].Name), markup.Count(len(d.entries), "entry", "entries"))
	})
	return hint(ItemSplit, fmt.Sprintf("This is %d commits, one for each topic", len(s.drafts)), list+"\n"+verdict, "ct commit --all").doing(ActionCommitAll)
}

func sharedFiles(drafts []*draft) []string {
	var shared []string
	seen := map[string]int{}
	for _, d := range drafts {
		for _, f := range d.files {
			if seen[f.Path]++; seen[f.Path] == 2 {
				shared = append(shared, f.Path)
			}
		}
	}
	return shared
}

// risks reports what is wrong with the work that is about to be committed.
func (s *situation) risks() []Item {
	var items []Item
	if failing := where(s.Live, isFailing); len(failing) > 0 {
		command := shellLine("ct", "entry", entryID(failing[0]))
		if failing[0].Test.Command != "" {
			command = shellLine("ct", "test", entryID(failing[0]), "--run")
		}
		items = append(items, warning(ItemFailing, markup.Count(len(failing), "uncommitted entry has", "uncommitted entries have")+" failing tests", named(failing, "\n", entryName), command))
	}
	if n := len(where(s.Live, isUnreviewed)); n > 0 {
		items = append(items, hint(ItemUnreviewed, markup.Count(n, "uncommitted entry is", "uncommitted entries are")+" unreviewed", "", "ct review"))
	}
	// During a merge or the like, the other side's lines are uncommitted and nobody's to explain.
	if n := len(s.Unexplained); n > 0 && s.Git.Operation == "" {
		items = append(items, warning(ItemUnexplained, markup.Count(n, "change has", "changes have")+" no entry", unexplainedNames(s.Unexplained), addCommand(s.Unexplained[0])))
	}
	if n := len(s.UnexplainedCommits); n > 0 {
		detail := named(s.UnexplainedCommits, "\n", func(u capture.Unexplained) string {
			return store.ShortID(u.Commit.ID) + " " + named(u.Commit.Files, ", ", markup.Name)
		})
		items = append(items, warning(ItemUnexplainedCommit, markup.Count(n, "commit has", "commits have")+" changes with no entry", detail, addCommand(s.UnexplainedCommits[0])))
	}
	return items
}

// addCommand is the command that gives a change its reason, with words to fill in.
func addCommand(u capture.Unexplained) string {
	request := u.Request().Files[0]
	target := capture.Span{Path: request.Path, LineStart: request.LineStart, LineEnd: request.LineEnd}.String()
	if markup.Name(target) != target {
		return "ct review" // No quoting makes this name safe to paste.
	}
	args := []string{"add", "--title", "TITLE", "--why", "REASON"}
	if u.Preexisting {
		args = append(args, "--claim")
	}
	if u.Commit != nil {
		args = append(args, "--commit", u.Commit.ID[:12])
	}
	if strings.HasPrefix(target, "-") {
		args = append(args, "--")
	}
	return shellLine("ct", append(args, target)...)
}

func (s *situation) branch() []Item {
	command := shellLine("git", "switch", "-c", s.newBranch)
	switch {
	case s.Git.Operation != "":
	case s.Git.Branch == "":
		return []Item{warning(ItemDetached, "HEAD is detached; commits made here are on no branch", "", command)}
	case s.onTrunk:
		return []Item{hint(ItemBranch, fmt.Sprintf("%d uncommitted entries on %s; give them a branch", len(s.Live), markup.Name(s.Git.Branch)), "", command)}
	}
	return nil
}

// drift has an item for each entry, newest first, so that each can be acknowledged.
func (s *situation) drift() []Item {
	var items []Item
	for _, d := range slices.Backward(s.Drifted) {
		title := fmt.Sprintf("%s of “%s” reverted or rewritten with no entry", markup.Count(d.Lines, "line", "lines"), shortTitle(d.Entry))
		item := warning(ItemDrift, title, named(d.Spans, ", ", spanName), shellLine("ct", "advice", "--acknowledge", entryID(d.Entry))).doing(ActionAcknowledge)
		item.Drift = &d
		items = append(items, item)
	}
	return items
}

func (s *situation) upkeep() []Item {
	var items []Item
	if n := len(uncommittedRecords(s.Survey, nil).loose); n > 0 && len(s.drafts) == 0 && canCommit(s.Git) == nil {
		items = append(items, hint(ItemRecords, markup.Count(n, "record", "records")+" of the shared history to commit", "", "ct commit").doing(ActionCommit))
	}
	if n := s.stampable; n > 0 && s.Git.Operation == "" {
		items = append(items, hint(ItemStamp, markup.Count(n, "entry is", "entries are")+" committed but not stamped", "", "ct stamp").doing(ActionStamp))
	}
	if s.push != nil {
		items = append(items, pushItem(s.push))
	}
	if accepted := where(s.Index.All(), func(e *store.Summary) bool { return e.Status == store.StatusAccepted }); len(accepted) > 0 {
		title := markup.Count(len(accepted), "accepted proposal is", "accepted proposals are") + " not written"
		items = append(items, hint(ItemAccepted, title, named(accepted, "\n", entryName), shellLine("ct", "apply", entryID(accepted[0]))))
	}
	if s.Git.Commit == "" {
		items = append(items, hint(ItemUnborn, "There are no commits yet", "", "ct commit"))
	}
	return items
}

func pushItem(p *Push) Item {
	title := markup.Count(p.Commits, "commit is", "commits are") + " not pushed to " + markup.Name(p.Target)
	if p.Behind > 0 {
		return warning(ItemPush, title, "It has "+markup.Count(p.Behind, "commit", "commits")+" that this branch lacks, so git would refuse", "git pull --rebase")
	}
	return hint(ItemPush, title, "", markup.Name(p.Line)).doing(ActionPush)
}
