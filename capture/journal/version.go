package journal

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Version is a file's mode and content at one point in time. It is never modified.
type Version struct {
	// Mode is empty if there is no such file.
	Mode    string
	Content store.Content
	// Hash names the content: a snapshot's name, a large file's object id, or a secret file's fingerprint.
	Hash string
	Size int64
	// Lines is the content of a text file. Data is the content of a binary file, if that is available.
	Lines []string
	Data  []byte
}

// Exists reports whether there is a file.
func (v *Version) Exists() bool { return v.Mode != "" }

// Opaque reports whether the file exists and is compared only by its hash, because it is binary, large or secret.
func (v *Version) Opaque() bool { return v.Exists() && v.Content != store.ContentText }

// Key identifies the content and the mode, and is empty if there is no file.
func (v *Version) Key() string {
	if !v.Exists() {
		return ""
	}
	return v.Mode + ":" + v.Hash
}

// Bytes returns the content of a text or binary file.
func (v *Version) Bytes() []byte {
	if v.Opaque() {
		return v.Data
	}
	return []byte(strings.Join(v.Lines, ""))
}

// ContentOf returns the kind of content to record for a change between two versions. If they differ, it is the kind
// that reveals less: secret, then large, then binary, then text.
func ContentOf(before, after *Version) store.Content {
	for _, content := range []store.Content{store.ContentSecret, store.ContentLarge, store.ContentBinary} {
		if before.Content == content || after.Content == content {
			return content
		}
	}
	return store.ContentText
}

// Text returns the version of a text file with these lines.
func Text(mode string, lines []string) *Version {
	v := &Version{Mode: mode, Content: store.ContentText, Lines: lines}
	data := v.Bytes()
	v.Hash, v.Size = store.Hash(data), int64(len(data))
	return v
}

// woven returns the lines that stand for the version in a weave: its facts, and then its text.
func (v *Version) woven(path string) []string {
	if !v.Exists() {
		return nil
	}
	lines := append(make([]string, 0, len(v.Lines)+3), weave.FactName+path, weave.FactMode+v.Mode)
	if v.Opaque() {
		return append(lines, contentFact(v.Content, v.Hash))
	}
	return append(lines, v.Lines...)
}

func contentFact(content store.Content, hash string) string {
	return weave.FactContent + string(content) + " " + hash
}

// unwoven is the reverse of woven. For content that is not text, it takes what it can from the trees and the snapshots.
func (j *Journal) unwoven(lines []string, trees ...Tree) *Version {
	mode := cmp.Or(weave.Fact(lines, weave.FactMode), repo.ModeFile)
	content, hash, opaque := strings.Cut(weave.Fact(lines, weave.FactContent), " ")
	switch {
	case weave.Fact(lines, weave.FactName) == "":
		return &Version{}
	case !opaque:
		return Text(mode, lines[weave.Facts(lines):])
	}
	return j.find(mode, store.Content(content), hash, trees)
}

// find returns the version with a hash. It includes the content if one of the trees or a snapshot has it.
func (j *Journal) find(mode string, content store.Content, hash string, trees []Tree) *Version {
	for _, tree := range trees {
		for _, v := range tree {
			if v.Hash == hash {
				known := *v
				known.Mode = mode
				return &known
			}
		}
	}
	if data, err := j.timeline.Snapshot(hash); err == nil {
		return versionOf(repo.Blob{Mode: mode, Size: int64(len(data)), Data: data})
	}
	return &Version{Mode: mode, Content: content, Hash: hash}
}

type blobs interface {
	Read(ctx context.Context, path string) (repo.Blob, error)
}

func (j *Journal) read(ctx context.Context, from blobs, path string) (*Version, error) {
	blob, err := from.Read(ctx, path)
	if err != nil {
		return &Version{}, err
	}
	return j.versionAt(path, blob), nil
}

// versionAt converts a blob into the version of the file at a path. A secret file's content is replaced by a
// fingerprint.
func (j *Journal) versionAt(path string, blob repo.Blob) *Version {
	switch {
	case blob.Mode == "":
		return &Version{}
	case IsSecret(path):
		return &Version{Mode: blob.Mode, Content: store.ContentSecret, Hash: j.fingerprint(blob)}
	}
	return versionOf(blob)
}

func (j *Journal) fingerprint(blob repo.Blob) string {
	return "secret:" + store.Hash(slices.Concat([]byte(j.salt+blob.LargeID), blob.Data))[:16]
}

func versionOf(blob repo.Blob) *Version {
	v := &Version{Mode: blob.Mode, Size: blob.Size}
	switch {
	case blob.LargeID != "":
		v.Content, v.Hash = store.ContentLarge, "git:"+blob.LargeID
	case blob.Binary():
		v.Content, v.Hash, v.Data = store.ContentBinary, store.Hash(blob.Data), blob.Data
	default:
		v.Content, v.Hash, v.Lines = store.ContentText, store.Hash(blob.Data), diff.Lines(string(blob.Data))
	}
	return v
}

// IsSecret reports whether a file has a name usual for keys and passwords.
func IsSecret(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".example", ".sample", ".template", ".dist", ".pub", ".md":
		return false
	case ".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".tfstate":
		return true
	}
	switch name {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", ".envrc", ".netrc", "_netrc",
		".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", "credentials", "credentials.json",
		"secrets.json", "secrets.yaml", "secrets.yml":
		return true
	}
	return strings.HasPrefix(name, ".env.")
}

// Named is a version of a file together with its path.
type Named struct {
	Path    string
	Version *Version
}

// Woven returns the lines that stand for the file in a weave: its facts, and then its text.
func (n Named) Woven() []string { return n.Version.woven(n.Path) }

// VersionOf returns what a blob is as the file at a path. A secret file's content is dropped.
func (j *Journal) VersionOf(path string, blob repo.Blob) *Version { return j.versionAt(path, blob) }

// Revealed is like VersionOf, but keeps the content even of a secret file. The result must never be stored.
func Revealed(blob repo.Blob) *Version { return versionOf(blob) }
