package guard

import (
	"path"
	"slices"
	"strings"
)

// A secrecy is what a file's name says of it.
type secrecy int

const (
	notSecret           secrecy = iota
	secretUnlessFixture         // tests need their keys
	secret
)

var (
	secretNames = bySecrecy(
		`.netrc _netrc .git-credentials .pypirc .pgpass .htpasswd .vault-token .dockercfg .s3cfg .dev.vars .secrets
		terraform.tfstate.backup`,
		`id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk kubeconfig secring.gpg .credentials.json
		credentials.json credentials.toml credentials.yaml credentials.yml credentials.csv credentials.ini
		secrets.json secrets.toml secrets.yaml secrets.yml client_secret.json client_secrets.json
		service-account.json service_account.json serviceaccountkey.json application_default_credentials.json`)
	secretExtensions = bySecrecy(".env .tfstate .kdbx", ".pem .key .p8 .p12 .pfx .ppk .jks .keystore .keytab")
)

func bySecrecy(always, unlessFixture string) map[string]secrecy {
	table := map[string]secrecy{}
	for _, name := range strings.Fields(always) {
		table[name] = secret
	}
	for _, name := range strings.Fields(unlessFixture) {
		table[name] = secretUnlessFixture
	}
	return table
}

func kindOf(name string) secrecy {
	name = strings.ToLower(name)
	kind := max(secretNames[name], secretExtensions[path.Ext(name)])
	if strings.HasPrefix(name, ".env.") {
		kind = secret
	}
	if kind != notSecret && isHarmless(name, kind) {
		return notSecret
	}
	return kind
}

// isHarmless picks out templates, source code, public keys and certificates.
func isHarmless(name string, kind secrecy) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	says := command{args: words}.mentions
	if kind == secret {
		return says("example examples sample template tmpl tpl dist defaults schema") ||
			among(path.Ext(name), ".go .py .rs .js .mjs .cjs .ts .md") || among(name, "process.env import.meta.env")
	}
	stem := words[:len(words)-1]
	private := slices.ContainsFunc(stem, func(word string) bool { return strings.HasPrefix(word, "priv") })
	return !private && (says("pub public pubkey publickey") ||
		path.Ext(name) == ".pem" && !says("key") && says("ca cacert cacerts cert certs certificate certificates chain fullchain bundle roots crt csr"))
}
