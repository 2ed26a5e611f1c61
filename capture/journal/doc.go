// Package journal keeps track of who changed each line of a working tree's files, and for which entry.
//
// It keeps each file as a weave (read package weave first), made of HEAD's version and the steps that ct has seen
// since. An entry's patch, the unexplained edits, drift, the content of a commit and a revert are all read from those
// weaves. docs/capture.md gives the rules as a user meets them.
//
// # Terms
//
//   - A look is one reading of the repository and the entries. Each operation takes a new one.
//   - A part is one file of an entry, or one dismissed edit. Parts own steps.
//   - A group is the paths that renames connect, with their parts. It is usually one path.
//   - A state is a group's weaves as one look finds them. Its base is HEAD's version, and its top is the newest
//     version, which is normally the one on disk.
//   - A commit or another version holds a part if it has that part's edits.
//   - An account says which part made each of one commit's edits to a group.
//   - A page is one of the journal's files in the store.
//
// The commits under HEAD are HEAD and its ancestors. "Today" refers to the top version.
//
// # Opening a file
//
// Start with Look.open in open.go, which builds a state in four stages:
//
//  1. Read the steps that the last look stored (page.go).
//  2. Find which parts the commits under HEAD hold (history.go, account.go).
//  3. Allow for what git has done since the last look, such as a checkout or a stash (reconcile.go).
//  4. Add a step for whatever else has changed on disk.
//
// Stages 2 and 3 have to find parts that have no step here. Both use the one search by content, in search.go.
//
// # Using a state
//
//   - change.go gives steps to a new entry.
//   - unexplained.go, drift.go, writers.go and outcome.go answer questions about lines and entries.
//   - compose.go builds the files for a commit of some entries.
//   - rewrite.go and revert.go take edits back out.
//   - trace.go and past.go follow lines through commits, for net diffs and ct why.
//
// # Stored names
//
// Pages are encoded with gob, which matches fields by name. Renaming an exported or embedded field of page,
// historyPage, graph, Summary, groupsPage or Undone, or of a type inside one of them, would silently lose that field
// from the pages that are already stored.
package journal
