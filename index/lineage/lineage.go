// Package lineage relates clean paths that start at the same place, which is mostly the root. It never asks the disk.
package lineage

import "strings"

// Rel returns a path relative to dir, if it is dir or lies below it. Nothing lies below "".
func Rel(path, dir string) (string, bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	if !ok || dir == "" || rest != "" && rest[0] != '/' {
		return "", false
	}
	return strings.TrimPrefix(rest, "/"), true
}

// Within reports whether a path is dir, or lies below it.
func Within(path, dir string) bool {
	_, ok := Rel(path, dir)
	return ok
}
