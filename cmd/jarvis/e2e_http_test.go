//go:build e2e

package main

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/store/storetest"
	. "jarvis/index/testkit"
)

// httpExamples returns the code blocks of docs/http.md that are in a language.
func httpExamples(t *testing.T, language string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(Read(t, "../..", "docs/http.md"), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

func httpShop(t *testing.T) shell {
	s := newShell(t, "-- cart.py --\ndef total():\n    return 10\n-- old.py --\nfrom cart import total\ntotal()\n",
		Say("It returns 10."),
		Use("fs.edit", Args{"path": "cart.py", "old_string": "return 10", "new_string": "return 12"}), Say("Taxed."),
		Use("shell.exec", Args{"command": "rm old.py"}), Use("user.ask", Args{"question": "Anything else?"}), Say("Deleted, 完成."))
	s.Env = append(s.Env, "JARVIS_VERIFY=off")
	return s
}

type servedHTTP struct{ URL, Link, Token string }

// serveHTTP runs `jarvis serve` until the test ends, and then expects Ctrl-C to stop it.
func serveHTTP(t *testing.T, s shell, flags ...string) (served servedHTTP) {
	cmd := s.command("jarvis", append([]string{"serve", "--json", "--addr", "127.0.0.1:0"}, flags...)...)
	cmd.Stderr, cmd.Cancel = t.Output(), func() error { return cmd.Process.Signal(os.Interrupt) }
	stdout, err := cmd.StdoutPipe()
	Check(t, err)
	Check(t, cmd.Start())
	t.Cleanup(func() { Equal(t, exitCode(cmd.Wait()), exitInterrupted) })
	Check(t, json.NewDecoder(stdout).Decode(&served))
	return served
}

func runHTTPExamples(t *testing.T, s shell, env ...string) {
	run := func(typed, program string, args ...string) string {
		cmd := s.command(program, args...)
		cmd.Env, cmd.Stdin = append(cmd.Env, env...), strings.NewReader(typed)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	var outputs []string
	for _, example := range httpExamples(t, "sh") {
		outputs = append(outputs, run("", "bash", "-euo", "pipefail", "-c", example))
	}
	Equal(t, len(outputs), 4)
	Equal(t, outputs[0], "It returns 10.\n")
	Contains(t, outputs[1], `"type":"delta"`, `"conversation":"tax"`, "\n+    return 12\n")
	Contains(t, Read(t, s.Root, "cart.py"), "return 12")
	Contains(t, outputs[1], outputs[2])
	Contains(t, outputs[2], "id: 4\n", `"type":"done"`)
	Lacks(t, outputs[2], "id: 3\n")
	Contains(t, outputs[3], `"path":"old.py"`)

	Contains(t, run("y\nno more\n", "python3", "-X", "utf8", "-c", httpExamples(t, "python")[0]), "rm old.py [y/n]", "Anything else?", "Deleted, 完成.\nconversation ")
	Contains(t, s.Model.Last().Results()[1], "no more")
	Contains(t, s.jarvis("diff"), "+++ /dev/null")
}

func TestE2ETheHTTPExamples(t *testing.T) {
	s := httpShop(t)
	served := serveHTTP(t, s)
	runHTTPExamples(t, s, "URL="+served.URL, "JARVIS_TOKEN="+served.Token)
	Lacks(t, s.jarvis("logs")+s.jarvis("status", "--all"), served.Token)
}

func TestE2EServeTakesItsFlagsAndOutlivesItsDaemon(t *testing.T) {
	s := newShell(t, "", Use("shell.exec", Args{"command": "env"}), Say("listed"))
	served := serveHTTP(t, s, "--model", "chosen", "--approval", "auto")
	s.jarvis("stop") // the next has the token in its own environment
	out, err := s.command("curl", "-sS", "--oauth2-bearer", served.Token, served.URL+"/v1/chat/completions", "--json", `{"messages":[{"role":"user","content":"x"}]}`).Output()
	Check(t, err)
	Contains(t, string(out), "listed", "PATH=")
	Lacks(t, string(out), "JARVIS_TOKEN", served.Token)
	Equal(t, s.Model.Last().Model, "chosen")

	out, err = s.command("jarvis", "serve", "--addr", strings.TrimPrefix(served.URL, "http://")).CombinedOutput()
	Equal(t, exitCode(err), exitFailed)
	Contains(t, string(out), "in use", "--addr")
}

func TestE2ETheTeamSetUpBehindATLSProxy(t *testing.T) {
	store, s, dir := storetest.Postgres(t), httpShop(t), t.TempDir()
	var plain net.ListenConfig
	plain.SetMultipathTCP(false) // nginx would swap such a socket for its own, and reset whoever had connected
	listener, err := plain.Listen(t.Context(), "tcp", "127.0.0.1:0")
	Check(t, err)
	public := listener.Addr().String()
	Write(t, s.Home, ".config/jarvis/config.toml", strings.ReplaceAll(httpExamples(t, "toml")[0], "jarvis.example.com", public))
	s.Env = append(s.Env, "JARVIS_DB_URL="+store.URL, "JARVIS_TOKEN=the-teams-token-0123456789")
	served := serveHTTP(t, s)

	certificate := filepath.Join(dir, "cert.pem")
	Check(t, s.command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=jarvis", "-addext", "subjectAltName=IP:127.0.0.1",
		"-keyout", filepath.Join(dir, "key.pem"), "-out", certificate).Run())
	startNginx(t, dir, listener.(*net.TCPListener), strings.NewReplacer("listen 443", "listen "+public, "/etc/jarvis", dir, "http://127.0.0.1:7001", served.URL).Replace(httpExamples(t, "nginx")[0]))

	runHTTPExamples(t, s, "URL=https://"+public, "SSL_CERT_FILE="+certificate, "CURL_CA_BUNDLE="+certificate)
	signedIn, err := s.command("curl", "-sSi", "--cacert", certificate, strings.Replace(served.Link, served.URL, "https://"+public, 1)).Output()
	Check(t, err)
	Contains(t, string(signedIn), "303", "Secure")

	colleague := newShell(t, "")
	colleague.Env = append(colleague.Env, "JARVIS_DB_URL="+store.URL, "JARVIS_DB_WORKSPACE=shop")
	Contains(t, colleague.jarvis("conversations"), "Add tax to the total")
}

// startNginx hands it the listener, as nginx does to its own successor, so that no port is guessed and nothing is waited for.
func startNginx(t *testing.T, dir string, listener *net.TCPListener, block string) {
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		block += kind + "_temp_path " + dir + ";\n"
	}
	own := ""
	if os.Getuid() == 0 { // its default group need not exist
		own = "user root root; "
	}
	Write(t, dir, "nginx.conf", own+"daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\nhttp {\naccess_log off;\n"+block+"}\n")
	socket, err := listener.File()
	Check(t, err)
	cmd := exec.CommandContext(t.Context(), "nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = []string{"NGINX=3;"}, []*os.File{socket}, t.Output()
	Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	Check(t, errors.Join(socket.Close(), listener.Close()))
}
