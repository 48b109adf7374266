// Package edit applies a model's edits to a file's text.
//
// An edit splices: bytes outside it stay as they were, and new lines take the
// file's line ending. An edit that could mean two places is refused.
package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"jarvis/index/text"
)

// Replace replaces old with replacement in content: its one occurrence, or all of them.
func Replace(content, old, replacement string, all bool) (string, error) {
	switch old {
	case "":
		return "", errors.New("old_string is empty; quote the text to replace, or use fs.write to create a file")
	case replacement:
		return "", errors.New("old_string and new_string are the same, so nothing would change")
	}
	pattern, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(withEnding(old, "\n")), "\n", `\r?\n`))
	if err != nil {
		return "", fmt.Errorf("old_string is too long; quote less, or use fs.write: %w", err)
	}
	places := pattern.FindAllStringIndex(content, -1)
	if len(places) == 1 { // a second match may overlap the first
		from := places[0][0] + 1
		if strings.HasPrefix(content[from-1:], "\r\n") {
			from++
		}
		if again := pattern.FindStringIndex(content[from:]); again != nil {
			places = append(places, []int{from + again[0]})
		}
	}
	switch {
	case len(places) == 0:
		return "", errors.New("old_string is not in the file; read the file again, and quote its current text exactly, without line numbers")
	case len(places) > 1 && !all:
		lines := make([]int, len(places))
		for i, place := range places {
			lines[i] = strings.Count(content[:place[0]], "\n")
		}
		return "", fmt.Errorf("old_string matches lines %s; add surrounding lines, or set replace_all", listLines(lines))
	}
	return pattern.ReplaceAllLiteralString(content, withEnding(replacement, text.Ending(content))), nil
}

// Overwrite returns replacement with the line ending of the content that it replaces.
func Overwrite(content, replacement string) string {
	if !strings.Contains(content, "\n") {
		return replacement
	}
	return withEnding(replacement, text.Ending(content))
}

// CheckEncoding refuses an edit that would mix UTF-8 into a file of another encoding.
func CheckEncoding(before, after string) error {
	if utf8.ValidString(before) {
		return nil
	}
	balance := 0
	for _, r := range after {
		if r >= utf8.RuneSelf && r != utf8.RuneError {
			balance++
		}
	}
	for _, r := range before {
		if r >= utf8.RuneSelf && r != utf8.RuneError {
			balance--
		}
	}
	if balance > 0 || strings.Count(after, "\uFFFD") > strings.Count(before, "\uFFFD") {
		return errors.New("the file is not UTF-8 and its encoding is unknown, so only ASCII can be added; leave its non-ASCII lines alone, or ask the user to convert it")
	}
	return nil
}

func withEnding(s, ending string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", ending)
}

// listLines writes line indexes as "12, 30 and 48".
func listLines(indexes []int) string {
	const maxListed = 10
	var numbers []string
	for _, index := range indexes[:min(len(indexes), maxListed)] {
		numbers = append(numbers, strconv.Itoa(index+1))
	}
	if len(indexes) > maxListed {
		numbers = append(numbers, fmt.Sprintf("%d more", len(indexes)-maxListed))
	}
	last := len(numbers) - 1
	return strings.Join(numbers[:last], ", ") + " and " + numbers[last]
}
