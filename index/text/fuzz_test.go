package text_test

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	. "jarvis/index/testkit"
	"jarvis/index/text"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "é\r\n", "\xe9", "\xef\xbb\xbfa\xe9", "\xff\xfea\x00\x3d\xd8\x00\xde", "\xfe\xff\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		decoded, encoding := string(text.Decode(raw)), text.EncodingOf(raw)
		streamed, err := io.ReadAll(text.NewReader(iotest.OneByteReader(bytes.NewReader(raw))))
		Check(t, err)
		Equal(t, string(streamed), decoded)
		// Only UTF-16 that is malformed loses anything.
		if encoding == text.Unmarked || encoding == text.UTF8 || !strings.ContainsRune(decoded, utf8.RuneError) {
			Equal(t, string(encoding.Encode(decoded)), string(raw))
		}
	})
}

func FuzzCuts(f *testing.F) {
	f.Add("one\r\n加算 two\nthree", uint8(9), uint8(2))
	f.Fuzz(func(t *testing.T, content string, limit, piece uint8) {
		Equal(t, strings.Join(text.Lines(content), ""), content)
		prefix := text.Prefix(content, int(limit))
		Equal(t, strings.HasPrefix(content, prefix) && len(prefix) <= int(limit), true)
		Lacks(t, text.Abridge(content, int(limit)), "\n")
		excerpt := text.Excerpt{Limit: int(limit)}
		for chunk := range slices.Chunk([]byte(content), 1+int(piece)) {
			excerpt.Add(string(chunk))
		}
		cut := text.Cut(content, int(limit), "why")
		Equal(t, excerpt.Text("why"), cut)
		if len(content) <= int(limit) {
			Equal(t, cut, content)
		}
		if utf8.ValidString(content) && (!utf8.ValidString(prefix) || !utf8.ValidString(cut)) {
			t.Errorf("a character is split in %q or %q", prefix, cut)
		}
	})
}

func FuzzIndexWord(f *testing.F) {
	f.Add("subtotal total_ a.total", "total")
	f.Fuzz(func(t *testing.T, content, word string) {
		plain, err := regexp.Compile(`(?:^|\W)(` + regexp.QuoteMeta(word) + `)(?:\W|$)`)
		if err != nil || word == "" || !utf8.ValidString(content) {
			return
		}
		want := -1
		if at := plain.FindStringSubmatchIndex(content); at != nil {
			want = at[2]
		}
		Equal(t, text.IndexWord(content, word), want)
	})
}
