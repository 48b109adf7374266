package store

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

// A password that is not percent-encoded may be refused, but is never taken for a part that errors show.
func FuzzServerAddress(f *testing.F) {
	for _, password := range []string{"secret", "p@ss", "1/secret", "1?secret", "1#secret", "%zz", "a b"} {
		f.Add(password)
	}
	f.Fuzz(func(t *testing.T, password string) {
		u, name, err := parseServer("mysql://" + url.UserPassword("u", password).String() + "@host:1/db?tls=true")
		Check(t, err)
		read, _ := u.User.Password()
		Equal(t, []string{name, read}, []string{"mysql://host:1/db", password})
		if _, name, err = parseServer("mysql://u:" + password + "@host:1/db"); err == nil {
			Equal(t, name, "mysql://host:1/db")
		}
	})
}

// Whatever a file holds, it is refused by name, or else its whole lines are read and a new one can follow them.
func FuzzLines(f *testing.F) {
	f.Add("{\"format\":1}\n{\"todo\":{}}\n{\"to")
	f.Add("\ufeff\r\n[1]\r\n \r\n2")
	f.Add("1\n{\n2\n")
	dir := f.TempDir()
	read := func() (values []string, file lineFile, err error) {
		file, err = readLines(filepath.Join(dir, "log"), func(value json.RawMessage) bool {
			values = append(values, string(value))
			return true
		})
		return values, file, err
	}
	f.Fuzz(func(t *testing.T, content string) {
		var want []string
		broken := false
		for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
			if json.Valid([]byte(line)) {
				want = append(want, strings.TrimSpace(line))
			} else if strings.TrimSpace(line) != "" && strings.HasSuffix(line, "\n") {
				broken = true
			}
		}
		Write(t, dir, "log", content)
		values, file, err := read()
		if broken {
			Fails(t, err, "log is damaged (line ")
			return
		}
		Check(t, err)
		Equal(t, values, want)
		_, err = file.with("next")
		Check(t, err)
		values, _, err = read()
		Check(t, err)
		Equal(t, values, append(want, `"next"`))
	})
}
