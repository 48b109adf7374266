package guard_test

import (
	"strings"
	"testing"

	"jarvis/agent/guard"
	. "jarvis/index/testkit"
)

func TestScrubHidesWhatIsShapedLikeASecret(t *testing.T) {
	filler := strings.Repeat("x", 16)
	for said, want := range map[string]string{
		"use sk-ant-" + filler + " here":                          "use [hidden] here",
		"AKIA" + strings.ToUpper(filler):                          "[hidden]",
		"eyJ" + filler + "." + filler + ".sig":                    "[hidden]",
		"mysql://root:p@ss@db:3306/shop":                          "mysql://root:[hidden]@db:3306/shop",
		"-H 'Authorization: Bearer " + filler + "'":               "-H 'Authorization: Bearer [hidden]'",
		`{"db_password": "letmein"}`:                              `{"db_password": "[hidden]"}`,
		"PGPASSWORD=letmein psql":                                 "PGPASSWORD=[hidden] psql",
		"the password is hunter2":                                 "the password is [hidden]",
		"数据库密码是abc12345":                                          "数据库密码是[hidden]",
		"a\n-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\nand more": "a\n[hidden]",
	} {
		Equal(t, guard.Scrub(said), want)
	}
	for _, plain := range []string{
		"Add a password reset page", "token = lexer.next()", "see http://localhost:8080/a@b", "API_KEY=$KEY make", "the task-runner-configuration-loader",
	} {
		Equal(t, guard.Scrub(plain), plain)
	}
}
