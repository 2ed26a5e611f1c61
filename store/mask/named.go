package mask

import (
	"slices"
	"strings"
)

// What can stand between a name and its value. Each is matched right after the name.
var (
	// name = v, "name": v, name: str = v, ['name'] => v, name[] = v
	assignment = lazy(`^(?:\\?["'])?\[?\]?(?: +string|: *&?(?i:str(?:ing)?))?[ \t]*(?:=>|[!=]==?|(?::+|\?+|\|\||[.+])?=|:)[ \t]*`)
	// key="name" value=v, "name", "value": v, name</key><string>v
	valueField = lazy(`^(?:["'],? +["']?[vV]alue["']? *[:=] *|","value":|</key>\s*<string>)`)
	// <name>v, <name type="text">v, <string name="name">v
	element = lazy(`^"?(?: +[\w:-]+="[^"<>]*")*>(?:<!\[CDATA\[)?`)
	// env.NAME || v, env["NAME"] ?? v, getenv("NAME") or v
	fallback = lazy(`^["']?[\])]? *(?:\|\||\?\?|\?:| or) +`)
	// name(v, ('name', v
	argument = lazy(`^(?:\(|["'], *)`)
	// --name v, ENV name v, the name is v
	blank = lazy(`^[ \t]+(?:is +|to +)?`)

	// These are matched right before a name. After a declaration, a bare word is the name's value.
	tagOpening  = lazy(`<(?:\w+:|\w+ (?:name|key)=")?$`)
	declaration = lazy(`(?:^|\s)(?:ENV|setenv|setx|set(?: -\w+)*|login \S+) +$`)

	// A bare value ends where the next pair of a connection string or a query starts.
	nextPair = lazy(`; ?[A-Za-z][\w ]+=|[&,][A-Za-z_]{2,}=|</|\\[nrt"]`)
)

// lookBytes bounds what is read around a name, so that a very long line takes linear time.
const lookBytes = 256

// namedSecrets finds the values that a line gives to the names of secrets, and the keys of unknown services.
func namedSecrets(line string) []span {
	var secrets []span
	hinted := mayName(line)
	for start := 0; start < len(line); {
		end := start
		for end < len(line) && isNameByte(line[end]) {
			end++
		}
		if word := line[start:end]; isServiceKey(word) {
			secrets = append(secrets, span{start, end})
		} else if hinted {
			if s, ok := parseName(word).valueAfter(line[max(start-lookBytes, 0):start], line[end:]); ok {
				secrets, end = append(secrets, span{end + s.start, end + s.end}), end+s.end
			}
		}
		start = end + 1
	}
	return secrets
}

func isNameByte(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '-' || c == '.'
}

// valueAfter returns where the secret of this name is in the text after it, if it has one.
func (n name) valueAfter(before, after string) (span, bool) {
	if n.strength == ordinary {
		return span{}, false
	}
	near := after[:min(len(after), lookBytes)]
	if gap := valueField().FindString(near); gap != "" {
		if strings.HasSuffix(gap, ">") {
			return n.elementText(after, len(gap))
		}
		return n.valueAt(after, len(gap), true, false)
	}
	if gap := element().FindString(near); gap != "" && tagOpening().MatchString(before) {
		return n.elementText(after, len(gap))
	}
	if gap := fallback().FindString(near); gap != "" {
		_, quoted := quotedAt(after, len(gap))
		s, ok := n.valueAt(after, len(gap), true, false)
		return s, ok && quoted
	}
	if gap := assignment().FindString(near); gap != "" {
		// In ${NAME:-default} the value starts after the dash.
		if strings.HasSuffix(before, "${") && strings.HasPrefix(after, ":-") {
			return n.valueAt(after, len(":-"), true, true)
		}
		// The parts of an ARN are joined by colons.
		if gap == ":" && strings.HasSuffix(before, ":") {
			return span{}, false
		}
		isSetting := gap == "=" || gap == ": "
		return n.valueAt(after, len(gap), true, isSetting && n.isWholeSetting(gap, near[len(gap):]))
	}
	if gap := argument().FindString(near); gap != "" {
		isCall := gap == "(" || strings.HasSuffix(strings.TrimRight(before, `"' `), "(") || strings.HasPrefix(n.text, "--")
		if _, quoted := quotedAt(after, len(gap)); !isCall || !quoted {
			return span{}, false
		}
		return n.valueAt(after, len(gap), gap != "(" && n.isVariable() || slices.Contains(n.words, "set"), false)
	}
	if gap := blank().FindString(near); gap != "" && !strings.HasSuffix(n.text, ".") {
		return n.valueAfterBlank(before, after, len(gap))
	}
	return span{}, false
}

