package store

import (
	"bytes"
	"encoding/json"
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
	if bytes.HasPrefix(data, []byte("{")) {
		var encoded encodedText
		err := json.Unmarshal(data, &encoded)
		*t = Text(encoded.Base64)
		return err
	}
	return json.Unmarshal(data, (*string)(t))
}
