package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// An outline is one file's captures on their way to becoming Facts.
type outline struct {
	language *Language
	source   []byte
	copied   int // see spend

	uses        []use
	accesses    []access
	literals    []literal
	scopes      []span
	skipped     []span // identifiers in these are not references
	definitions []definition
	locals      []local
	imports     []Import
	packageName string

	names      map[string]uint32 // to their places in spellings
	spellings  []string
	references []reference
}

// A use is an identifier.
type use struct {
	span
	row  uint32
	link int32 // the reference that gives its type, or None
}

// An access says that the identifier at an offset is a member.
type access struct {
	at     uint32
	form   Form
	object span
}

// A literal is a value of a type whose fields its keys name.
type literal struct{ extent, typed span }

type definition struct {
	Symbol
	name, extent, typed, value span
	bases                      []span
	pattern                    uint16
	hasKind                    bool // otherwise it only adds to another match on the same name
	throughSelf                bool // self.name = …
}

type local struct {
	name, typed, value span
	scope              span
	from               uint32 // where it becomes visible
}

func newOutline(l *Language, source []byte) *outline {
	return &outline{language: l, source: source, names: map[string]uint32{"": 0}, spellings: []string{""}}
}

func (o *outline) text(s span) string { return o.spend(string(o.source[s.start:s.end])) }

// spend counts a name that was made. Each holds those around it, so deep nesting could otherwise fill the memory.
func (o *outline) spend(name string) string {
	if o.copied += len(name); o.copied > 1<<20+32*len(o.source) {
		panic(Exhausted) // which Parse returns
	}
	return name
}

func (o *outline) collect(q *query, captures []capture) {
	o.uses = make([]use, 0, len(captures)*2/3)
	for i := range captures {
		o.trim(&captures[i])
	}
	for len(captures) > 0 {
		n := 1
		for n < len(captures) && captures[n].opensMatch == 0 {
			n++
		}
		match := captures[:n]
		captures = captures[n:]
		if c := match[0]; n == 1 && q.roles[c.index] == roleUse && q.conditions[c.pattern] == nil { // most of all matches
			// An identifier inside another is part of it, as in PHP's $name.
			if last := len(o.uses) - 1; last < 0 || !o.uses[last].holds(c.start) {
				o.uses = append(o.uses, use{span: c.span, row: c.row})
			}
		} else if q.allows(match, o.source) {
			o.collectMatch(q, match)
		}
	}
}

// trim drops the blank space that Lua's nodes begin with.
func (o *outline) trim(c *capture) {
	for ; c.start < c.end && o.source[c.start] <= ' '; c.start++ {
		if o.source[c.start] == '\n' {
			c.row++
		}
	}
}

