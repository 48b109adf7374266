package syntax

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

//go:embed queries/*.scm
var queryFiles embed.FS

// A role is what a capture's name means. queries/README.md explains each.
type role uint8

const (
	roleNone role = iota
	roleUse
	roleWords
	roleMember
	roleObject
	roleKey
	roleLiteral
	roleSkip
	roleScope
	roleName
	roleKind
	roleContainer
	roleOwner
	roleBody
	roleType
	roleValue
	roleBase
	roleDeclares
	roleLocal
	roleImport
	roleImportName
	roleImportAs
	roleImportAll
	roleImportDefault
	roleImportTree
	roleExportDefault
	rolePackage
	roleCount
)

var roleNames = map[string]role{
	"use": roleUse, "words": roleWords, "member": roleMember, "object": roleObject, "key": roleKey, "literal": roleLiteral, "skip": roleSkip,
	"scope": roleScope, "name": roleName, "container": roleContainer, "owner": roleOwner, "body": roleBody,
	"typed": roleType, "value": roleValue, "base": roleBase, "declares": roleDeclares, "local": roleLocal,
	"import": roleImport, "import.name": roleImportName, "import.as": roleImportAs, "import.all": roleImportAll,
	"import.default": roleImportDefault, "import.tree": roleImportTree, "export.default": roleExportDefault, "package": rolePackage,
}

// A query is a language's patterns, compiled, with the meaning of each capture.
type query struct {
	compiled   *sitter.Query
	roles      []role        // by capture
	kinds      []Kind        // by capture
	conditions [][]condition // by pattern
}

// A condition is (#any-of? @capture "text" ...), or its negation. Tree-sitter leaves checking it to us.
type condition struct {
	capture uint16
	texts   []string
	negated bool
}

// The queries are part of the program, so a fault in one is a panic, which its fixture finds.
func compile(l *Language) *query {
	var source []byte
	for _, name := range l.queries {
		part, err := queryFiles.ReadFile("queries/" + name + ".scm")
		if err != nil {
			panic(err)
		}
		source = append(source, part...)
	}
	q := &query{}
	var err error
	if q.compiled, err = sitter.NewQuery(source, l.grammar()); err != nil {
		panic(fmt.Errorf("the %s query: %w", l.Name, err))
	}
	for id := range q.compiled.CaptureCount() {
		name := q.compiled.CaptureNameForId(id)
		r, kind := roleNames[name], slices.Index(kindNames, name)
		if kind >= 0 {
			r = roleKind
		} else if r == roleNone && !strings.HasPrefix(name, "_") {
			panic(fmt.Errorf("the %s query: @%s means nothing", l.Name, name))
		}
		q.roles, q.kinds = append(q.roles, r), append(q.kinds, Kind(max(kind, 0)))
	}
	for pattern := range q.compiled.PatternCount() {
		var conditions []condition
		for _, steps := range q.compiled.PredicatesForPattern(pattern) {
			operator, negated := strings.CutPrefix(q.compiled.StringValueForId(steps[0].ValueId), "not-")
			if operator != "any-of?" {
				panic(fmt.Errorf("the %s query: #%s is not supported", l.Name, operator))
			}
			c := condition{capture: uint16(steps[1].ValueId), negated: negated}
			for _, step := range steps[2 : len(steps)-1] {
				c.texts = append(c.texts, q.compiled.StringValueForId(step.ValueId))
			}
			conditions = append(conditions, c)
		}
		q.conditions = append(q.conditions, conditions)
	}
	return q
}

func (q *query) allows(match []capture, source []byte) bool {
	for _, condition := range q.conditions[match[0].pattern] {
		for _, c := range match {
			if c.index == condition.capture && slices.Contains(condition.texts, string(source[c.start:c.end])) == condition.negated {
				return false
			}
		}
	}
	return true
}
