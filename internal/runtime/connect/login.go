package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"speca/internal/plain"
)

// Env is a user's environment.
type Env func(name string) string

func (e Env) get(name string) string { return strings.TrimSpace(e(name)) }

// configFile is the path of a file in the user's configuration, or empty if there is no home for it.
// A relative directory is ignored, since it could lie in the target.
func (e Env) configFile(name string) string {
	for _, dir := range []string{e("XDG_CONFIG_HOME"), filepath.Join(e("HOME"), ".config")} {
		if filepath.IsAbs(dir) {
			return filepath.Join(dir, "speca", name)
		}
	}
	return ""
}

// LoginFile is where the login is saved.
func (e Env) LoginFile() string { return e.configFile("auth.json") }

// Login is what `speca auth login` saves.
type Login struct {
	// Runtime is used when none is named.
	Runtime string `json:"runtime"`
	// Keys are by runtime.
	Keys map[string]string `json:"api_keys,omitempty"`
}

// Login reads the saved login, which is empty if there is none.
func (e Env) Login() (Login, error) {
	var login Login
	data, err := plain.ReadFile(e.LoginFile())
	if errors.Is(err, fs.ErrNotExist) {
		return login, nil
	}
	if err != nil {
		return login, err
	}
	if json.Unmarshal(data, &login) != nil { // its error could quote part of a key
		return Login{}, fmt.Errorf("%s is not valid JSON of a login; move it away and run `speca auth login`", e.LoginFile())
	}
	return login, nil
}

// SaveLogin makes service the default, with key if that is not empty. Keys of other services are kept.
func (e Env) SaveLogin(service Service, key string) error {
	path := e.LoginFile()
	if path == "" {
		return errors.New("there is nowhere to save the login; set HOME or XDG_CONFIG_HOME")
	}
	if err := checkKey(key, "what you entered"); err != nil {
		return err
	}
	login, err := e.Login()
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && login.Runtime == "" { // another program's, such as the original SPECA's
		if err := renameio.WriteFile(path+".old", old, 0o600); err != nil {
			return err
		}
	}
	if login.Keys == nil {
		login.Keys = map[string]string{}
	}
	if login.Runtime = service.Name; key != "" {
		login.Keys[service.Name] = key
	}
	data, err := json.MarshalIndent(login, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) { // the new file keeps the old one's mode
		return err
	}
	return renameio.WriteFile(path, append(data, '\n'), 0o600)
}

func checkKey(key, source string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }) {
		return fmt.Errorf("%s is not a key: it has a space, a quotation mark or a character outside ASCII; copy the key again", source)
	}
	return nil
}
