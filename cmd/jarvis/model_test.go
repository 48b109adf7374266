//go:build model

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/renameio/v2"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	. "jarvis/index/testkit"
)

// The first of these that the hub serves is used, unless MODEL names another.
var smallModels = []string{"Qwen/Qwen3-0.6B", "Qwen/Qwen2.5-0.5B-Instruct", "HuggingFaceTB/SmolLM2-135M-Instruct"}

// A real model behind real servers. How many tasks it does is reported. The test fails only if a turn does, for another reason than the model's.
func TestRealModel(t *testing.T) {
	cache, samples := os.Getenv("MODEL_DIR"), must(filepath.Abs("../../testdata/model"))
	name, dir := download(t, cache)
	t.Log("the model is", name)

	// Ollama converts the weights, for llama.cpp too.
	ollama := freeAddress(t)
	env := []string{"HOME=" + cache, "OLLAMA_HOST=" + ollama, "OLLAMA_NO_CLOUD=1", "PATH=" + os.Getenv("PATH")}
	serve(t, "http://"+ollama, env, "ollama", "serve")
	Write(t, dir, "Modelfile", Read(t, samples, "Modelfile"))
	create := exec.Command("sh", "-c", "ollama create small >/dev/null && ollama show small --modelfile")
	create.Dir, create.Env = dir, env
	weights := regexp.MustCompile(`(?m)^FROM (/.*)$`).FindSubmatch(must(create.Output()))[1]

	llama := freeAddress(t)
	host, port, _ := net.SplitHostPort(llama)
	serve(t, "http://"+llama+"/health", env, "llama-server", "--offline", "--model", string(weights), "--host", host, "--port", port,
		"--ctx-size", "8192", "--parallel", "1", "--temp", "0", "--chat-template-file", filepath.Join(samples, "chatml.jinja"))

	// Jarvis is not told llama.cpp's window, and has to learn it.
	for _, via := range []struct{ name, provider, address, more string }{
		{"llama.cpp", "openai", llama + "/v1", ""},
		{"llama.cpp-responses", "openai-responses", llama + "/v1", ""},
		{"llama.cpp-messages", "anthropic", llama, ""},
		{"ollama", "ollama", ollama, "context_tokens = 8192\n"},
	} {
		settings := fmt.Sprintf("[provider]\nname = %[1]q\n[provider.%[1]s]\nbase_url = 'http://%s'\noutput_tokens = 200\n%s", via.provider, via.address, via.more)
		t.Run(via.name, func(t *testing.T) {
			doTasks(t, Read(t, samples, "tasks.txtar"), settings, filepath.Join(cache, "logs", via.name))
		})
	}
}

func doTasks(t *testing.T, archive, settings, logs string) {
	done, tasks := 0, strings.Split(strings.TrimSpace(Read(t, Dir(t, archive), "tasks.txt")), "\n")
	for i, line := range tasks {
		task := strings.Split(line, " | ")
		s := newShell(t, archive+"-- long.txt --\n"+strings.Repeat("one more line of no interest at all\n", 1500)+"zebra\n")
		Check(t, os.Remove(filepath.Join(s.Root, "tasks.txt")))
		Write(t, s.Home, ".config/jarvis/config.toml", settings)
		s.Env = append(s.Env, "OPENAI_BASE_URL=", "OPENAI_API_KEY=", "JARVIS_MODEL=small", "JARVIS_VERIFY=off")
		log, _ := s.command("jarvis", "run", "--json", "--approval", "auto", "--max-iterations", "6", task[0]).Output() // the log says how it ended
		s.jarvis("stop")
		Write(t, logs, fmt.Sprint(i+1, ".jsonl"), string(log))

		var answer, end string
		var usage event.Usage
		calls := 0
		for line := range strings.Lines(string(log)) {
			var e event.Event
			Check(t, json.Unmarshal([]byte(line), &e))
			switch data := e.Data.(type) {
			case event.AssistantMessage:
				answer, calls = data.Content, calls+len(data.ToolCalls)
			case event.Usage:
				usage = usage.Plus(data)
			case event.Done:
				end = data.Outcome
			case event.Error:
				if end = "no answer"; !strings.Contains(data.Message, "output limit") && !strings.Contains(data.Message, "were empty") {
					end = "failed"
					t.Errorf("task %d: %s", i+1, data.Message)
				}
			}
		}
		if end == "" || usage.InputTokens == 0 {
			t.Errorf("task %d has no end, or no usage", i+1)
		}
		if task[1] != "answer" {
			content, _ := os.ReadFile(filepath.Join(s.Root, task[1])) // it may not have been made
			answer = string(content)
		}
		right := calls > 0 && regexp.MustCompile(task[2]).MatchString(answer)
		if right {
			done++
		}
		t.Logf("%2d right: %-5t %-10s %d calls, %s", i+1, right, end, calls, phrase.Usage(usage))
	}
	t.Logf("%d of %d tasks done; the logs are in %s", done, len(tasks), logs)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func download(t *testing.T, cache string) (name, dir string) {
	candidates := smallModels
	if named := os.Getenv("MODEL"); named != "" {
		candidates = []string{named}
	}
	for _, name := range candidates {
		dir, err := filepath.Join(cache, name), error(nil)
		for _, file := range []string{"config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"} {
			if _, missing := os.Stat(filepath.Join(dir, file)); missing != nil && err == nil {
				err = downloadFile(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")+"/"+name+"/resolve/main/"+file, filepath.Join(dir, file))
			}
		}
		if err == nil {
			return name, dir
		}
		t.Logf("%s is not to be had: %v", name, err)
	}
	t.Fatal("no model could be downloaded")
	return "", ""
}

func downloadFile(address, file string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // only read
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the hub says %s", response.Status)
	}
	content, err := io.ReadAll(response.Body)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return err
	}
	return renameio.WriteFile(file, content, 0o644)
}

func freeAddress(t *testing.T) string {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	Check(t, free.Close())
	return free.Addr().String()
}

// serve runs a server until the test ends, and waits until an address of it answers.
func serve(t *testing.T, ready string, env []string, program string, arguments ...string) {
	server, exited := exec.CommandContext(t.Context(), program, arguments...), make(chan struct{})
	var log strings.Builder
	server.Env, server.Stderr = env, &log
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it ends its own children
	Check(t, server.Start())
	go func() { _ = server.Wait(); close(exited) }()
	t.Cleanup(func() { <-exited })
	for {
		if response, err := http.Get(ready); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return
		}
		select {
		case <-exited:
			t.Fatalf("%s ended:\n%s", program, &log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
