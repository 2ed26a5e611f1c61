package mask

import "strings"

// inKeyAfter reports whether the next line is inside a private key, given a line that is not part of a key's body.
func inKeyAfter(line string, inKey bool) bool {
	if strings.Contains(line, "PRIVATE KEY") {
		return strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END")
	}
	// Only headers and blank lines stand inside a key.
	return inKey && (strings.Contains(line, ": ") || strings.TrimSpace(line) == "")
}

// keyBody returns the base64 of a line of a private key, or "". A hunk may
// begin in the middle of a key, so a full line counts without its heading.
func keyBody(line string, inKey bool) string {
	if !inKey && len(line) < 64 {
		return ""
	}
	body := strings.Trim(line, " \t\r\n\"'`,;")
	body = strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(body, " +"), `"'`), `\n`)
	if !inKey && len(body) != 64 && len(body) != 70 {
		return ""
	}
	if strings.Trim(body, lowers+uppers+digits+"+/=") != "" {
		return ""
	}
	if inKey || hasMixedCaseAndDigits(body) {
		return body
	}
	return ""
}
