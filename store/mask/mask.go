// Package mask hides keys, tokens and passwords in text that is about to be
// shared. Masking is deterministic and idempotent, and keeps every line break.
// It recognises secrets by their form, so it lowers the risk and cannot remove it.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// A rule finds one form of secret: the first group of its pattern that matched.
type rule struct {
	// hints are lower-case, and three bytes or more; a line with none of them is not searched.
	hints   []string
	pattern func() *regexp.Regexp
	// accept, if set, tells a secret from code that only mentions one.
	accept func(value string) bool
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const secretName = `(?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private|secret|account|auth|signing|encryption|license)[_-]?key(?:_base)?)`

var secretNameHints = []string{"passw", "passphrase", "pwd", "secret", "token", "key"}

var rules = sync.OnceValue(func() []rule {
	return []rule{
		{hints: []string{"private key"}, pattern: lazy(`PRIVATE KEY(?: BLOCK)?-----((?:\\[rn]|[A-Za-z0-9+/= ]){16,})`)},
		{hints: []string{"://"}, pattern: lazy(`://[^\s/:@"'<>]*:([^\s/"'<>]+)@`), accept: isLiteral},
		// A password may hold a slash, but digits before one are a port.
		{hints: []string{"://"}, pattern: lazy(`://[\w.%+-]*:(\d*[^\d\s/"'<>@][^\s"'<>@]*)@`), accept: isLiteral},
		{hints: []string{"://"}, pattern: lazy(`://([A-Za-z0-9_-]{20,})@`)},
		{hints: []string{"hooks.slack.com"}, pattern: lazy(`hooks\.slack\.com/services/([A-Za-z0-9/]{20,})`)},
		{
			hints: []string{"akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "xapp-", "k_live_", "k_test_", "whsec_", "aiza", "ya29.", "npm_", "pypi-", "hf_", "sg.", "eyj"},
			pattern: lazy(`\b((?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}|` +
				`(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}|` +
				`SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
		},
		{hints: []string{"sk-"}, pattern: lazy(`\b(sk-[\w-]{20,})`), accept: looksGenerated},
		{hints: []string{"bearer ", "basic "}, pattern: lazy(`(?i)\b(?:bearer|basic) +([\w.~+/-]{16,}=*)`), accept: looksGenerated},
		{hints: []string{"authorization"}, pattern: lazy(`(?i)authorization["']?[:=,] *["']?(?:bearer|basic|token) +([\w.~+/-]{8,}=*)`)},
		{hints: []string{"key=", "token=", "secret=", "password=", "passwd=", "pass=", "pwd=", "auth=", "sig=", "signature="}, pattern: lazy(`(?i)[?&][\w-]*(?:key|token|secret|pass(?:wd|word)?|pwd|auth|sig|signature)=([^\s&#"'<>)\]]{6,})`), accept: isLiteral},
		{hints: secretNameHints, pattern: lazy(`(?i)` + secretName + `["']?\]?(?: +string|: *str(?:ing)?)?\s*(?::=|=>|[:=])\s*(?:"([^"\s]{6,})"|'([^'\s]{6,})')`), accept: isQuotedSecret},
		{hints: secretNameHints, pattern: lazy(`(?i)` + secretName + `\s*[:=]\s*([\w+/~!@#%^*-]{6,}=*)(?:[\s;,"'` + "`" + `]|\.?$|\. )`), accept: looksRandom},
		{hints: []string{"pass"}, pattern: lazy(`(?i)pass(?:word|wd|phrase)\s*:?=\s*(?:"([^"]{6,})"|'([^']{6,})')`), accept: isPassword},
		// In YAML, INI and connection strings a password stands bare.
		{hints: []string{"passw"}, pattern: lazy(`(?i:passw(?:or)?d)(?:: |=)([a-z-]{8,})(?:;|\s*$)`), accept: isPassword},
		{hints: secretNameHints, pattern: lazy(`(?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=([^\s"'` + "`" + `;,()]{6,})`), accept: isLiteral},
	}
})

// Text returns s with its secrets replaced, and how many there were.
func Text(s string) (masked string, count int) {
	lines, count := Lines(strings.SplitAfter(s, "\n"))
	if count == 0 {
		return s, 0
	}
	return strings.Join(lines, ""), count
}

// Lines is Text for text that is already cut into lines. It leaves its argument alone.
func Lines(lines []string) (masked []string, count int) {
	masked = slices.Clone(lines)
	// A key counts once, however many lines it has.
	inKey, counted := false, false
	for i, line := range lines {
		if body := keyBody(line, inKey); body != "" {
			masked[i] = strings.Replace(line, body, Placeholder, 1)
			if !counted {
				count++
			}
			inKey, counted = true, true
			continue
		}
		if strings.Contains(line, "PRIVATE KEY") {
			inKey = strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END")
		} else if !strings.Contains(line, ": ") && strings.TrimSpace(line) != "" {
			inKey = false // Only headers and blank lines stand inside a key.
		}
		counted = false
		var n int
		masked[i], n = maskLine(line)
		count += n
	}
	return masked, count
}

// Matches reports whether masked is original, with any stretches of it replaced by Placeholder.
func Matches(masked, original string) bool {
	head, rest, found := strings.Cut(masked, Placeholder)
	if !found {
		return masked == original
	}
	original, ok := strings.CutPrefix(original, head)
	for ok {
		var piece string
		if piece, rest, found = strings.Cut(rest, Placeholder); !found {
			return len(original) > len(piece) && strings.HasSuffix(original, piece)
		}
		_, original, ok = strings.Cut(original, piece)
	}
	return false
}

// hintStarts marks the first three bytes of every hint, as foldedStart numbers them.
var hintStarts = sync.OnceValue(func() *[1 << 15]bool {
	var starts [1 << 15]bool
	for _, r := range rules() {
		for _, hint := range r.hints {
			starts[foldedStart(hint)] = true
		}
	}
	return &starts
})

// foldedStart keeps five bits of each byte, which are the same in either case.
func foldedStart(s string) int { return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31) }

// mayHoldHint rules most lines out in one pass.
func mayHoldHint(line string) bool {
	starts := hintStarts()
	for ; len(line) >= 3; line = line[1:] {
		if starts[foldedStart(line)] {
			return true
		}
	}
	return false
}

func maskLine(line string) (string, int) {
	if !mayHoldHint(line) {
		return line, 0
	}
	total := 0
	// Masking one secret can uncover the form of another, so repeat until nothing changes.
	for {
		lower, count := strings.ToLower(line), 0
		for _, r := range rules() {
			if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
				var n int
				line, n = r.apply(line)
				count += n
			}
		}
		if count == 0 {
			return line, total
		}
		total += count
	}
}

func (r rule) apply(line string) (string, int) {
	var out strings.Builder
	done, count := 0, 0
	for _, match := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		group := 2
		for match[group] < 0 {
			group += 2
		}
		start, end := match[group], match[group+1]
		value := line[start:end]
		if strings.Contains(value, Placeholder[:len(Placeholder)-1]) || r.accept != nil && !r.accept(value) {
			continue
		}
		out.WriteString(line[done:start] + Placeholder)
		done = end
		count++
	}
	if count == 0 {
		return line, 0
	}
	return out.String() + line[done:], count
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
	if inKey || strings.ContainsAny(body, lowers) && strings.ContainsAny(body, uppers) && strings.ContainsAny(body, digits) {
		return body
	}
	return ""
}

const (
	lowers = "abcdefghijklmnopqrstuvwxyz"
	uppers = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

// isLiteral rules out references to a secret kept elsewhere, such as $TOKEN, {{ key }} and %s.
func isLiteral(value string) bool {
	verb := value[0] == '%' && (len(value) < 3 || strings.HasSuffix(value, "%") || value[1] == '(')
	variable := value[0] == '$' && (!strings.ContainsAny(value, digits) || !strings.ContainsAny(value, lowers) || strings.HasPrefix(value, "$("))
	return !verb && !variable && !strings.ContainsAny(value[:1], "<{*") && !strings.Contains(value, "${") && !strings.Contains(value, "{{")
}

// isQuotedSecret also rules out the name of an environment variable.
func isQuotedSecret(value string) bool {
	variable := strings.Contains(value, "_") && strings.Trim(value, uppers+"_") == ""
	return isLiteral(value) && !variable
}

// isPassword also rules out a label or a variable that is named for one.
func isPassword(value string) bool {
	return isQuotedSecret(value) && !strings.EqualFold(value, "password") && !strings.Contains(strings.ToLower(value), " password") &&
		!slices.Contains([]string{"required", "optional", "undefined"}, value)
}

// looksGenerated also takes a run of letters that is longer than words are.
func looksGenerated(value string) bool {
	long := func(run string) bool { return len(run) > 20 }
	return looksRandom(value) || slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }), long)
}

// looksRandom tells a generated value from an identifier or a word.
func looksRandom(value string) bool {
	if !isLiteral(value) || !strings.ContainsAny(value, lowers+uppers) {
		return false
	}
	if slices.Contains([]string{"uint16", "uint32", "uint64", "float32", "float64", "base64", "sha256"}, value) {
		return false
	}
	return strings.ContainsAny(value, digits) || strings.HasSuffix(value, "=")
}
