package repo

import "context"

// Encoding returns the value of a file's encoding attribute, or "" if it has none.
func (r *Repo) Encoding(ctx context.Context, path string) (string, error) {
	out, err := r.GitInput(ctx, path+"\x00", "check-attr", "-z", "--stdin", "encoding")
	fields := records(out) // The path, the attribute's name and its value.
	if err != nil || len(fields) < 3 || fields[2] == "unspecified" || fields[2] == "unset" || fields[2] == "set" {
		return "", err
	}
	return fields[2], nil
}
