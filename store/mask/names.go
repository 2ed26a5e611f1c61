package mask

import (
	"slices"
	"strings"
)

// strength is how firmly a name says that its value is secret.
type strength int

const (
	// ordinary names say nothing of secrets.
	ordinary strength = iota
	// weak names, such as SORT_KEY and STRIPE_KEY, are secret only with a long generated value.
	weak
	// tokenLike names, such as nextToken and firstPass, are secret unless the value reads as words or a number.
	tokenLike
	// strong names, such as DB_PASSWORD and apiKey, are secret with any literal value.
	strong
)

// name is what a value is called.
type name struct {
	text     string
	words    []string
	strength strength
}

var (
	// nameHints holds a part of every name that is not ordinary.
	nameHints = []string{"pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "pepper"}
	// variantWords may follow a name without changing what it holds, as in API_KEY_PROD.
	variantWords = strings.Fields("base prod production dev staging test live old new value str string plain hex confirm confirmation")
	// strongEndings need no word boundary before them, as in PGPASSWORD.
	strongEndings = strings.Fields("password passwd passphrase passcode secret apikey accesskey secretkey privatekey accountkey authkey signingkey " +
		"encryptionkey licensekey masterkey apitoken authtoken accesstoken refreshtoken bottoken dbpass pgpass sshpass storepass keypass requirepass masterauth")
	// accountWords make a password of "pass" and "pw".
	accountWords = strings.Fields("db database user admin root smtp mail email ftp ssh sql mysql pg postgres redis mongo rabbitmq ldap proxy auth login wifi")
	// openWords say that a value is not the secret, but stands for it or is public.
	openWords = strings.Fields("public pub publishable site cache idempotency partition id ids name names path file dir url uri arn hash digest sha checksum fingerprint address")
)

// mayName reports whether text holds one of nameHints, in either case.
func mayName(text string) bool { return containsAny(strings.ToLower(text), nameHints) }

func parseName(text string) name {
	if !mayName(text) {
		return name{}
	}
	n := name{text: text, words: lowerWords(text)}
	words := n.words
	for len(words) > 1 && (onlyOf(words[len(words)-1], digits) || slices.Contains(variantWords, words[len(words)-1])) {
		words = words[:len(words)-1]
	}
	n.strength = strengthOf(words)
	if n.strength == tokenLike && n.isVariable() && words[len(words)-1] == "token" && len(words) > 1 && !hasAny(words, parserWords) {
		n.strength = strong
	}
	return n
}

// parserWords mark the tokens of parsers, pagers and language models.
var parserWords = strings.Fields("max min pad eos bos unk sep cls mask start end stop next page per csrf xsrf")

func strengthOf(words []string) strength {
	last, joined := words[len(words)-1], strings.Join(words, "")
	switch {
	case slices.ContainsFunc(strongEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) }):
		return strong
	case last == "pass" || last == "pw" || last == "pwd":
		if last == "pwd" || hasAny(words, accountWords) {
			return strong
		}
		return tokenLike
	case strings.HasSuffix(last, "token"):
		return tokenLike
	case hasAny(words, openWords):
		return ordinary
	case hasAny(words, secretWords):
		return weak
	}
	return ordinary
}

var secretWords = strings.Fields("key apikey appkey token secret password auth authorization credential credentials creds salt pepper")

// isVariable reports whether the name is written like an environment variable's.
func (n name) isVariable() bool { return onlyOf(n.text, uppers+digits+"_") }

// isPassword reports whether a person may have chosen the value, so that it can be ordinary words.
func (n name) isPassword() bool {
	return n.strength == strong && strings.Contains(strings.ToLower(n.text), "pass")
}

// holds reports whether a value given to this name is a secret. A value that is not certainly a literal may be code or
// prose instead, so it must also look like a secret.
func (n name) holds(value string, literal bool) bool {
	shortest := 6
	if literal && n.isPassword() {
		shortest = 4
	}
	if len(value) < shortest || isMasked(value) || !isLiteral(value) || isLocation(value) || n.isLabel(value) {
		return false
	}
	if !literal && (isCode(value) || n.isRepeatedIn(value)) {
		return false
	}
	switch n.strength {
	case strong:
		return literal || looksLikePassword(value)
	case tokenLike:
		if isOtherLiteral(value) {
			return false
		}
		// A parser's token is a single word, so anything more under the bare name is taken for a credential.
		if literal && strings.EqualFold(n.text, "token") && !onlyOf(value, lowers+uppers) {
			return true
		}
		return isGenerated(value) || looksLikePassword(value) && (!isReadable(value) || slices.Contains(n.words, "pass"))
	case weak:
		// Test vectors and digests are hexadecimal, and are often called just "key".
		return isGenerated(value) && !isOtherLiteral(value) && strings.ContainsAny(value, digits+"=") && (len(n.words) > 1 || !onlyOf(value, hexDigits))
	}
	return false
}

// settingWords are the values of options about a secret, such as password: required.
var settingWords = strings.Fields("true false null none required optional undefined enabled disabled string boolean number hidden redacted")

// isLabel reports whether a value names or describes the secret: a field, a header, a variable or a prompt.
func (n name) isLabel(value string) bool {
	lower := strings.ToLower(value)
	words := lowerWords(value)
	switch {
	case slices.Contains(settingWords, lower), strings.Contains(value, "_") && onlyOf(value, uppers+"_"):
		return true
	case strings.Contains(value, " "):
		isPrompt := !n.isPassword() || hasAny(words, secretWords) || strings.HasSuffix(value, ":")
		return isPrompt && !slices.ContainsFunc(strings.Fields(value), isGenerated)
	case strings.HasPrefix(lower, "x-") || strings.HasPrefix(lower, "your"):
		return isReadable(value)
	}
	return onlyOf(lower, lowers+"_-.:") && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(n.words, word) })
}

// isRepeatedIn reports whether a value is another variable of the same sort, as in password = newPassword2.
func (n name) isRepeatedIn(value string) bool {
	stem := strings.TrimRight(value, digits)
	return len(value)-len(stem) <= 1 && onlyOf(stem, lowers+uppers+"_") && hasAny(lowerWords(stem), n.words)
}
