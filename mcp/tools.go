package mcp

// tools lists every tool. Each word of a description costs tokens in every conversation, so tests
// limit the size of the list.
func tools() []tool {
	return append(coreTools(), furtherTools()...)
}

func coreTools() []tool {
	return []tool{
		handledBy(tool{name: "status", core: true, readOnly: true,
			description: "Call first: proposals to write, comments to answer, lines to record.",
		}, (*server).status),
		handledBy(tool{name: "add_change", core: true,
			description: "Record code you ALREADY WROTE. Git supplies the diff. Not written? Use propose_change.",
		}, (*server).addChange),
		handledBy(tool{name: "propose_change", core: true,
			description: "Suggest code you have NOT written, for the user to decide. Written? Use add_change.",
		}, (*server).proposeChange),
		handledBy(tool{name: "mark_applied", core: true,
			description: "After writing an accepted proposal, instead of add_change.",
		}, (*server).markApplied),
		handledBy(tool{name: "set_test", core: true,
			description: "Say how an entry was tested. auto: command passed.",
		}, (*server).setTest),
		handledBy(tool{name: "get_change", core: true, readOnly: true,
			description: "One entry with its code and comments.",
		}, (*server).getChange),
		handledBy(tool{name: "search", core: true, readOnly: true,
			description: "Find past changes and rejected proposals, also by comment.",
		}, (*server).search),
		handledBy(tool{name: "reply", core: true,
			description: "Answer a comment from status.",
		}, (*server).reply),
	}
}

func furtherTools() []tool {
	return []tool{
		handledBy(tool{name: "why", readOnly: true,
			description: "The entries and reasons behind a file's lines as they are today. Use before changing code that looks odd.",
		}, (*server).why),
		handledBy(tool{name: "amend_change",
			description: "Reword an entry, or move it to a topic. A reviewed one goes back to review.",
		}, (*server).amendChange),
		handledBy(tool{name: "list_changes", readOnly: true,
			description: "The newest written changes, oldest first, without code.",
		}, (*server).listChanges),
		handledBy(tool{name: "list_proposals", readOnly: true,
			description: "Proposals, oldest first, without code: undecided by default.",
		}, (*server).listProposals),
		handledBy(tool{name: "decide_proposal",
			description: "Relay the user's explicit decision on a proposal. Never decide yourself; the entry shows that you relayed it.",
		}, (*server).decideProposal),
		handledBy(tool{name: "list_projects", readOnly: true,
			description: "The linked projects, with counts.",
		}, (*server).listProjects),
		handledBy(tool{name: "get_project", readOnly: true,
			description: "One project: its repository, storage mode and counts.",
		}, (*server).getProject),
		handledBy(tool{name: "link_project",
			description: "Link a git repository so that changes can be recorded. Linking again returns the same project.",
		}, (*server).linkProject),
		handledBy(tool{name: "git_advice", readOnly: true,
			description: "What to commit, split, stamp or push, with the commit message written from the entries. Far shorter than git diff.",
		}, (*server).gitAdvice),
		handledBy(tool{name: "stamp_commits",
			description: "Note in each entry which commit holds it, also after an amend or rebase. The repository is not changed.",
		}, (*server).stampCommits),
		handledBy(tool{name: "pr_body", readOnly: true,
			description: "A pull request's title and Markdown body, from this branch's entries. Publishes nothing.",
		}, (*server).prBody),
		handledBy(tool{name: "exchange_project",
			description: "Export the history to a file (json is the backup), or import a backup. Never replaces an unrelated file.",
		}, (*server).exchangeProject),
		handledBy(tool{name: "render_timeline",
			description: "Write the printable history as one HTML file.",
		}, (*server).renderTimeline),
		handledBy(tool{name: "web",
			description: "Serve the printable history on 127.0.0.1. Reviewing is done in a terminal, with `ct review`.",
		}, (*server).web),
	}
}
