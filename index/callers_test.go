package index_test

import (
	"slices"
	"strings"
	"testing"

	"jarvis/index"
	. "jarvis/index/testkit"
)

// In each file, a comment marks the constructor that is asked about, and the lines that call it.
func TestCallersOfAConstructor(t *testing.T) {
	for path, source := range map[string]string{
		"a.py": "class Cart:\n  def __init__(self): ... # asked\nclass Other(Unknown):\n  def __init__(self, c: Cart):\n    super().__init__()\n" +
			"    Cart.__init__(self) # calls\nCart() # calls\nOther()\n",
		"a.ts":   "class Cart<T> {\n  constructor() {} // asked\n}\nlet c: Cart<number>\nc = new Cart<number>() // calls\nunknown.constructor\nnew Cart // calls\n",
		"a.rb":   "class Cart\n  def initialize # asked\n  end\nend\nCart.new # calls\nCart.name\n",
		"a.php":  "<?php\nclass Cart {\n  function __construct() {} // asked\n}\nfunction f(Cart $c) {}\nnew Cart(); // calls\n",
		"A.java": "class Cart {\n  Cart() {} // asked\n  Cart copy() { return null; }\n  void f() { new Cart(); } // calls\n  Maker m = Cart::new; // calls\n}\n",
		"a.cs":   "class Cart {\n  Cart(int n) {} // asked\n  Cart none;\n  Cart one = new(1); // calls\n}\n",
		"a.cpp":  "class Cart {\n  Cart(int n) {} // asked\n};\nvoid f() {\n  Cart c(1); // calls\n  auto d = Cart{1}; // calls\n  make_unique<Cart>(1); // calls\n}\n",
		"a.kt":   "class Cart {\n  constructor(n: Int) {} // asked\n}\nval c: Cart? = null\nval d = Cart(1) // calls\n",
	} {
		t.Run(path, func(t *testing.T) {
			s, lines := sync(t, open(t, Dir(t, "-- "+path+" --\n"+source))), strings.Split(source, "\n")
			outline, err := s.Outline(path)
			Check(t, err)
			asked := slices.IndexFunc(outline, func(s index.Symbol) bool { return strings.HasSuffix(lines[s.Line-1], "asked") })
			callers, err := s.Callers(t.Context(), outline[asked])
			Check(t, err)
			var got []string
			for _, caller := range callers {
				got = append(got, caller.Text)
			}
			Equal(t, got, slices.DeleteFunc(lines, func(line string) bool { return !strings.HasSuffix(line, "calls") }))
		})
	}
}
