// Package capture turns edits to a working tree into entries, and says where those entries' lines are now.
// A [Workspace] is one project in one working tree. The work has four parts.
//
// # Journal
//
// ct notes each version of a file that it sees, and who wrote it. Agents' hooks report their tool calls (toolcall.go),
// and the files that changed meanwhile become steps (observe.go). Package journal keeps the steps, package weave keeps
// the lines of one file, and package repo does all the talking to git.
//
// # Record
//
// [Workspace.Record] gives some steps a title and a reason, which makes them an entry (record.go, capturer.go, and
// package delta). [Workspace.Propose] records code that is not written yet (propose.go, and package fit). Package
// share copies entries to and from the shared history.
//
// # Look up
//
// [Workspace.Survey] accounts for the whole working tree: which entries are uncommitted, which edits are unexplained,
// and which entries have drifted. [Workspace.View], [Workspace.Why] and [Workspace.Threads] each answer for one file or
// entry, and [Series] works out what a commit would hold. Package why follows a line further back.
//
// # Change
//
// Package revert takes code back out of the working tree, by way of package transaction. Package proposal writes a
// proposal's code into it. Nothing else here writes to the project's own files. Package regroup squashes and splits
// entries, and [Workspace.Amend] rewords them.
package capture
