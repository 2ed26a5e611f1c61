package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxAbsent bounds the objects that are looked up to explain one failure.
const maxAbsent = 20

// AbsentError reports objects that the history refers to and the repository does not hold. ErrMissing means that there
// is no such commit, and a caller can go on without it. This error means that the result cannot be known.
type AbsentError struct {
	// Objects holds their whole ids.
	Objects []string
	// Remote is where a partial clone gets them. It is empty in any other repository, which is then damaged.
	Remote string
	// Root is the working tree whose repository lacks them, which may be a submodule.
	Root string

	// since is a commit from which the history was being read, if that is known.
	since string
	cause error
}

func (e *AbsentError) Error() string {
	objects, them := "git object "+strings.Join(e.Objects, ", "), "it"
	if len(e.Objects) > 1 {
		objects, them = "git objects "+strings.Join(e.Objects, ", "), "them"
	}
	if e.Remote == "" {
		return fmt.Sprintf("the repository %s lacks %s, which its history refers to; run `git fsck` there", e.Root, objects)
	}
	// These are the options with which git fetches for itself. Without the first, the remote may take the objects for ones that the clone has.
	text := fmt.Sprintf("the partial clone %s lacks %s, and ct never fetches; fetch %s there with `git -c fetch.negotiationAlgorithm=noop fetch --no-tags --filter=blob:none %s %s`",
		e.Root, objects, them, shellWord(e.Remote), strings.Join(e.Objects, " "))
	if e.since != "" {
		text += fmt.Sprintf(", and all that has changed since that point with `git log -m --shortstat %.12s..HEAD`", e.since)
	}
	return text
}

// Unwrap returns the failure of git, if there was one.
func (e *AbsentError) Unwrap() error { return e.cause }

var (
	plainWord = regexp.MustCompile(`^[\w./@:-]+$`)
	wholeID   = regexp.MustCompile(`\b([0-9a-f]{64}|[0-9a-f]{40})\b`)
)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// readingSince adds a commit to an AbsentError, so that its message can say how to fetch all the history since then at
// once.
func readingSince(commit string, err error) error {
	if absent := new(AbsentError); errors.As(err, &absent) && IsObjectID(commit) {
		absent.since = commit
	}
	return err
}

// explainUnread gives the reason that cat-file did not deliver an object.
func (r *Repo) explainUnread(id string, cause error) error {
	ctx := context.Background()
	s, err := r.config(ctx)
	switch {
	case err != nil:
		return err
	case errors.Is(cause, ErrMissing) || !r.holds(ctx, id):
		return &AbsentError{Objects: []string{id}, Remote: s.promisor, Root: r.Root}
	}
	return fmt.Errorf("read git object %s: %w; run `git fsck` in %s", id, cause, r.Root)
}

func (r *Repo) holds(ctx context.Context, id string) bool {
	_, err := output(ctx, r.reader(ctx, "cat-file", "-e", id))
	return err == nil
}

// objectsNamed returns the names of the objects that a finished command may have lacked. Versions of git report those
// in different words and with different exit codes, so only the names are read, and absentAmong then checks them.
func (run finished) objectsNamed() []string {
	names := wholeID.FindAllString(run.stderr, -1)
	if run.fatal() {
		for _, name := range slices.Concat(run.args, strings.Split(run.input, "\n")) {
			if !strings.HasPrefix(name, "-") && strings.Contains(name, ":") || name != "" && wholeID.FindString(name) == name {
				names = append(names, name)
			}
		}
	}
	if subcommand(run.args) != "cat-file" || !bytes.Contains(run.out, []byte(" missing\n")) {
		return names
	}
	// A bare id given to --batch-check only asks whether there is such an object, so "missing" is a valid answer.
	checks := slices.ContainsFunc(run.args, func(arg string) bool { return strings.HasPrefix(arg, "--batch-check") })
	for name := range strings.FieldsFuncSeq(run.input, func(c rune) bool { return c == '\n' || c == 0 }) {
		if (!checks || strings.Contains(name, ":")) && bytes.Contains(run.out, []byte(name+" missing\n")) {
			names = append(names, name)
		}
	}
	return names
}

// treesOfCommitsIn returns the trees of the commits that an error message names. When a commit's own tree is absent,
// git may name only the commit.
func (r *Repo) treesOfCommitsIn(ctx context.Context, complaint string) []string {
	var trees []string
	for _, id := range wholeID.FindAllString(complaint, maxAbsent) {
		if commit, err := output(ctx, r.reader(ctx, "cat-file", "commit", id)); err == nil {
			trees = append(trees, treeOf(commit))
		}
	}
	return trees
}

// absentAmong returns the ids of those of the named objects that the repository does not hold.
func (r *Repo) absentAmong(ctx context.Context, names []string) []string {
	var absent []string
	for _, name := range names[:min(len(names), maxAbsent)] {
		id := name
		if wholeID.FindString(name) != name {
			out, err := output(ctx, r.reader(ctx, "rev-parse", "-q", "--verify", name))
			if err != nil {
				continue // The name stands for no object.
			}
			id = strings.TrimSpace(string(out))
		}
		if !slices.Contains(absent, id) && !r.holds(ctx, id) {
			absent = append(absent, id)
		}
	}
	return absent
}
