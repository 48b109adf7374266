package index

import (
	"path"
	"strings"

	"jarvis/index/graph"
)

var qualifierMarks = strings.NewReplacer("::", ".", "/", ".", `\`, ".", "->", ".", ":", ".")

func splitName(qualified string) (qualifier, name string) {
	qualified = strings.TrimSpace(qualified)
	if !strings.Contains(qualified, "operator") {
		qualified = qualifierMarks.Replace(strings.TrimSuffix(qualified, "()"))
	}
	qualified = strings.ReplaceAll(qualified, "::", ".")
	if dot := strings.LastIndexByte(qualified, '.'); dot >= 0 {
		return qualified[:dot], qualified[dot+1:]
	}
	return "", qualified
}

// qualifies reports whether qualifier is how code could name a definition's
// container: by the end of its package or its file's path, then the container itself.
func qualifies(qualifier string, d graph.Definition) bool {
	if qualifier == "" {
		return true
	}
	file := d.File.Path
	for _, module := range []string{d.File.Package(), path.Dir(file), strings.TrimSuffix(file, path.Ext(file))} {
		full := strings.TrimSuffix("."+strings.ReplaceAll(module, "/", ".")+"."+d.Container, ".")
		if strings.HasSuffix(full, "."+qualifier) {
			return true
		}
	}
	return false
}
