package shadow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	. "jarvis/index/testkit"
)

func TestOnlyAWholePathIsMapped(t *testing.T) {
	for _, want := range []string{
		"@ @/a '@' -I@/lib A=@:@/b >@/log file://@/a \x1b[1;31m@/a [@]",
		"@/app/main.py @/src/app /opt/app /app2 ./app ~/app $PWD/app ${X}/app $(pwd)/app */app a//app",
	} {
		Equal(t, replacePath(strings.ReplaceAll(want, "@", "/app"), "/app", "@"), want)
	}
}

// Text that is mapped into a mirror and out again is as it was.
func FuzzReplacePath(f *testing.F) {
	const root, mirror = "/src/shop", "/cache/tree/shop"
	f.Add("cc -I/src/shop/lib /src/shop2 /x/src/shop ../src/shop '/src/shop' A=/src/shop:/src/shop/b \x1b[1m/src/shop")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, mirror) {
			t.Skip("it names the mirror already")
		}
		Equal(t, replacePath(replacePath(text, root, mirror), mirror, root), text)
	})
}

// In whatever pieces output comes, the model gets its head and tail, and its start is saved.
func FuzzOutput(f *testing.F) {
	const shown, saved = 20, 50
	f.Add(strings.Repeat("line\n", 20), uint8(6))
	f.Add("short", uint8(0))
	f.Add(strings.Repeat("长", 20), uint8(1))
	f.Fuzz(func(t *testing.T, printed string, size uint8) {
		dir := t.TempDir()
		output := NewOutput(dir, shown, saved)
		defer output.Close()
		for piece := range slices.Chunk([]byte(printed), int(size)+1) {
			output.Add(string(piece))
		}
		read := output.Read()
		files, err := os.ReadDir(dir)
		Check(t, err)
		if len(printed) <= shown {
			Equal(t, []any{read, len(files)}, []any{printed, 0})
			return
		}
		head, tail := shown/2, shown/2
		if len(printed) != utf8.RuneCountInString(printed) || !utf8.ValidString(printed) { // a character that the gap splits goes with it
			head, tail = head-utf8.UTFMax+1, tail-utf8.UTFMax+1
		}
		Equal(t, strings.HasPrefix(read, printed[:head]) && strings.HasSuffix(read, printed[len(printed)-tail:]), true)
		Contains(t, read, "\n[cut", filepath.Join(dir, files[0].Name()))
		Equal(t, Read(t, dir, files[0].Name()), printed[:min(len(printed), saved)])
	})
}
