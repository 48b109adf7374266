package syntax

import (
	"math/bits"
	"slices"
	"strings"

	"jarvis/index/internal/bloom"
	"jarvis/index/internal/packed"
)

// encode writes the layout that Load reads.
func (o *outline) encode() []byte {
	var symbols, bases, references, imports []uint32
	name := func(s string) uint32 { return o.intern([]byte(s)) }
	for i, d := range o.definitions {
		signature := max(d.Body-d.Start, 0)
		symbols = append(symbols, name(d.Name), name(d.Container), uint32(d.Kind), flag(d.Local)|flag(d.Declares)<<1,
			uint32(d.FirstLine), uint32(max(d.Line-d.FirstLine, 0)), uint32(d.LastLine-d.FirstLine),
			uint32(d.Start), uint32(signature), uint32(o.typeOf(d.typed, d.value)+1))
		for _, base := range d.bases {
			if link := o.typeOf(base, span{}); link != None {
				bases = append(bases, uint32(i), uint32(link))
			}
		}
	}
	references = make([]uint32, 0, referenceColumns*len(o.references))
	for i, r := range o.references {
		distance := 0
		if r.object != None {
			distance = i - int(r.object)
		}
		references = append(references, r.name, r.row+1, uint32(r.form)|flag(r.wholeType)<<2, uint32(max(distance, 0)))
	}
	for _, imported := range o.distinctImports() {
		imports = append(imports, name(imported.Module), name(imported.Name), name(imported.As), flag(imported.All), uint32(imported.Line))
	}
	header := []uint32{name(o.packageName)}

	// Only now is it known which names are kept. They are sorted, and every table renumbered.
	columns := []struct {
		cells        []uint32
		width, names int
	}{{header, 1, 1}, {symbols, symbolColumns, 2}, {references, referenceColumns, 1}, {imports, importColumns, 3}}
	eachName := func(visit func(cell *uint32)) {
		for _, table := range columns {
			for row := 0; row < len(table.cells); row += table.width {
				for column := range table.names {
					visit(&table.cells[row+column])
				}
			}
		}
	}
	places := make([]uint32, len(o.spellings))
	var kept []string
	eachName(func(cell *uint32) {
		if places[*cell] == 0 {
			places[*cell], kept = 1, append(kept, o.spellings[*cell])
		}
	})
	slices.Sort(kept)
	ends, end := make([]uint32, len(kept)), 0
	for place, spelling := range kept {
		end += len(spelling)
		places[o.names[spelling]], ends[place] = uint32(place), uint32(end)
	}
	eachName(func(cell *uint32) { *cell = places[*cell] })

	out := packed.AppendSection(nil, o.filter(kept))
	out = packed.AppendSection(out, []byte(strings.Join(kept, "")))
	out = packed.AppendTable(out, 1, ends)
	out = packed.AppendTable(out, 2, bases)
	for _, table := range columns {
		out = packed.AppendTable(out, table.width, table.cells)
	}
	return slices.Clone(out) // without the spare capacity
}

func (o *outline) filter(names []string) bloom.Filter {
	const bitsPerName = 10 // at least; about one false answer in 200
	filter := make(bloom.Filter, max(1<<bits.Len(uint((len(names)+len(o.definitions))*bitsPerName/8)), 8))
	for _, name := range names {
		filter.Set(NewName(name).Mentioned)
	}
	for _, d := range o.definitions {
		filter.Set(NewName(d.Name).Defined)
	}
	return filter
}

// distinctImports drops an import that only names a module, where another pattern said more of the same statement.
func (o *outline) distinctImports() []Import {
	slices.SortStableFunc(o.imports, func(a, b Import) int { return a.Line - b.Line })
	if !o.language.bareImportsRepeat {
		return o.imports
	}
	detailed := map[string]bool{}
	bare := func(i Import) bool { return i.Name == "" && i.As == "" && !i.All }
	for _, imported := range o.imports {
		detailed[imported.Module] = detailed[imported.Module] || !bare(imported)
	}
	return slices.DeleteFunc(o.imports, func(i Import) bool { return bare(i) && detailed[i.Module] })
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
