package rank_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jarvis/index"
	"jarvis/index/graph"
	"jarvis/index/rank"
	. "jarvis/index/testkit"
)

func locate(t *testing.T, archive, task string, limit int) []rank.Hit {
	t.Helper()
	w, err := index.Open(Dir(t, archive), index.Options{StateDir: t.TempDir(), Limits: index.DefaultLimits})
	Check(t, err)
	defer w.Close()
	s, err := w.Sync(t.Context())
	Check(t, err)
	hits, err := s.Locate(t.Context(), task, limit)
	Check(t, err)
	return hits
}

// files makes an archive of paths and texts.
func files(pairs ...string) (archive string) {
	for pair := range slices.Chunk(pairs, 2) {
		archive += "-- " + pair[0] + " --\n" + pair[1] + "\n"
	}
	return archive
}

func paths(hits []rank.Hit) (all []string) {
	for _, hit := range hits {
		all = append(all, hit.Path)
	}
	return all
}

// Ties go by path, so each wanted file sorts after its rivals.
func TestSignals(t *testing.T) {
	filler := strings.Repeat("# nothing\n", 200)
	for _, c := range []struct{ name, task, archive, want string }{
		{"stems", "retried queries", files("a.py", "# other", "z.py", "# retry a query"), "z.py"},
		{"parts", "http server", files("a.py", "# other", "z.py", "# newHTTPServer"), "z.py"},
		{"whole identifier", "max_size", files("a.py", "# max size", "z.py", "# maxSize"), "z.py"},
		{"stop words", "it should be in the cart", files("a.py", "# it should be in the", "z.py", "# cart"), "z.py"},
		{"first line", "\ncart\nprice", files("a.py", "# price", "z.py", "# cart"), "z.py"},
		{"backquotes", "price of `cart`", files("a.py", "# price", "z.py", "# cart"), "z.py"},
		{"file name", "cart total", files("a.py", "# total", "cart.py", "# total"), "cart.py"},
		{"folder", "cart total", files("a/x.py", "# total", "cart/x.py", "# total"), "cart/x.py"},
		{"phrase", `"connection timed out"`, files("a.py", "# out timed connection", "z.py", "# connection timed out"), "z.py"},
		{"symbol's name", "cart total", files("a.py", "def f(): cart_total", "z.py", "def cart_total(): f"), "z.py"},
		{"definition", "cart_total", files("a.py", "def cart_total_x(): cart_total", "z.py", "def cart_total(): pass"), "z.py"},
		{"one definition", "cart and price", files("a.py", "def f(): cart\ndef g(): price", "z.py", "def f(): cart, price\ndef g(): 1"), "z.py"},
		{"one passage", "cart and price", files("a.ex", "cart\n"+filler+"price", "z.ex", "cart\nprice\n"+filler), "z.ex"},
		{"stack frame", "total\n" + `File "/srv/app/z/x.py", line 3`, files("a/x.py", "# total", "z/x.py", "# total"), "z/x.py"},
		{"Windows path", `total in C:\app\z\x.py`, files("a/x.py", "# total", "z/x.py", "# total"), "z/x.py"},
		{"module", "total in p.z.f", files("p/a.py", "# total", "p/z/__init__.py", "# total"), "p/z/__init__.py"},
		{"README", "explain the cart in the README", files("a.py", "# cart", "README.md", "Hello"), "README.md"},
		{"named YAML", "cart in .z.yml", files("a.py", "# cart", ".z.yml", "on: push"), ".z.yml"},
		{"YAML", "raise the replicas of the cart deployment", files("a.py", "# cart", "z.yml", "kind: Deployment\nname: cart\nreplicas: 2"), "z.yml"},
		{"named test", "test_cart_total fails", files("a.py", "def total(cart): pass", "test_z.py", "def test_cart_total(): pass"), "test_z.py"},
		{"Chinese name", "修复（cartTotal），它算错了。", files("a.go", "package a\nvar x = cartTotal()", "z.go", "package a\nfunc cartTotal() {}"), "z.go"},
		{"Chinese path", "请修改z/x.py：加上日志", files("a/x.py", "pass", "z/x.py", "pass"), "z/x.py"},
		{"Chinese comment", "购物车的总价不对", files("a.py", "# 用户登录", "z.py", "# 计算购物车总价"), "z.py"},
	} {
		t.Run(c.name, func(t *testing.T) { Equal(t, paths(locate(t, c.archive, c.task, 1)), []string{c.want}) })
	}
}

