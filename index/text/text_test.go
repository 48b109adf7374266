package text_test

import (
	"testing"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func TestAnEditKeepsTheEncoding(t *testing.T) {
	for name, c := range map[string]struct{ raw, text, withX string }{
		"plain":     {"é\n", "é\n", "é\nx"},
		"Latin-1":   {"\xe9\n", "\xe9\n", "\xe9\nx"},
		"UTF-8 BOM": {"\xef\xbb\xbfa\n", "a\n", "\xef\xbb\xbfa\nx"},
		"UTF-16 LE": {"\xff\xfe\xe9\x00", "é", "\xff\xfe\xe9\x00x\x00"},
		"UTF-16 BE": {"\xfe\xff\x00\xe9", "é", "\xfe\xff\x00\xe9\x00x"},
	} {
		t.Run(name, func(t *testing.T) {
			Equal(t, string(text.Decode([]byte(c.raw))), c.text)
			Equal(t, string(text.EncodingOf([]byte(c.raw)).Encode(c.text+"x")), c.withX)
		})
	}
}

func TestAbridge(t *testing.T) {
	Equal(t, text.Abridge(" short\n", 10), "short")
	Equal(t, text.Abridge("one\r\ntwo", 10), "one…")
	Equal(t, text.Abridge("加算する", 7), "加算…")
}
