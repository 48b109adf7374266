package tool

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// What the model has seen of a file is noted as the digest of its text, with
// "@N" after it if it has read only the first N lines.

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:8])
}

// IsCurrent reports whether a note of what the model has seen is about this text.
func IsCurrent(seen, content string) bool { return strings.HasPrefix(seen, digest(content)) }

// seenAfter returns the note once the model has read a page of content.
func seenAfter(seen, content string, p page) string {
	whole, read := digest(content), 0
	if lines, partial := strings.CutPrefix(seen, whole+"@"); partial {
		read, _ = strconv.Atoi(lines)
	}
	switch follows := p.first <= read+1; {
	case seen == whole || follows && p.final:
		return whole
	case follows:
		read = max(read, p.last)
	}
	return whole + "@" + strconv.Itoa(read)
}

// checkSeen refuses to replace text that the model does not know.
func checkSeen(seen, path, content string) error {
	_, lines, partial := strings.Cut(seen, "@")
	switch read, _ := strconv.Atoi(lines); {
	case content == "":
	case seen == "":
		return fmt.Errorf("%s exists, and you have not read it; read it first, or use fs_edit", path)
	case !IsCurrent(seen, content):
		return fmt.Errorf("%s has changed since you read it, and writing it would lose that change; read it again, or use fs_edit", path)
	case partial:
		return fmt.Errorf("you have read only part of %s, and writing it would lose the rest; read on from offset %d, or use fs_edit", path, read+1)
	}
	return nil
}