func TestNeighboursOfTheBestFileRise(t *testing.T) {
	archive := files("a/x.py", "# price", "z/x.py", "# price", "z/y.py", "# cart price")
	Equal(t, paths(locate(t, archive, "cart price", 5)), []string{"z/y.py", "z/x.py", "a/x.py"})
}

func TestOtherFilesRankBelowCode(t *testing.T) {
	const text = "# cart cart"
	for path, content := range map[string]string{
		"a_test.py": text, "a.md": text, "a.json": text, "examples/a.py": text, "vendor/a.py": text, "testdata/a.py": text,
		"a.py": "# DO NOT EDIT\n" + text, "a.js": "// " + strings.Repeat("cart ", 1000),
	} {
		t.Run(path, func(t *testing.T) {
			Equal(t, paths(locate(t, files(path, content, "z.py", "# cart"), "cart", 5)), []string{"z.py", path})
		})
	}
}

func TestAskingForTestsRaisesThem(t *testing.T) {
	archive := files("a_test.py", "# cart", "z.md", "cart")
	Equal(t, paths(locate(t, archive, "cart", 1)), []string{"z.md"})
	Equal(t, paths(locate(t, archive, "cart的测试", 1)), []string{"a_test.py"})
}

func TestSymbols(t *testing.T) {
	archive := files("a.py", "def other(): pass\ndef b(): cart\ndef c(): cart\ndef d(): cart, total\ndef cart_total(): pass")
	var names []string
	for _, d := range locate(t, archive, "cart total", 1)[0].Symbols {
		names = append(names, d.Name)
	}
	Equal(t, names, []string{"cart_total", "d", "b"})
}

func TestNothingToFind(t *testing.T) {
	archive := files("a.py", "# the cart")
	for _, task := range []string{"", "the", "unrelated", "\xff。._/"} {
		Equal(t, paths(locate(t, archive, task, 5)), nil)
	}
	Equal(t, paths(locate(t, archive, "cart", 0)), nil)
	Equal(t, paths(locate(t, "", "cart", 5)), nil)
}

// texts is a source that counts what it is asked to parse, and panics if it is searched.
type texts struct {
	graph.Source
	byPath map[string]string
	parsed int
}

func (s *texts) Read(path string) (string, error) { return s.byPath[path], nil }

func (s *texts) File(string) graph.File {
	s.parsed++
	return graph.File{}
}

func TestOrderDoesNotMatterAndFewFilesAreParsed(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), strings.Fields("cart price total tax order user")
	source := &texts{byPath: map[string]string{}}
	var documents []rank.Document
	for i := range 300 {
		path := fmt.Sprintf("p%d/%s.py", i, words[i%len(words)])
		for range random.IntN(5) {
			source.byPath[path] += words[random.IntN(len(words))] + " "
		}
		documents = append(documents, rank.Document{Path: path, Terms: rank.NewTerms(path, []byte(source.byPath[path]))})
	}
	const task = "cart total in tax.py"
	want := rank.Locate(source, documents, task, 100)
	if len(want) != 100 || source.parsed > 24 {
		t.Errorf("got %d hits and parsed %d files", len(want), source.parsed)
	}
	for range 5 {
		random.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
		Equal(t, rank.Locate(source, documents, task, 100), want)
	}
	Equal(t, rank.Locate(source, documents, task, 3), want[:3])
}
