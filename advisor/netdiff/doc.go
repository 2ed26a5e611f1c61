// Package netdiff compares two versions of a repository, says why each line changed, and keeps track of what a person
// has read. docs/net-diffs.md gives the rules as a user meets them.
//
// Opening a scope only lists its files. Their text, sizes, reasons and read state are each worked out on request, so a
// large range costs little until it is looked at.
//
// # Terms
//
//   - A scope names the two versions to compare, such as the branch's base and the working tree.
//   - A side is a file in one of those two versions. The older side is also called base, and the newer one today.
//   - A mark records that one person has read the change between two versions of one file.
//   - The file as read is the older side with every change applied that the person has read. What is unread is the
//     diff from there to the newer side.
//
// # Files
//
// Read scope.go and diff.go first. reasons.go then says why lines changed, mark.go sets marks, and asread.go works out
// the file as read.
package netdiff