// isWholeSetting reports whether the bare text after = or : is literal, as in a
// .env file, YAML or a connection string, rather than an expression.
func (n name) isWholeSetting(gap, rest string) bool {
	end := bareAt(rest, 0).end
	value, tail := rest[:end], strings.TrimSpace(rest[end:])
	if n.isVariable() {
		return !strings.HasPrefix(tail, ",") && (gap == "=" || tail == "") && !strings.ContainsAny(value, ".([")
	}
	return strings.HasPrefix(n.text, "--") || len(value) >= 8 && onlyOf(value, lowers+"-") && n.isPassword() && (tail == "" || tail[0] == ';')
}

// valueAfterBlank finds a secret that only a blank separates from its name. It accepts the least, since such a word is
// usually prose or a type.
func (n name) valueAfterBlank(before, after string, at int) (span, bool) {
	isFlag := strings.HasPrefix(n.text, "-")
	if _, quoted := quotedAt(after, at); quoted {
		return n.valueAt(after, at, isFlag || n.isVariable() || n.isPassword(), false)
	}
	s := bareAt(after, at)
	value := after[s.start:s.end]
	switch {
	case strings.HasPrefix(value, "-"):
		return span{}, false
	case declaration().MatchString(before) && (n.isVariable() || n.text == "password"):
		return n.valueAt(after, at, true, true)
	case isFlag:
		// Help text follows a flag with a capitalised name for its value, or with a sentence.
		rest := strings.TrimSpace(after[s.end:min(len(after), s.end+lookBytes)])
		inCommand := strings.TrimSpace(before) != "" && !onlyOf(value, uppers) && len(value) >= 8 && (rest == "" || rest[0] == '-' || rest[0] == '\\')
		return n.valueAt(after, at, true, inCommand)
	case expression().MatchString(value) && strings.Contains(value, "."):
		return span{}, false
	case n.strength == strong && len(value) >= 8 && strings.ContainsAny(value, digits) && strings.ContainsAny(value, lowers), isGenerated(value):
		return n.valueAt(after, at, false, false)
	}
	return span{}, false
}

// valueAt returns the quoted or bare value that starts at text[at], if it is a secret. The flags say whether a quoted
// value, and a bare one, is certainly a literal here.
func (n name) valueAt(text string, at int, quotedIsLiteral, bareIsLiteral bool) (span, bool) {
	if s, ok := quotedAt(text, at); ok {
		value := text[s.start:s.end]
		return s, !isBetweenStrings(value) && n.holds(value, quotedIsLiteral)
	}
	s := bareAt(text, at)
	if !n.holds(text[s.start:s.end], bareIsLiteral) {
		return span{}, false
	}
	// Only the start of a long value was read.
	if s.end == at+lookBytes {
		s.end += bareLength(text[s.end:])
	}
	return s, true
}

func (n name) elementText(text string, at int) (span, bool) {
	value, rest, _ := strings.Cut(text[at:], "<")
	value = strings.TrimSuffix(value, "]]>")
	return span{at, at + len(value)}, strings.HasPrefix(rest, "/") && !isBetweenStrings(value) && n.holds(value, true)
}

// stringOpening matches a quote, with what languages put before one.
var stringOpening = lazy(`^(?:\[\]byte\(|[bruN@])?(\\"|["'` + "`" + `])`)

// quotedAt returns the inside of the string that starts at text[at], if one does.
func quotedAt(text string, at int) (span, bool) {
	opening := stringOpening().FindStringSubmatch(text[at:min(len(text), at+lookBytes)])
	if opening == nil {
		return span{}, false
	}
	start := at + len(opening[0])
	for i := start; i < len(text); i++ {
		if strings.HasPrefix(text[i:], opening[1]) {
			return span{start, i}, true
		}
		if text[i] == '\\' {
			i++
		}
	}
	return span{}, false
}

// bareAt returns the unquoted value that starts at text[at], without the punctuation after it.
func bareAt(text string, at int) span {
	value := text[at:min(len(text), at+lookBytes)]
	value = value[:bareLength(value)]
	if next := nextPair().FindStringIndex(value); next != nil {
		value = value[:next[0]]
	}
	if len(value) < lookBytes {
		value = strings.TrimRight(value, `,;.:)]}\`)
	}
	return span{at, at + len(value)}
}

func bareLength(text string) int {
	if end := strings.IndexAny(text, " \t\r\n\"'`"); end >= 0 {
		return end
	}
	return len(text)
}

// isBetweenStrings recognises the code between two strings, as in "password=" + p + "&", which only looks quoted.
func isBetweenStrings(value string) bool {
	if value == "" {
		return true
	}
	first, last := value[0], value[len(value)-1]
	return first == ' ' || last == ' ' || strings.ContainsRune(",)+.", rune(first)) && (strings.ContainsRune(",(+.", rune(last)) || strings.Contains(value, " "))
}
