package config

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	. "jarvis/index/testkit"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// A file is refused by name, or gives values in range, and the same ones with a byte-order mark, CRLF and blank lines.
func FuzzSettings(f *testing.F) {
	f.Add("[provider]\nname = 'kimi'\nmodel = 'm'\n\n[provider.kimi]\nprice.input = 1.5\n[limits]\nfiles = 10\n")
	f.Add("[verify]\ncommands = ['''\nmake\nmake test''']\n[mcp_servers]\na = 'serve --stdio'\nb = { url = 'https://example.com' }\n")
	f.Add("[approval]\nmode = “ask”\nallow = ['make *']\n[learning]\nembedding_model = 'e'\nembedding_url = ':'\n")
	home := f.TempDir()
	file := Source{Environ: []string{"HOME=" + home}}.userFile()
	load := func(t *testing.T, content string) (Config, error) {
		Write(t, "", file, content)
		return Load(Source{Environ: []string{"HOME=" + home}}, "")
	}
	f.Fuzz(func(t *testing.T, content string) {
		c, err := load(t, content)
		if err != nil {
			Fails(t, err, file)
			return
		}
		usual := defaults()
		for i, s := range c.settings() {
			if !s.inRange() && !s.value.Equal(usual.settings()[i].value) {
				t.Errorf("%s is %v", s.key, s.value)
			}
		}
		if !utf8.ValidString(content) || strings.ContainsAny(content, "\r\ufeff") {
			return
		}
		windows := strings.ReplaceAll("\n \n"+content+"\n\n", "\n", "\r\n")
		for _, resaved := range []string{"\ufeff" + windows, string(text.UTF16LE.Encode(windows))} {
			saved, err := load(t, resaved)
			Check(t, err)
			Equal(t, saved.Settings(), c.Settings())
			Equal(t, saved.MCPServers(), c.MCPServers())
		}
	})
}

// Any argument that is quoted as for a shell reaches its server whole, and any text at all gives servers that can be started, or an error.
func FuzzServersVariable(f *testing.F) {
	f.Add("a=serve --only x,y,b=https://example.com/mcp")
	f.Add(`it's "a" $HOME ~ *.md {1,2}`)
	f.Add(`a=KEY=1 '' serve`)
	read := func(value string) (map[string]MCPServer, error) {
		c := Config{source: Source{Environ: []string{serversVariable + "=" + value}}}
		err := c.readServersVariable()
		return c.servers, err
	}
	f.Fuzz(func(t *testing.T, written string) {
		servers, err := read(written)
		if err != nil {
			Fails(t, err, serversVariable)
		}
		for prefix, s := range servers {
			if prefix != Prefix(prefix) || (s.Command == "") == (s.URL == "") {
				t.Errorf("%q is %+v", prefix, s)
			}
		}
		quoted, err := syntax.Quote(written, syntax.LangPOSIX)
		if err != nil || strings.Contains(written, ",") && strings.Contains(written, "=") || strings.HasSuffix(quoted, ",") { // those separate servers
			return
		}
		servers, err = read("a=serve " + quoted + ", b=https://example.com")
		Check(t, err)
		Equal(t, servers["a"].MCPServer, wire.MCPServer{Command: "serve", Args: []string{written}})
		Equal(t, servers["b"].URL, "https://example.com")
	})
}

func FuzzNoPasswordIsShown(f *testing.F) {
	f.Add("ann", "p@ss/word#1")
	f.Add("", "two words")
	f.Add("ann", "//")
	f.Fuzz(func(t *testing.T, user, password string) {
		if !strings.ContainsFunc(user, func(r rune) bool { return !unicode.IsLetter(r) }) {
			Equal(t, withoutPassword("postgres://"+user+":"+password+"@host/db"), "postgres://"+user+":xxxxx@host/db")
		}
	})
}
