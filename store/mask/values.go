package mask

import "strings"

var (
	// $NAME, $this->name and $dir/name, but not $x9&Kq
	variable = lazy(`^\$[A-Za-z_][\w$]*(?:$|[./\[:]|->)`)
	// ${name}, $(name), {{ name }}, #{name}, {name}, <name>, %s, %NAME%, %(name)s, [name], ****, xxxx
	template = lazy(`\$\{|\{\{|#\{|<%|^\$\(|^\{[\w.\[\]():!]*\}?$|\{[a-z_.]+\}|^<[\w |/.-]*>?$|^%[#+]?[a-z](?:$|[\\:,;&@ ])|^%\w+%$|^%\(|^\[[A-Za-z _]+\]?$|^[*.xX_-]+$|^\$\d$|\.\.\.$`)
	// A name, perhaps with an operator before it, that goes on as a selector, a call, an index or a list.
	expression = lazy(`^[&*!@:(\[\]\d]*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_(]|[(\[{<,;)]|->|::|\|\|)`)
	// The next variable, after one that was left empty.
	nextVariable = lazy(`^[A-Z][A-Z_]+=[^=]`)
	// &name, *name, []name and [32]name
	operand     = lazy(`^(?:[&*!@:]|\[\w*\])+[A-Za-z_]\w*$`)
	numericType = lazy(`^(?i:u?int|float|complex|base|sha|utf|bytes|varchar)-?\d+\w*(?:$|\()|^0x[\da-fA-F]{1,8}$`)
	location    = lazy(`^(?:[a-z][a-z0-9+]*://|arn:|(?:~|\.\.?)?/|[A-Z]:\\)`)
	// A short number, a fraction, a colour, a date, or text with escapes in it.
	otherLiteral = lazy(`^\d{1,15}$|^-?\d*\.\d+$|^-?[\d.]+[eE][+-]\d+$|^-?[\d.]+e\d{1,4}$|^-\d+$|^#[\da-fA-F]+$|^\d{4}-\d\d-\d\d|\\[xuU0]`)
	// Most services now start a key with a short prefix of their own.
	serviceKey = lazy(`^[a-z][a-z0-9]{1,9}(?:_[a-z0-9]{1,8}){0,2}_([A-Za-z0-9]{30,})$`)
)

// isLiteral rules out references to a secret kept elsewhere, such as $TOKEN, {{ key }} and %s.
func isLiteral(value string) bool {
	if name := variable().FindString(value); name != "" {
		return strings.ContainsAny(name, digits) && strings.ContainsAny(name, lowers)
	}
	return !template().MatchString(value)
}

// isLocation recognises the path or the address where a secret is kept.
func isLocation(value string) bool {
	start := location().FindString(value)
	return start != "" && (len(start) > 1 || isReadable(value))
}

// isCode recognises an expression or a type.
func isCode(value string) bool {
	if numericType().MatchString(value) || nextVariable().MatchString(value) {
		return true
	}
	shaped := expression().MatchString(value) || operand().MatchString(value)
	return shaped && !strings.ContainsAny(value, "#%^~") && (isReadable(value) || !strings.ContainsAny(value, digits))
}

// isOtherLiteral recognises the values that a parser or a theme calls tokens.
func isOtherLiteral(value string) bool { return otherLiteral().MatchString(value) }

// looksLikePassword tells a password from a word or a name.
func looksLikePassword(value string) bool {
	hasLetter := strings.ContainsAny(value, lowers+uppers)
	return onlyOf(value, digits) || hasLetter && strings.ContainsAny(value, digits+"!@#$%^&*") || isGenerated(value)
}

// isGenerated recognises a long value that a program drew at random.
func isGenerated(value string) bool {
	return len(value) >= 16 && onlyOf(value, lowers+uppers+digits+"+/=_.~:|$-") && !isReadable(value)
}

// isServiceKey recognises a key by its shape alone, whichever service made it.
func isServiceKey(word string) bool {
	if len(word) < 33 {
		return false
	}
	match := serviceKey().FindStringSubmatch(word)
	return match != nil && hasMixedCaseAndDigits(match[1]) && !isReadable(match[1])
}

func hasMixedCaseAndDigits(s string) bool {
	return strings.ContainsAny(s, lowers) && strings.ContainsAny(s, uppers) && strings.ContainsAny(s, digits)
}
