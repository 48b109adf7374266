package edit

// Sides returns the text that a hunk expects, and the text that it leaves.
func (h Hunk) Sides() (old, next string) { return h.old, h.next }