// upTo returns a path's text, without its last part if that is name.
func (o *outline) upTo(path, name span) string {
	if name == (span{}) || !path.holds(name.start) {
		return o.text(path)
	}
	return strings.Trim(o.text(span{path.start, name.start}), `.:\`)
}

// parts holds one match's captures by role.
type parts [roleCount]capture

func (p *parts) has(r role) bool { return p[r].end > 0 }

func (o *outline) collectMatch(q *query, match []capture) {
	var p parts
	var bases []span
	for _, c := range match {
		switch r := q.roles[c.index]; r {
		case roleUse:
			o.uses = append(o.uses, use{span: c.span, row: c.row})
		case roleWords:
			o.collectWords(c)
		case roleScope:
			o.scopes = append(o.scopes, c.span)
		case roleSkip:
			o.skipped = append(o.skipped, c.span)
		case roleBase:
			bases = append(bases, c.span)
		case roleKey:
			o.accesses = append(o.accesses, access{at: c.start, form: Key})
		default:
			p[r] = c
		}
	}
	if p.has(roleMember) {
		o.accesses = append(o.accesses, access{p[roleMember].start, Member, p[roleObject].span})
	}
	if p.has(roleLiteral) {
		o.literals = append(o.literals, literal{p[roleLiteral].span, p[roleType].span})
	}
	if p.has(roleLocal) {
		o.locals = append(o.locals, local{name: p[roleLocal].span, typed: p[roleType].span, value: p[roleValue].span})
	}
	if p.has(rolePackage) && o.packageName == "" {
		o.packageName, o.skipped = o.text(p[rolePackage].span), append(o.skipped, p[rolePackage].span)
	}
	if p.has(roleName) {
		o.collectDefinition(q, &p, bases)
	}
	o.collectImport(&p)
}

func (o *outline) collectDefinition(q *query, p *parts, bases []span) {
	name, extent := p[roleName], p[roleKind]
	if name.end > name.start+1 && o.source[name.start] == ':' {
		name.start++ // a Ruby symbol
	}
	d := definition{
		name: name.span, extent: extent.span, typed: p[roleType].span, value: p[roleValue].span, bases: bases,
		pattern: name.pattern, hasKind: p.has(roleKind), throughSelf: p.has(roleOwner),
	}
	d.Symbol = Symbol{
		Kind: q.kinds[extent.index], Line: int(name.row) + 1, FirstLine: int(extent.row) + 1, LastLine: int(extent.endRow) + 1,
		Start: int(extent.start), Body: int(p[roleBody].start), Declares: p.has(roleDeclares),
	}
	if p.has(roleContainer) {
		d.Container = dotted(o.upTo(p[roleContainer].span, name.span))
	}
	if d.hasKind && bytes.HasSuffix(o.source[:extent.end], []byte("\n")) {
		d.LastLine = max(d.LastLine-1, d.Line) // a directive's node takes in its line ending
	}
	// Lua's definitions take in the comment above them.
	for d.hasKind && bytes.HasPrefix(o.source[d.Start:extent.end], []byte("--")) && d.FirstLine < d.Line {
		line := capture{span: span{uint32(d.Start + bytes.IndexByte(o.source[d.Start:], '\n')), extent.end}}
		o.trim(&line)
		d.Start, d.FirstLine = int(line.start), d.FirstLine+int(line.row)
	}
	if d.hasKind && d.Kind == Module {
		o.skipped = append(o.skipped, span{name.start + 1, name.end}) // the rest of a.b.c
		if o.isFileScoped(d) {
			o.openNamespace(&d)
		}
	}
	o.definitions = append(o.definitions, d)
}

func (o *outline) isFileScoped(d definition) bool {
	return d.Kind == Module && d.Body > 0 && bytes.HasPrefix(o.source[d.Body:], []byte(";"))
}

// openNamespace makes `namespace a;` reach to the end of the file, and ends the one before it.
func (o *outline) openNamespace(d *definition) {
	for i, earlier := range slices.Backward(o.definitions) {
		if o.isFileScoped(earlier) {
			o.definitions[i].extent.end, o.definitions[i].LastLine = d.extent.start, max(d.FirstLine-1, earlier.Line)
			break
		}
	}
	d.extent.end = uint32(len(o.source))
	d.LastLine = d.FirstLine + bytes.Count(bytes.TrimSpace(o.source[d.Start:]), []byte("\n"))
}

var separators = strings.NewReplacer("::", ".", ":", ".", `\`, ".")

// dotted writes a type or path as a container is written: a::B<T> becomes a.B.
func dotted(written string) string {
	var out strings.Builder
	depth := 0
	for _, r := range separators.Replace(written) {
		switch {
		case r == '<' || r == '[':
			depth++
		case r == '>' || r == ']':
			depth--
		case depth == 0 && !strings.ContainsRune("*&?() \t\r\n", r):
			out.WriteRune(r)
		}
	}
	return strings.Trim(out.String(), ".")
}

func (o *outline) collectImport(p *parts) {
	if tree := p[roleImportTree]; p.has(roleImportTree) {
		o.imports, o.skipped = append(o.imports, o.expandUseTree(o.text(tree.span), int(tree.row)+1)...), append(o.skipped, tree.span)
	}
	if exported := p[roleExportDefault]; p.has(roleExportDefault) {
		o.imports = append(o.imports, Import{Name: o.text(exported.span), As: "default", Line: int(exported.row) + 1})
	}
	if !p.has(roleImport) && !p.has(roleImportName) {
		return
	}
	module, name, alias := p[roleImport], p[roleImportName], p[roleImportAs]
	imported := Import{
		Module: strings.Trim(o.upTo(module.span, name.span), "\"'`<>"), Name: o.text(name.span), As: o.text(alias.span),
		All: p.has(roleImportAll), Line: int(cmp.Or(name, module).row) + 1,
	}
	if p.has(roleImportDefault) {
		alias = p[roleImportDefault]
		imported.Name, imported.As, imported.Line = "default", o.text(alias.span), int(alias.row)+1
	}
	o.imports, o.skipped = append(o.imports, imported), append(o.skipped, module.span, name.span, alias.span)
}
