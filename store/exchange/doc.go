// Package exchange moves history in and out of the store: the JSON backup, the shared history that a team keeps
// in git, and the files of the Node tool, the Node.js program that ct replaces.
//
// Whatever comes in is untrusted, and is merged by id. Nothing local is lost, merging the same data again changes
// nothing, and the order of merges does not matter. The Node tool's files are only ever read.
package exchange
