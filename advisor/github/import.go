package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// seenState names the stored list of the GitHub comments that have been imported, or recognised as our own.
const seenState = "github"

type seenComments map[int64]seenComment

type seenComment struct {
	Thread  string    `json:"thread"`
	Updated time.Time `json:"updated,omitzero"`
}

// Imported is the outcome of an import. The numbers count GitHub's comments, replies included.
type Imported struct {
	Imported int `json:"imported"`
	// Updated counts those that were edited on GitHub since they were imported.
	Updated int `json:"updated"`
	// Skipped counts those that are here already, such as our own, and those that say nothing.
	Skipped int `json:"skipped"`
	// Threads holds the ids of the threads that changed.
	Threads []string `json:"threads"`
}

// Import takes in GitHub's comments. Each new thread goes to the entry that wrote its lines, if one did.
// A second import adds nothing, also where a comment has since been deleted or resolved here.
// A repository that has no project is linked.
func Import(ctx context.Context, w *capture.Workspace, comments []Comment) (Imported, error) {
	if err := w.NeedRepo(); err != nil {
		return Imported{}, err
	}
	for _, c := range comments {
		if c.Path != "" && !w.Repo.Inside(c.Path) {
			return Imported{}, fmt.Errorf("nothing was imported: comment %d is on %.200q, which is not a path in this repository; remove that comment", c.ID, c.Path)
		}
	}
	if !w.Linked() {
		var err error
		if w, err = capture.Link(ctx, w.Store, store.Project{RepoPath: w.Repo.Root}); err != nil {
			return Imported{}, err
		}
	}
	im, err := newImporter(ctx, w)
	if err != nil {
		return Imported{}, err
	}
	// Take the replies last. In a file that was put together by hand, a reply can come before the comment
	// that it answers.
	comments = slices.Clone(comments)
	slices.SortStableFunc(comments, func(a, b Comment) int { return cmp.Compare(min(a.InReplyTo, 1), min(b.InReplyTo, 1)) })
	for _, c := range comments {
		if err := cmp.Or(ctx.Err(), im.take(ctx, c)); err != nil {
			return Imported{}, fmt.Errorf("nothing was imported: %w", err)
		}
	}
	return im.result, im.save()
}

type importer struct {
	w       *capture.Workspace
	head    repo.Head
	writers *capture.WriterFinder
	seen    seenComments
	typed   store.LocalComments
	// threads holds every thread, the new ones too, and byMessage the thread of each imported message.
	threads   []store.ThreadRef
	byMessage map[string]store.ThreadRef
	// changed holds the threads to save, each with only its new and edited messages.
	changed []store.ThreadRef
	origins []store.ThreadOrigin
	result  Imported
}

func newImporter(ctx context.Context, w *capture.Workspace) (*importer, error) {
	im := &importer{w: w, writers: w.NewWriterFinder(), byMessage: map[string]store.ThreadRef{}, result: Imported{Threads: []string{}}}
	if _, err := w.Refresh(ctx); err != nil {
		return nil, err
	}
	head, headErr := w.Repo.Head(ctx)
	var seenErr, typedErr, threadsErr error
	im.seen, seenErr = store.ReadState[seenComments](w.Timeline, seenState)
	im.typed, typedErr = w.Timeline.LocalComments()
	im.threads, threadsErr = w.Timeline.StoredThreads()
	if im.head = head; im.seen == nil {
		im.seen = seenComments{}
	}
	for _, ref := range im.threads {
		for _, m := range ref.Thread.Messages {
			im.byMessage[m.ID] = ref
		}
	}
	return im, cmp.Or(headErr, seenErr, typedErr, threadsErr)
}

// threadOf finds the thread for one of GitHub's comments. held says that the comment needs no adding,
// because it was imported before or was posted from this thread. A thread can be found and not hold
// the comment, if a reply to it was imported first.
func (im *importer) threadOf(number int64) (ref store.ThreadRef, found, held bool) {
	id := store.ImportedID(number, "")
	if ref, ok := im.byMessage[id]; ok {
		return ref, true, true
	}
	for _, ref := range im.threads {
		if seen := ref.Thread.ID == im.seen[number].Thread; seen || ref.Thread.StartsWith(id) {
			return ref, true, seen
		}
	}
	return ref, false, false
}

func (im *importer) take(ctx context.Context, c Comment) error {
	m := c.message()
	ref, found, held := im.threadOf(c.ID)
	if held {
		im.revise(ref, c)
		return nil
	}
	if m.Text == "" {
		im.result.Skipped++
		return nil
	}
	if c.InReplyTo != 0 {
		ref, found, _ = im.threadOf(c.InReplyTo)
	}
	if !found {
		anchor := c.anchor(ctx, im.w.Repo)
		own, posted, err := im.postedAs(ctx, c, anchor)
		if err != nil {
			return err
		}
		if posted {
			im.seen[c.ID] = seenComment{Thread: own.Thread.ID}
			im.result.Skipped++
			return nil
		}
		if ref, err = im.start(ctx, c, anchor); err != nil {
			return err
		}
	}
	im.result.Imported++
	im.add(ref, c)
	return nil
}

