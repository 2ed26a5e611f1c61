package keys

// Action is something the reviewer can do. Its value is its name in the configuration file.
type Action string

// The actions. The table below describes each.
const (
	ShowPending  Action = "pending"
	ShowHistory  Action = "history"
	ShowRejected Action = "rejected"
	ShowGit      Action = "git"
	ShowDiff     Action = "diff"
	ShowProjects Action = "projects"
	ShowRuns     Action = "qa_runs"
	Open         Action = "open"
	Back         Action = "back"
	NextPane     Action = "next_pane"
	Help         Action = "help"
	Palette      Action = "palette"
	Refresh      Action = "refresh"
	Suspend      Action = "suspend"
	Quit         Action = "quit"

	Down       Action = "down"
	Up         Action = "up"
	Left       Action = "left"
	Right      Action = "right"
	Top        Action = "top"
	Bottom     Action = "bottom"
	HalfDown   Action = "half_page_down"
	HalfUp     Action = "half_page_up"
	PageDown   Action = "page_down"
	PageUp     Action = "page_up"
	NextEntry  Action = "next_entry"
	PrevEntry  Action = "previous_entry"
	NextFile   Action = "next_file"
	PrevFile   Action = "previous_file"
	NextHunk   Action = "next_hunk"
	PrevHunk   Action = "previous_hunk"
	NextThread Action = "next_comment"
	PrevThread Action = "previous_comment"

	Mark        Action = "mark"
	Accept      Action = "accept"
	Reject      Action = "reject"
	Reopen      Action = "reopen"
	MarkApplied Action = "mark_applied"
	Apply       Action = "apply"
	Note        Action = "note"
	Test        Action = "test"
	Undo        Action = "undo"

	Revert      Action = "revert"
	Restore     Action = "restore"
	Reword      Action = "reword"
	MoveToTopic Action = "move_to_topic"
	RenameTopic Action = "rename_topic"
	Squash      Action = "squash"
	SplitOff    Action = "split_off"

	Comment      Action = "comment"
	Select       Action = "select"
	Reply        Action = "reply"
	Delete       Action = "delete_comment"
	CopyComments Action = "copy_comments"
	Send         Action = "send"

	Search       Action = "search"
	NextMatch    Action = "next_match"
	PrevMatch    Action = "previous_match"
	Filter       Action = "filter"
	Elsewhere    Action = "elsewhere"
	Explanations Action = "explanations"
	Explain      Action = "explain"
	Split        Action = "split"
	Wrap         Action = "wrap"
	Fold         Action = "fold"
	Expand       Action = "expand"
	FoldMoves    Action = "fold_moves"
	NetDiff      Action = "net_diff"
	Tree         Action = "tree"
	Why          Action = "why"
	Edit         Action = "edit"
	Copy         Action = "copy"

	Commit        Action = "commit"
	CommitAll     Action = "commit_all"
	CommitEarlier Action = "commit_earlier"
	CommitLater   Action = "commit_later"
	Push          Action = "push"
	Stamp         Action = "stamp"
	Acknowledge   Action = "acknowledge"
	CopyPR        Action = "copy_pr"

	Link     Action = "link"
	Export   Action = "export"
	Import   Action = "import"
	Theme    Action = "theme"
	Messages Action = "messages"
	Jobs     Action = "job"

	Submit   Action = "submit"
	NewLine  Action = "new_line"
	InEditor Action = "write_in_editor"
	Cancel   Action = "cancel"
)

