package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"jarvis/agent/model/codex"
	"jarvis/index/text"
)

// A key is what a provider is paid with.
type key struct {
	value  string
	source string   // a variable or a file; "" if there is no key
	stored bool     // in a file
	others []string // secrets stored beside it
	host   string   // the only one that a stored key is sent to; "" for any
}

type keyFile struct {
	APIKey string `json:"api_key"`
	Host   string `json:"host"`
}

// account names the provider whose key and prices this one has.
func (s Service) account() string { return strings.TrimSuffix(s.Name, "-responses") }

func (s Source) keysDir() string { return filepath.Join(filepath.Dir(s.userFile()), "auth") }

func (s Source) keyFile(service Service) string {
	return filepath.Join(s.keysDir(), service.account()+".json")
}

const codexHomeVariable = "CODEX_HOME"

// codexCLIFile returns where the Codex CLI keeps its login, or "".
func (s Source) codexCLIFile() string {
	if dir := cmp.Or(s.env().Get(codexHomeVariable), filepath.Join(s.env().Get("HOME"), ".codex")); filepath.IsAbs(dir) {
		return filepath.Join(dir, "auth.json")
	}
	return ""
}

// keyFiles returns the real paths of the files in which keys are stored. No tool or command may read them.
func (s Source) keyFiles() (files []string) {
	names := []string{s.codexCLIFile()}
	for _, service := range services {
		names = append(names, s.keyFile(service))
	}
	for _, name := range slices.Compact(names) {
		if file, err := filepath.EvalSymlinks(name); name != "" && err == nil {
			files = append(files, file)
		}
	}
	return files
}

// key returns a provider's key. Of one that was stored for another host, it returns only that host.
func (c Config) key(s Service) (key, error) {
	found, err := c.source.key(s)
	if found.host != "" && !strings.EqualFold(found.host, c.host(s)) {
		return key{host: found.host}, nil
	}
	return found, err
}

// host returns that of a provider's base URL, with its port, or "".
func (c Config) host(s Service) string {
	address, err := url.Parse(c.baseURL(s))
	if err != nil {
		return ""
	}
	return address.Host
}

func (s Source) key(service Service) (key, error) {
	value, variable := s.variable(service.KeyVariable)
	if value == "" {
		return s.storedKey(service)
	} else if !isKey(value) {
		return key{source: variable}, fmt.Errorf("%s holds spaces or other characters that no key has; set it to the key alone", variable)
	}
	return key{value: value, source: variable}, nil
}

func isKey(value string) bool {
	return value != "" && !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (s Source) storedKey(service Service) (key, error) {
	files, read := []string{s.keyFile(service)}, readKey
	if service.SignsIn {
		files, read = append(files, s.codexCLIFile()), readLogin
	}
	for _, file := range files {
		found, err := read(file)
		found.source, found.stored = file, true
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return found, fmt.Errorf("cannot read the stored key: %w; %s", err, found.remedy(service))
		} else if found.value != "" {
			return found, nil
		}
	}
	return key{}, nil
}

func readKey(file string) (key, error) {
	raw, err := os.ReadFile(file)
	var stored keyFile
	if err == nil && (json.Unmarshal(text.Decode(raw), &stored) != nil || !isKey(stored.APIKey)) {
		return key{}, fmt.Errorf(`%s is not JSON of the form {"api_key": "KEY"}`, file)
	}
	return key{value: stored.APIKey, host: stored.Host}, err
}

func readLogin(file string) (key, error) {
	tokens, err := codex.ReadTokens(file)
	return key{value: tokens.Access, others: []string{tokens.Refresh, tokens.ID}}, err
}

func (k key) remedy(s Service) string {
	login := "run `jarvis login --provider " + s.Name + "`"
	switch {
	case k.stored || k.source == "" && s.SignsIn:
		return login
	case k.source == "" && k.host != "":
		return "the stored key is sent only to " + k.host + ", so " + key{}.remedy(s)
	case k.source == "":
		return "set " + s.KeyVariable + ", or " + login
	}
	return "check " + k.source
}

// secrets returns every stored key, whichever provider is chosen.
func (s Source) secrets() []string {
	var secrets []string
	for _, service := range services {
		stored, _ := s.storedKey(service) // what cannot be read cannot leak
		for _, secret := range append(stored.others, stored.value) {
			if secret != "" && service.Name == service.account() {
				secrets = append(secrets, service.KeyVariable+"="+secret)
			}
		}
	}
	return secrets
}

// KeySource returns the variable or file that a provider's key comes from, or "".
func (c Config) KeySource(s Service) string {
	found, _ := c.key(s) // a faulty one has a source too
	return found.source
}

// KeyFile returns where a provider's key or login is stored.
func (c Config) KeyFile(s Service) string { return c.source.keyFile(s) }

// SaveKey stores a provider's key, for the user's eyes and the provider's present host only.
func (c Config) SaveKey(s Service, value string) error {
	if !isKey(value) {
		return errors.New("that is not a key, which is one word of ASCII; give the key alone")
	}
	host := c.host(s)
	if host == "" {
		return fmt.Errorf("a key is stored for one host, and %s has none; set %s to its http or https address first", s.Name, s.URLVariable())
	}
	content, _ := json.Marshal(keyFile{value, host}) // strings always encode
	dir := c.source.keysDir()
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = renameio.WriteFile(c.KeyFile(s), append(content, '\n'), 0o600, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	}
	if err != nil {
		return fmt.Errorf("cannot store the key: %w; set %s instead", err, s.KeyVariable)
	}
	return nil
}

// ForgetKey removes what Jarvis has stored for a provider, and reports whether there was anything.
func (c Config) ForgetKey(s Service) (bool, error) {
	err := os.Remove(c.KeyFile(s))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// CodexLogin returns Jarvis's own login to Codex, which need not exist yet.
func (c Config) CodexLogin() codex.Login {
	t := c.Provider.Codex
	s := services[slices.IndexFunc(services, func(s Service) bool { return s.SignsIn })]
	return codex.Login{
		File: c.KeyFile(s), Service: c.baseURL(s), Issuer: strings.TrimRight(t.Issuer, "/"), RefreshURL: t.RefreshTokenURL,
		Originator: t.Originator, Proxy: c.source.env().Proxy(),
	}
}
