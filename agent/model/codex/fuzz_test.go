package codex

import (
	"testing"

	. "jarvis/index/testkit"
)

func TestALoginAsPeopleSaveIt(t *testing.T) {
	dir := t.TempDir()
	Write(t, dir, "auth.json", "\ufeff\r\n{\r\n\r\n"+`"tokens": {"access_token": "mine"}`+"\r\n}\r\n\r\n")
	tokens, err := ReadTokens(dir + "/auth.json")
	Check(t, err)
	Equal(t, tokens.Access, "mine")
}

// Whatever the file held, tokens that are written over it can be read back.
func FuzzLoginFile(f *testing.F) {
	f.Add("\ufeff" + `{"tokens": {"id_token": "e30.e30.x", "access_token": "old", "account_id": "mine"}, "last_refresh": "2026-01-01T00:00:00Z"}`)
	f.Add(`{"tokens": null}`)
	f.Add(`null`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		Write(t, dir, "auth.json", content)
		before, err := ReadTokens(dir + "/auth.json")
		if err != nil {
			Fails(t, err, "is not a login")
			return
		}
		Write(t, dir, "auth.json", string(Tokens{Access: "new", Refresh: "next"}.writeOver([]byte(content))))
		after, err := ReadTokens(dir + "/auth.json")
		Check(t, err)
		Equal(t, []any{after.Access, after.Refresh, after.ID, after.AccountID, after.expired()}, []any{"new", "next", before.ID, before.AccountID, false})
	})
}
