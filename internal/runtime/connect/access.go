package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"speca/internal/runtime/claudecli"
)

// ErrNoModel means that no runtime was named and no credential selects one.
var ErrNoModel = errors.New("no model is configured")

// NoKey is the Credential of a server that is given none.
const NoKey = "no key"

// Access is how a service is reached.
type Access struct {
	Service
	// Address is a URL, or the path of a program.
	Address string
	// Credential says where the key comes from, in words.
	Credential string
	// Local says that the server is on this machine or a private network.
	Local bool
	key   string
}

// Destination is the address without any password in it.
func (a Access) Destination() string {
	if address, err := url.Parse(a.Address); err == nil && a.Program == "" {
		return address.Redacted()
	}
	return a.Address
}

// CheckLogin asks a service that is a program whether it is logged in.
func (a Access) CheckLogin(ctx context.Context) error {
	if a.Program == "" {
		return nil
	}
	return claudecli.Provider{Program: a.Address}.CheckLogin(ctx)
}

// String says where calls go, and with which credential.
func (a Access) String() string {
	return fmt.Sprintf("%s (%s), with %s", a.Name, a.Destination(), a.Credential)
}

// Choose finds how to reach the named runtime. With no name, only the saved
// login or ANTHROPIC_API_KEY selects one: code goes nowhere that the user did not pick.
func (e Env) Choose(name string) (Access, error) {
	if name == "" {
		login, err := e.Login()
		if err != nil {
			return Access{}, err
		}
		if name = login.Runtime; name == "" && e.get("ANTHROPIC_API_KEY") == "" {
			return Access{}, ErrNoModel
		}
	}
	service, known := Find(cmp.Or(name, "anthropic"))
	if !known {
		return Access{}, fmt.Errorf("there is no runtime %q; see `speca run --list-runtimes`", name)
	}
	return e.Reach(service)
}

// Reach finds the address and the key of a service. It sends nothing and runs nothing.
func (e Env) Reach(service Service) (Access, error) {
	variable := service.Prefix + "_API_KEY"
	a := Access{Service: service, key: e.get(variable), Credential: "the key in " + variable}
	if service.Program != "" {
		var err error
		if a.Address, err = exec.LookPath(cmp.Or(e.get("SPECA_CLAUDE"), service.Program)); err == nil {
			a.Address, err = filepath.Abs(a.Address) // it runs in another directory
		}
		if err != nil {
			return a, fmt.Errorf("%w; install Claude Code, or give its path in SPECA_CLAUDE", err)
		}
		if a.key == "" {
			a.Credential = "its own login"
		}
		if gateway, err := url.Parse(e.get(service.Prefix + "_BASE_URL")); err == nil && gateway.Host != "" {
			a.Credential, a.Local = a.Credential+", through "+gateway.Redacted(), isLocal(gateway.Hostname())
		}
		return a, nil
	}
	address, err := e.address(service)
	if err != nil {
		return a, err
	}
	a.Address, a.Local = strings.TrimRight(address.String(), "/"), isLocal(address.Hostname())
	if a.key == "" {
		login, err := e.Login()
		if err != nil {
			return a, err
		}
		a.key, a.Credential = strings.TrimSpace(login.Keys[service.Name]), "the key in "+e.LoginFile()
	}
	switch {
	case a.key != "":
		return a, checkKey(a.key, "the value of "+a.Credential)
	case a.needsKey():
		return a, fmt.Errorf("%s needs a key; set %s, or run `speca auth login --runtime %[1]s`", service.Name, variable)
	}
	a.Credential = NoKey
	return a, nil
}

func (a Access) needsKey() bool {
	if a.Local {
		return a.keyless == nowhere
	}
	return a.keyless != selfHosted || a.Address == a.URL
}

func (e Env) address(service Service) (*url.URL, error) {
	variable := service.Prefix + "_BASE_URL"
	text := e.get(variable)
	if service.Name == "ollama" {
		if text == "" {
			variable, text = "OLLAMA_HOST", ollamaHost(e.get("OLLAMA_HOST"))
		}
		text = strings.TrimSuffix(strings.TrimRight(text, "/"), "/v1") // the compatible API lies below the native one
	}
	address, err := url.Parse(cmp.Or(text, service.URL))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.RawQuery != "" {
		return nil, fmt.Errorf("%s must be an http or https address without a query, such as %s", variable, service.URL)
	}
	return address, nil
}

// ollamaHost completes OLLAMA_HOST, which may leave out the scheme, the host or the port.
func ollamaHost(text string) string {
	switch {
	case text == "" || strings.Contains(text, "://"):
		return text
	case text == "ollama.com":
		return "https://" + text
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = strings.Trim(text, "[]/"), "11434"
	}
	return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
}

func isLocal(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && (ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified())
}
