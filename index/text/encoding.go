package text

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text of a file, without its byte-order mark.
// The result may share raw's memory.
func Decode(raw []byte) []byte {
	if len(raw) == 0 || raw[0] < 0xEF { // no mark starts so, and the copy would double the cost of a search
		return raw
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // these decoders replace; they never fail
	return decoded
}

// NewReader is Decode for a stream.
func NewReader(raw io.Reader) io.Reader {
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
}

// An Encoding is what a file's byte-order mark says.
type Encoding string

// The encodings. With no mark, the text is the bytes.
const (
	Unmarked Encoding = ""
	UTF8     Encoding = "utf-8-bom"
	UTF16LE  Encoding = "utf-16le"
	UTF16BE  Encoding = "utf-16be"
)

// EncodingOf returns the encoding that Decode reads raw in.
func EncodingOf(raw []byte) Encoding {
	for _, e := range []Encoding{UTF8, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(raw, e.Encode("")) {
			return e
		}
	}
	return Unmarked
}

// Encode returns the bytes that store text, its mark included.
func (e Encoding) Encode(text string) []byte {
	order := unicode.LittleEndian
	switch e {
	case Unmarked:
		return []byte(text)
	case UTF8:
		return []byte("\ufeff" + text)
	case UTF16BE:
		order = unicode.BigEndian
	}
	encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes([]byte("\ufeff" + text)) // it replaces; it never fails
	return encoded
}

// IsBinary reports whether decoded content holds a NUL, as git and ripgrep do.
func IsBinary(content []byte) bool {
	return bytes.IndexByte(content, 0) >= 0
}
