package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
	"unicode"

	"code.dny.dev/ssrf"
)

// Network resolves names and opens connections.
type Network interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

type machineNetwork struct {
	*net.Resolver
	*net.Dialer
}

// guard keeps links and redirects away from private addresses. It resolves each
// name once and connects to what it checked, so a name cannot change in between.
type guard struct {
	network   Network
	transport *http.Transport
	addresses memo[[]netip.Addr]
	public    *ssrf.Guardian
}

func newGuard(network Network) *guard {
	g := &guard{network: network, public: ssrf.New(ssrf.WithAnyPort())}
	g.transport = &http.Transport{DialContext: g.dial, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 4, ResponseHeaderTimeout: 30 * time.Second}
	if network == nil {
		g.network = machineNetwork{net.DefaultResolver, &net.Dialer{Timeout: 15 * time.Second}}
		g.transport.Proxy = http.ProxyFromEnvironment
	}
	return g
}

func (g *guard) check(ctx context.Context, r request) error {
	if r.url.Scheme != "http" && r.url.Scheme != "https" {
		return fmt.Errorf("%s is not a web address", r.url.Redacted())
	}
	if r.typed {
		return nil
	}
	addresses, err := g.resolve(ctx, r.url.Hostname())
	if err != nil {
		return err
	}
	for _, address := range addresses {
		address, family := address.Unmap(), "tcp6"
		if address.Is4() {
			family = "tcp4"
		}
		if g.public.Safe(family, netip.AddrPortFrom(address, 443).String(), nil) != nil {
			return fmt.Errorf("%s is a private or local address; to read it, give it as a source", r.url.Host)
		}
	}
	return nil
}

func (g *guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		// The transport would dial another spelling than the one that was checked.
		return nil, fmt.Errorf("%s is not an ASCII host name; give its xn-- form", host)
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	return g.addresses.get(host, func() ([]netip.Addr, error) { return g.network.LookupNetIP(ctx, "ip", host) })
}

func (g *guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := g.resolve(ctx, host)
	for _, address := range addresses {
		var connection net.Conn
		if connection, err = g.network.DialContext(ctx, network, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return connection, nil
		}
	}
	if err == nil {
		err = errors.New("no address for " + host)
	}
	return nil, err
}

// memo computes a value once for each key.
type memo[V any] struct{ entries sync.Map }

func (m *memo[V]) get(key string, compute func() (V, error)) (V, error) {
	entry, _ := m.entries.LoadOrStore(key, sync.OnceValues(compute))
	return entry.(func() (V, error))()
}
