package mask

import "strings"

var (
	// Kubernetes and others give a name on one line and its value on the next, each under a label.
	nameLine  = lazy(`^[\s{-]*["']?(?i:name|key)["']? *[:=] *["']?([\w.-]+)["']?,?\s*$`)
	valueLine = lazy(`^\s*["']?[vV]alue["']? *[:=] *`)
	// A line may also break between a name and its value: after <name>, <key>name</key>, name = or name: |.
	brokenLine = lazy(`(?:<([\w.-]+)>|<key>([\w.-]+)</key>|([\w.-]+)["']? *(?::?= *[(\\]?|: *(?:[|>]-?)?))\s*$`)
	// The line after a name with no value is often just the next tag or setting.
	otherSetting = lazy(`^<|:$|^[A-Za-z_.-]+(?::|=[^=])|^[A-Z][A-Z\d_]*=`)
)

// openName is a name whose value the next line may give. The zero value is none.
type openName struct {
	name
	// labelled says that the value will follow the word "value".
	labelled bool
}

// openAfter returns the name whose value may follow a line. In a hunk, the old value and the new one both follow the
// name, so the name stays open after a value.
func openAfter(line string, above openName) openName {
	if len(line) <= lookBytes && mayName(line) {
		if match := nameLine().FindStringSubmatch(line); match != nil {
			return openName{parseName(match[1]), true}
		}
		if match := brokenLine().FindStringSubmatch(line); match != nil {
			return openName{parseName(strings.Join(match[1:], "")), false}
		}
	}
	if _, isValue := above.valueStart(line); isValue {
		return above
	}
	return openName{}
}

// valueStart returns where a line's value starts, if the line gives one to the name.
func (o openName) valueStart(line string) (at int, isValue bool) {
	if o.strength == ordinary {
		return 0, false
	}
	if o.labelled {
		label := valueLine().FindString(line)
		return len(label), label != ""
	}
	text := strings.TrimPrefix(strings.TrimLeft(line, " \t"), "<string>")
	at, text = len(line)-len(text), strings.TrimSpace(text)
	return at, at > 0 && text != "" && !strings.ContainsAny(text, " \t") && !otherSetting().MatchString(text)
}

// secretIn finds the secret in a line that gives the name's value.
func (o openName) secretIn(line string) []span {
	at, isValue := o.valueStart(line)
	if !isValue {
		return nil
	}
	if s, ok := o.valueAt(line, at, o.labelled, o.labelled && o.isWholeSetting(": ", line[at:])); ok {
		return []span{s}
	}
	return nil
}