func defaults() []Group {
	return []Group{
		{"Review", ScopeEntries, []Binding{
			bind(Mark, "mark reviewed or read, and move on; dismiss a change, resolve a thread, acknowledge drift", "space"),
			bind(Accept, "accept the proposal", "a"),
			bind(Reject, "reject the proposal, or revert the change, hunk or selection, with a reason", "x"),
			bind(Reopen, "reopen a decided proposal, or restore reverted code; in Diff, mark the file unread", "U"),
			bind(MarkApplied, "mark the accepted proposal applied", "m"),
			bind(Apply, "apply the accepted proposal", "A"),
			bind(Note, "note on the entry; give an unexplained change a reason", "C"),
			bind(Test, "set the test state, or run the test", "T"),
		}},
		{"Correct", ScopeEntries, []Binding{
			bind(MoveToTopic, "move the entry or the selected rows to a topic", ">"),
			bind(Squash, "squash the selected rows into one entry", "+"),
			bind(SplitOff, "split the hunk, file or selection off into a new entry", "-"),
			bind(Reword, "reword the entry's title and reason"),
			bind(Revert, "revert the change, hunk or selection"),
			bind(Restore, "restore the code that was reverted"),
		}},
		{"Comments", ScopeEntries, []Binding{
			bind(Comment, "comment on the line, the selection or the entry", "c"),
			bind(Select, "select lines, or rows of a list", "v", "V"),
			bind(Reply, "reply to the thread; give an unexplained change a reason", "r"),
			bind(Delete, "delete your comment", "d"),
			bind(NextThread, "next comment", "}"),
			bind(PrevThread, "previous comment", "{"),
			bind(Send, "send comments and decisions to the agent now", "S"),
			bind(CopyComments, "copy all open comments as Markdown", "Y"),
		}},
		{"Read", ScopeEntries, []Binding{
			bind(NextEntry, "next entry; in Diff, next commit", "J"),
			bind(PrevEntry, "previous entry; in Diff, previous commit", "K"),
			bind(NextFile, "next file", "."),
			bind(PrevFile, "previous file", ","),
			bind(NextHunk, "next hunk", "]", ")"),
			bind(PrevHunk, "previous hunk", "[", "("),
			bind(NextMatch, "next match", "n"),
			bind(PrevMatch, "previous match", "N"),
			bind(Filter, "filter by file, review, test or actor; in Diff, only what is unread", "f"),
			bind(Elsewhere, "show or fold other worktrees and branches in Pending", "B"),
			bind(Explanations, "show or hide per-line explanations; in Diff, the reasons' text", "i"),
			bind(Explain, "generate per-line explanations", "I"),
			bind(Split, "split or unified diff", "s"),
			bind(Wrap, "wrap long lines, or scroll sideways", "w"),
			bind(Fold, "expand context; fold or unfold a file or folder", "o", "z"),
			bind(Expand, "show all of the file's context, or only the hunks", "O"),
			bind(FoldMoves, "fold changes of white space and moved code", "W"),
			bind(NetDiff, "the net diff of the entry's topic; in Diff, choose the scope", "D"),
			bind(Tree, "show or hide the file tree", "t"),
			bind(Why, "the line's history: every entry that shaped it; on a title, its earlier wording", "b"),
			bind(Edit, "reword a title or reason; edit the line, a proposal's code or your comment", "e"),
		}},
		{"Git pane", ScopeGit, []Binding{
			bind(Commit, "commit the selected topic, or else the first", "c"),
			bind(CommitAll, "commit each topic in turn", "C"),
			bind(CommitEarlier, "commit the topic earlier", "K"),
			bind(CommitLater, "commit the topic later", "J"),
			bind(Push, "push", "p"),
			bind(Stamp, "stamp entries with their commits", "s"),
			bind(Acknowledge, "acknowledge the drift", "space"),
			bind(CopyPR, "copy the pull request body", "Y"),
		}},
		{"Move", ScopeGlobal, []Binding{
			bind(Down, "down", "j", "down"),
			bind(Up, "up", "k", "up"),
			bind(Left, "left: scroll, fold a folder, or back to the list", "h", "left"),
			bind(Right, "right: scroll, unfold a folder, or into the detail", "l", "right"),
			bind(Top, "to the top", "g", "home"),
			bind(Bottom, "to the bottom", "G", "end"),
			bind(HalfDown, "half a page down", "ctrl+d"),
			bind(HalfUp, "half a page up", "ctrl+u"),
			bind(PageDown, "a page down", "pgdown", "ctrl+f"),
			bind(PageUp, "a page up", "pgup", "ctrl+b"),
			bind(Search, "search the list or the code; find a file in the tree", "/"),
			bind(NextPane, "change pane", "tab", "shift+tab"),
			bind(Open, "open: the full-file view, a fold, a file, a project; carry out advice", "enter"),
			bind(Back, "back; clear a selection, search or filter", "esc"),
		}},
		{"Everywhere", ScopeGlobal, []Binding{
			bind(ShowPending, "go to Pending", "1"),
			bind(ShowHistory, "go to History", "2"),
			bind(ShowRejected, "go to Rejected", "3"),
			bind(ShowGit, "go to Git", "4"),
			bind(ShowDiff, "go to Diff", "5"),
			bind(ShowProjects, "list the projects", "P"),
			bind(ShowRuns, "list the QA runs", "Q"),
			bind(Undo, "undo the last mark, revert or correction", "u"),
			bind(RenameTopic, "rename the selected topic, or the entry's", "="),
			bind(Copy, "copy the lines, the order to apply, or the advice's command", "y"),
			bind(Refresh, "refresh now", "R", "ctrl+r"),
			bind(Jobs, "show the running or last job: a test, an agent, an import", "ctrl+o"),
			bind(Messages, "show recent messages and warnings in full", "M"),
			bind(Link, "link this repository, or relink a moved one", "L"),
			bind(Export, "export the project", "E"),
			bind(Import, "import an export into this project"),
			bind(Theme, "switch theme for this run"),
			bind(Palette, "command palette", ":"),
			bind(Help, "show the keys", "?"),
			bind(Suspend, "suspend to the shell", "ctrl+z"),
			bind(Quit, "quit", "q"),
		}},
		{"While typing", ScopeText, []Binding{
			bind(Submit, "save", "enter"),
			bind(NewLine, "new line", "ctrl+j", "alt+enter"),
			bind(InEditor, "continue in your editor", "ctrl+g"),
			bind(Cancel, "close, keeping the draft", "esc"),
		}},
	}
}

func bind(action Action, help string, keys ...string) Binding {
	return Binding{Action: action, Help: help, Keys: keys}
}
