package target

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

// IsSecret reports whether a file's name is one under which keys and passwords
// are kept. Code is never a secret by name: credentials.go is audited.
func IsSecret(file string) bool {
	file = strings.ToLower("/" + file)
	name := path.Base(file)
	if Language(name) != "" {
		return false
	}
	switch extension := path.Ext(name); extension {
	case ".env", ".envrc", ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".gpg", ".tfvars", ".tfstate",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".secret", ".secrets", ".mnemonic":
		return true
	case "", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".hex", ".properties", ".xml":
		switch strings.TrimSuffix(name, extension) {
		case "credentials", ".credentials", "secret", "secrets", ".secrets", "password", "passwords", "mnemonic", "keystore", "kubeconfig",
			"jwt", "jwtsecret", "nodekey", "private_key", "privatekey", "service-account", "service_account", "_netrc":
			return true
		}
	}
	for _, prefix := range []string{".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "client_secret", "utc--"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return hasSuffix(name, ".tfstate.backup", ".tfvars.json", "-keypair.json") || anyDir(path.Dir(file), isSecretDir)
}

func isSecretDir(name string) bool {
	switch name {
	case ".ssh", ".aws", ".gnupg", ".kube", ".docker", ".secrets":
		return true
	}
	return false
}

var (
	privateKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?-----END `)
	})
	keyMaterial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{40,}=*`) })
)

// MaskKeys hides the body of each private key that is pasted into text. Lines
// keep their numbers, and code between two markers stays as it is.
func MaskKeys(text []byte) []byte {
	if !bytes.Contains(text, []byte("PRIVATE KEY")) {
		return text
	}
	return privateKey().ReplaceAllFunc(text, func(block []byte) []byte {
		return keyMaterial().ReplaceAllLiteral(block, []byte("(key withheld)"))
	})
}
