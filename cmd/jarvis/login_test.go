package main

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	. "jarvis/agent/model/modeltest"
	. "jarvis/index/testkit"
)

// prints runs jarvis where there is no workspace, and checks what it prints on either stream.
func (s shell) prints(input, command string, parts ...string) {
	s.T.Helper()
	cmd := s.command("jarvis", strings.Fields(command)...)
	cmd.Dir, cmd.Stdin = s.Home, strings.NewReader(input)
	printed, _ := cmd.CombinedOutput()
	Contains(s.T, string(printed), parts...)
	Lacks(s.T, string(printed), Key)
}

func TestAStoredKeyIsUsedUntilLogout(t *testing.T) {
	t.Parallel()
	s := newShell(t, "", Say("hello"))
	s.Env = append(s.Env, "OPENAI_API_KEY=")
	s.prints("", "login", "no key was given")
	s.prints("two words", "login", "not a key")
	s.prints(Key, "login --provider demo", "takes no key")
	s.prints("\ufeff "+Key+"\r\n", "login", "Stored the login for openai")
	Contains(t, Survey(t, s.Home)["/.config/jarvis/auth/openai.json"], "-rw-------")
	Contains(t, s.jarvis("run", "hi"), "hello")
	s.prints("", "logout", "Forgot the login for openai")
	s.prints("", "--json logout", `"changed":false`)
}

func TestAKeyIsTypedUnseen(t *testing.T) {
	t.Parallel()
	s := newShell(t, "")
	cmd := s.command("jarvis", "login", "--provider", "anthropic")
	screen, err := pty.Start(cmd)
	Check(t, err)
	shown := bufio.NewReader(screen)
	_, err = shown.ReadString(':') // the prompt's end
	Check(t, err)
	_, err = io.WriteString(screen, Key+"\r")
	Check(t, err)
	rest, _ := io.ReadAll(shown) // ends in an error when the process closes its side
	Check(t, cmd.Wait())
	Check(t, screen.Close())
	Lacks(t, string(rest), Key)
	Contains(t, string(rest), "your provider is still openai")
	Contains(t, Read(t, s.Home, ".config/jarvis/auth/anthropic.json"), Key)
}

func TestCtrlCAtTheKeyPromptInterrupts(t *testing.T) {
	t.Parallel()
	for command, answers := range map[string]string{"login": "", "init": "openai\n\n\n"} {
		s := newShell(t, "")
		s.Env = append(s.Env, "OPENAI_API_KEY=")
		cmd := s.command("jarvis", command)
		screen, err := pty.Start(cmd)
		Check(t, err)
		_, err = io.WriteString(screen, answers)
		for shown, part := bufio.NewReader(screen), ""; err == nil && !strings.HasSuffix(part, "(hidden):"); {
			part, err = shown.ReadString(':')
		}
		Check(t, err)
		_, err = io.WriteString(screen, "sk-\x03")
		Check(t, err)
		_, _ = io.ReadAll(screen) // ends in an error when the process closes its side
		Fails(t, cmd.Wait(), "exit status 130")
		Check(t, screen.Close())
	}
}

func TestCodexLoginLeavesTheCLIsAlone(t *testing.T) {
	t.Parallel()
	s, issuer := newShell(t, "", Say("hello")), Issue()
	defer issuer.Close()
	s.Env = append(s.Env, "JARVIS_PROVIDER=codex", "CODEX_ISSUER="+issuer.URL, "CODEX_BASE_URL="+s.Model.URL+"/codex")
	const theirs = `{"tokens": {"access_token": "theirs"}}`
	Write(t, s.Home, ".codex/auth.json", theirs)
	s.prints("", "login --device-code", "not a public API", DeviceCode, "Stored the login for codex")
	Contains(t, s.jarvis("run", "hi"), "hello")
	s.prints("", "logout", "Forgot the login for codex", ".codex/auth.json, which is not Jarvis's to remove")
	Equal(t, Read(t, s.Home, ".codex/auth.json"), theirs)
}