// revise updates a message that was edited on GitHub. It does not if the message was also edited here,
// or if an earlier import had a newer version.
func (im *importer) revise(ref store.ThreadRef, c Comment) {
	m, seen := c.message(), im.seen[c.ID]
	at := slices.IndexFunc(ref.Thread.Messages, func(known store.Message) bool { return known.ID == m.ID })
	if at < 0 || !c.Updated.After(seen.Updated) || m.Text == "" {
		im.result.Skipped++
		return
	}
	// A teammate's import may have brought the message with its secrets masked.
	if known := ref.Thread.Messages[at]; known.Text == m.Text || known.Deleted || known.Clock.Masked && seen.Thread == "" || im.typed.Has(known) {
		im.seen[c.ID] = seenComment{Thread: ref.Thread.ID, Updated: c.Updated}
		im.result.Skipped++
		return
	}
	im.result.Updated++
	im.add(ref, c)
}

// start makes a thread for a comment. For a reply whose first comment is not in the list, the thread's
// id is made from that first comment, so that it joins the thread later.
func (im *importer) start(ctx context.Context, c Comment, anchor store.Anchor) (store.ThreadRef, error) {
	entryID, err := im.writers.WriterOf(ctx, anchor)
	if err != nil {
		return store.ThreadRef{}, err
	}
	first := cmp.Or(c.InReplyTo, c.ID)
	ref := store.ThreadRef{EntryID: entryID, Thread: store.Thread{ID: store.ImportedID(first, "thread "+entryID), Anchor: anchor}}
	im.threads = append(im.threads, ref)
	origin := store.ThreadOrigin{ID: ref.Thread.ID, Worktree: im.w.Repo.Root, Branch: im.head.Branch, Head: im.head.Commit}
	if repo.IsObjectID(c.Commit) {
		// A commit that this clone has not fetched says nothing about where the thread belongs.
		if _, err := im.w.Repo.Parents(c.Commit); err == nil {
			origin.Commit = c.Commit
		}
	}
	im.origins = append(im.origins, origin)
	return ref, nil
}

func (im *importer) add(ref store.ThreadRef, c Comment) {
	at := slices.Index(im.result.Threads, ref.Thread.ID)
	if at < 0 {
		ref.Thread.Messages = nil
		at, im.changed, im.result.Threads = len(im.changed), append(im.changed, ref), append(im.result.Threads, ref.Thread.ID)
	}
	im.changed[at].Thread.Messages = append(im.changed[at].Thread.Messages, c.message())
	im.seen[c.ID] = seenComment{Thread: ref.Thread.ID, Updated: c.Updated}
}

// postedAs finds our own thread that a GitHub comment was posted from. That is one with the same words
// on the same line.
func (im *importer) postedAs(ctx context.Context, c Comment, anchor store.Anchor) (store.ThreadRef, bool, error) {
	if c.InReplyTo != 0 {
		return store.ThreadRef{}, false, nil
	}
	alike := slices.DeleteFunc(slices.Clone(im.threads), func(ref store.ThreadRef) bool {
		return len(ref.Thread.Messages) == 0 || ref.Thread.Imported() || !sameLine(ref.Thread.Anchor, anchor)
	})
	// The same words may stand on several lines that look alike.
	distance := func(ref store.ThreadRef) int {
		a := ref.Thread.Anchor
		if a.Path != anchor.Path {
			return math.MaxInt
		}
		return max(a.LineEnd-anchor.LineEnd, anchor.LineEnd-a.LineEnd)
	}
	slices.SortStableFunc(alike, func(a, b store.ThreadRef) int { return cmp.Compare(distance(a), distance(b)) })
	for _, ref := range alike {
		shared, _, err := advisor.Shareable(ctx, im.w, []capture.PlacedThread{{ThreadRef: ref}})
		if err != nil {
			return ref, false, err
		}
		if isPostedForm(c.text(), shared[0].Thread) {
			return ref, true, nil
		}
	}
	return store.ThreadRef{}, false, nil
}

func (im *importer) save() error {
	for _, ref := range im.changed {
		if err := im.w.Timeline.MergeThread(ref); err != nil {
			return fmt.Errorf("%w; import again to take in the rest", err)
		}
	}
	if len(im.seen) == 0 {
		return nil
	}
	if err := im.w.Timeline.NoteThreadOrigins(im.origins...); err != nil {
		return err
	}
	return store.UpdateState(im.w.Timeline, seenState, func(kept *seenComments) {
		if *kept == nil {
			*kept = seenComments{}
		}
		maps.Copy(*kept, im.seen)
	})
}
