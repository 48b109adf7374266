package syntax

// A Fault is a place where the grammar cannot follow the source. Lines count from 1.
type Fault struct {
	Line, LastLine int
	Missing        string // the token that would mend it, if one would
}

// Faults returns a source's syntax errors, in order. Valid code that is newer than the grammar has some too.
func (l *Language) Faults(source []byte) (faults []Fault) {
	if l.SetAside(source) != 0 {
		return nil
	}
	j := job{language: l, source: l.ready(source).source, key: l.keyOf("faults", source), patience: patienceFor(source), onlyFaults: true}
	walk(j, func(n, _ *node) (enter bool) {
		if !n.missing && !n.error {
			return true
		}
		fault := Fault{Line: int(n.row) + 1, LastLine: int(n.endRow) + 1}
		if n.missing {
			fault.Missing = n.kind()
		}
		faults = append(faults, fault)
		return false // what is inside an error was misread
	})
	return faults
}
