package store

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// Text is file content, kept byte for byte. In JSON it is a string when it is
// valid UTF-8 and {"base64": "..."} otherwise.
type Text string

type encodedText struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if quoted, ok := quotePlain(t); ok {
		return quoted, nil
	}
	if !utf8.ValidString(string(t)) {
		return json.Marshal(encodedText{Base64: []byte(t)})
	}
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(string(t))
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	if text, ok := unquotePlain(data); ok {
		*t = text
		return nil
	}
	if bytes.HasPrefix(data, []byte("{")) {
		var encoded encodedText
		err := json.Unmarshal(data, &encoded)
		*t = Text(encoded.Base64)
		return err
	}
	return json.Unmarshal(data, (*string)(t))
}

// Nearly every line of code is ASCII with at most these escapes. Such lines are quoted by hand, because starting a JSON
// encoder or decoder for each line would take most of the time of saving or reading an entry.
const plainRaw, plainEscaped = "\n\t\r\"\\", `ntr"\`

func quotePlain(t Text) ([]byte, bool) {
	out := append(make([]byte, 0, len(t)+12), '"')
	for _, c := range []byte(t) {
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			out = append(out, c)
		} else if i := strings.IndexByte(plainRaw, c); i >= 0 {
			out = append(out, '\\', plainEscaped[i])
		} else {
			return nil, false
		}
	}
	return append(out, '"'), true
}

// unquotePlain decodes a string that has only ASCII and those escapes. data must be valid JSON.
func unquotePlain(data []byte) (Text, bool) {
	if len(data) < 2 || data[0] != '"' {
		return "", false
	}
	var out strings.Builder
	out.Grow(len(data) - 2)
	for at := 1; at < len(data)-1; at++ {
		c := data[at]
		if c == '\\' {
			at++
			i := strings.IndexByte(plainEscaped, data[at])
			if i < 0 {
				return "", false
			}
			c = plainRaw[i]
		} else if c >= utf8.RuneSelf {
			return "", false
		}
		out.WriteByte(c)
	}
	return Text(out.String()), true
}
