// Package weave keeps the history of one file in a form from which any combination of its edits can be read back.
// It does no input or output.
//
// A weave lists every line that the file has had since a base version, in order. Each line notes the step that added
// it and the step that removed it. Here step 1 raised a timeout, and step 2 added a line:
//
//	line           added by   removed by
//	host = "a"     the base
//	timeout = 30   the base   step 1
//	timeout = 60   step 1
//	retries = 3    step 2
//
// Reading the weave with only step 2 made gives the old timeout and the new line. Committing one entry without
// another, reverting one and finding who wrote a line are all look-ups of this kind.
//
// # Terms
//
//   - A step takes the file from one version to the next. It has an actor, who made it, and may have an owner, which
//     is usually one file of an entry. A step that still needs a reason is open.
//   - A selection picks the steps to make. None gives the base, and All gives the newest version.
//   - A fact is a line that holds the file's name, its mode, or the hash of content that is not text.
//   - A version holds an edit if it has the lines that the edit added and lacks those that it removed.
//   - A line has words if it is more than white space and punctuation.
//
// # Files
//
// Read weave.go first, then step.go and fact.go. Each of the other files is one operation. The two largest are
// delta.go, which applies a recorded patch to a file that has changed since, and held.go, which finds the edits that
// some other version of the file holds.
package weave
