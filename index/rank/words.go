package rank

import (
	"unicode"
	"unicode/utf8"
)

// A word is the hash of a stem, in 24 bits. Case does not change it.
type word uint32

func newWord(hash uint32) word { return word((hash ^ hash>>15) * 0x9E3779B1 >> 8) }

// then returns the word for an identifier whose parts are w and next.
func (w word) then(next word) word { return newWord(uint32(w)*0x01000193 + uint32(next) + 1) }

// A token is a word at an offset of a text.
type token struct {
	word  word
	whole bool // it is an identifier of several parts, and those came just before
	at    int
}

const (
	lower = 1 << iota
	upper
	digit
	underscore
	wide // a byte of a character beyond ASCII

	identifier = lower | upper | digit | underscore
)

var classes = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= utf8.RuneSelf:
			table[c] = wide
		case unicode.IsLower(rune(c)):
			table[c] = lower
		case unicode.IsUpper(rune(c)):
			table[c] = upper
		case unicode.IsDigit(rune(c)):
			table[c] = digit
		case c == '_':
			table[c] = underscore
		}
	}
	return table
}()

// skip returns the first offset from i on whose byte is not of a class.
func skip(text []byte, i int, class uint8) int {
	for i < len(text) && classes[text[i]]&class != 0 {
		i++
	}
	return i
}

// eachToken visits the words of a text in order.
func eachToken(text []byte, visit func(token)) {
	for i := 0; i < len(text); {
		switch classes[text[i]] {
		case 0:
			i++
		case digit: // 0xfade is no word
			i = skip(text, i, identifier)
		case wide:
			i = scanWide(text, i, visit)
		default:
			i = scanIdentifier(text, i, visit)
		}
	}
}

// scanIdentifier splits at case, digits and underscores, so maxSize and MAX_SIZE are the same.
func scanIdentifier(text []byte, i int, visit func(token)) int {
	var whole word
	start, parts := i, 0
	for i = skip(text, i, underscore); i < len(text) && classes[text[i]]&identifier != 0; i = skip(text, i, underscore) {
		end := endOfPart(text, i)
		part := stem(text[i:end])
		if end-i > 1 && classes[text[i]] != digit {
			visit(token{word: part, at: i})
		}
		if parts++; parts > 1 {
			part = whole.then(part)
		}
		whole, i = part, end
	}
	if parts > 1 {
		visit(token{whole, true, start})
	}
	return i
}

func endOfPart(text []byte, start int) int {
	if classes[text[start]] == digit {
		return skip(text, start, digit)
	}
	capitals := skip(text, start, upper)
	end := skip(text, capitals, lower)
	if plural := end == capitals+1 && text[capitals] == 's'; capitals-start > 1 && end > capitals && !plural {
		return capitals - 1 // HTTPServer, but not URLs
	}
	return end
}

// stem hashes letters without their English ending: parse, parses, parsed and parsing are one word.
func stem(letters []byte) word {
	n := len(letters)
	last := func(back int) byte { return letters[n-back] | 0x20 }
	if n > 3 && last(1) == 's' && last(2) != 's' {
		n--
	}
	switch {
	case n > 5 && last(1) == 'g' && last(2) == 'n' && last(3) == 'i':
		n -= 3
	case n > 4 && last(1) == 'd' && last(2) == 'e':
		n -= 2
	case n > 3 && last(1) == 'e':
		n--
	}
	if n > 3 && (last(1) == 'y' || last(1) == 'i' || last(1) == last(2)) { // query and queries, stop and stopped
		n--
	}
	var hash uint32
	for _, c := range letters[:n] {
		hash = hash*131 + uint32(c|0x20)
	}
	return newWord(hash)
}

// scanWide gives each pair of neighbouring letters beyond ASCII as a word, since Chinese has no spaces.
func scanWide(text []byte, i int, visit func(token)) int {
	var previous rune
	for i < len(text) && classes[text[i]] == wide {
		r, size := utf8.DecodeRune(text[i:])
		if r = unicode.ToLower(r); !unicode.IsLetter(r) {
			r = 0
		} else if previous != 0 {
			visit(token{word: newWord(uint32(previous)<<16 ^ uint32(r)), at: i})
		}
		previous, i = r, i+size
	}
	return i
}
