package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// testNetwork connects every address to one test server, and notes what was dialled.
type testNetwork struct {
	server  *httptest.Server
	mutex   sync.Mutex
	dialled []string
	lookups int
}

const publicAddress = "93.184.216.34"

func (n *testNetwork) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	public, private := netip.MustParseAddr(publicAddress), netip.MustParseAddr("10.0.0.5")
	switch host {
	case "intranet.test", "localhost":
		return []netip.Addr{private}, nil
	case "mixed.test":
		return []netip.Addr{public, private}, nil
	case "rebinding.test":
		if n.lookups++; n.lookups > 1 {
			return []netip.Addr{private}, nil
		}
	}
	return []netip.Addr{public}, nil
}

func (n *testNetwork) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.dialled = append(n.dialled, address)
	return new(net.Dialer).DialContext(ctx, network, n.server.Listener.Addr().String())
}

func serve(t *testing.T, handler http.HandlerFunc) *testNetwork {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &testNetwork{server: server}
}

func redirecting(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
	}
}

func parse(address string) *url.URL {
	parsed, _ := url.Parse(address)
	return parsed
}

func TestLinksAndRedirectsStayPublic(t *testing.T) {
	network := serve(t, redirecting)
	client := New(Options{Network: network})
	seed, err := client.Seed(t.Context(), parse("http://public.test/"))
	if err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{
		"http://127.0.0.1/", "http://localhost:8080/", "http://169.254.169.254/", "http://192.168.0.1/", "http://0.0.0.0/", "http://[::1]/",
		"http://[::ffff:10.0.0.1]/", "http://[fd00::1]/", "http://intranet.test/", "http://mixed.test/", "http://ｌocalhost/", "file:///spec.md",
	} {
		if _, err := client.Follow(t.Context(), seed, parse(address)); err == nil {
			t.Errorf("followed a link to %s", address)
		}
		if _, err := client.Seed(t.Context(), parse("http://public.test/?to="+url.QueryEscape(address))); err == nil {
			t.Errorf("followed a redirect to %s", address)
		}
	}
	if _, err := client.Follow(t.Context(), seed, parse("http://rebinding.test/")); err != nil {
		t.Error(err)
	}
	if dialled := slices.Compact(network.dialled); !slices.Equal(dialled, []string{publicAddress + ":80"}) {
		t.Errorf("dialled %v", dialled)
	}
}

func TestATypedSiteMayBePrivate(t *testing.T) {
	client := New(Options{Network: serve(t, redirecting), SnapshotDir: t.TempDir()})
	seed, err := client.Seed(t.Context(), parse("http://intranet.test/?to=/a"))
	if err != nil || seed.URL != "http://intranet.test/a" {
		t.Fatal(seed, err)
	}
	if _, err := client.Follow(t.Context(), seed, parse("http://intranet.test/b")); err != nil {
		t.Error(err)
	}
	if _, err := client.Follow(t.Context(), seed, parse("http://intranet.test:81/b")); err == nil {
		t.Error("followed a link to another port")
	}
	if _, err := client.Follow(t.Context(), nil, parse("http://intranet.test/b")); err == nil {
		t.Error("a link from elsewhere got the snapshot")
	}
}

func TestSnapshots(t *testing.T) {
	version, directory := 0, t.TempDir()
	network := serve(t, func(w http.ResponseWriter, _ *http.Request) { version++; fmt.Fprint(w, version) })
	expect := func(refresh bool, want string) {
		t.Helper()
		page, err := New(Options{Network: network, SnapshotDir: directory, Refresh: refresh}).Seed(t.Context(), parse("http://public.test/"))
		if err != nil || string(page.Body) != want {
			t.Fatalf("got %+v, %v; want %s", page, err, want)
		}
	}
	expect(false, "1")
	expect(false, "1")
	expect(true, "2")
	files, _ := filepath.Glob(filepath.Join(directory, "*"))
	data, _ := os.ReadFile(files[0])
	if err := os.WriteFile(files[0], append(data, "damage"...), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(false, "3")
}

func TestRetries(t *testing.T) {
	for _, test := range []struct{ status, retryAfter, requests int }{{503, 0, maxAttempts}, {429, 3600, 1}, {404, 0, 1}} {
		requests := 0
		client := New(Options{Network: serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests++; test.retryAfter > 0 {
				w.Header().Set("Retry-After", fmt.Sprint(test.retryAfter))
			}
			w.WriteHeader(test.status)
		})})
		client.backoff = time.Millisecond
		if _, err := client.Seed(t.Context(), parse("http://public.test/")); !errors.Is(err, StatusError(test.status)) || requests != test.requests {
			t.Errorf("%+v: %v after %d requests", test, err, requests)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	client := New(Options{Network: serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, MaxSize+1)) })})
	if _, err := client.Seed(t.Context(), parse("http://public.test/")); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Error(err)
	}
}
