package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"speca/internal/spec/fetch"
	"speca/internal/target"
)

// testWeb serves pages from memory.
type testWeb map[string]string

func (w testWeb) Seed(_ context.Context, address *url.URL) (*fetch.Page, error) {
	body, ok := w[address.String()]
	if !ok {
		return nil, fetch.StatusError(http.StatusNotFound)
	}
	return &fetch.Page{URL: address.String(), Body: []byte(body)}, nil
}

func (w testWeb) Follow(ctx context.Context, _ *fetch.Page, address *url.URL) (*fetch.Page, error) {
	return w.Seed(ctx, address)
}

func addresses(l *Library) []string {
	var all []string
	for _, document := range l.Documents {
		if all = append(all, document.Address); document.Context {
			all[len(all)-1] += " (context)"
		}
	}
	return all
}

func TestShorthandsAndGitHub(t *testing.T) {
	const raw = "https://raw.githubusercontent.com/"
	for source, want := range map[string]string{
		"rfc6455":  "https://www.rfc-editor.org/rfc/rfc6455.txt",
		"RFC 0793": "https://www.rfc-editor.org/rfc/rfc793.txt",
		"eip-7594": raw + "ethereum/EIPs/master/EIPS/eip-7594.md",
		"ERC20":    raw + "ethereum/ERCs/master/ERCS/erc-20.md",
		"https://github.com/o/r/blob/main/a/b.md#x":    raw + "o/r/main/a/b.md",
		"https://github.com/o/r/tree/release/v1/specs": raw + "o/r/release/v1/specs/a.md",
	} {
		library := &Library{Web: testWeb{want: "It waits.", "https://api.github.com/repos/o/r/git/trees/release/v1?recursive=1": `{"tree": [
			{"path": "README.md", "type": "blob"}, {"path": "specs", "type": "tree"}, {"path": "specs/a.md", "type": "blob"},
			{"path": "specs/a.png", "type": "blob"}, {"path": "specs2/b.md", "type": "blob"}]}`}}
		if err := library.Add(t.Context(), 0, source); err != nil || !slices.Equal(addresses(library), []string{want}) {
			t.Errorf("%s: %v, %v", source, addresses(library), err)
		}
	}
}

func TestSplit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my spec, v2.md")
	write(t, file, "")
	for given, want := range map[string][]string{
		"https://a.test/x, https://b.test/y\nrfc1,": {"https://a.test/x", "https://b.test/y", "rfc1"},
		"https://a.test/x https://b.test/y":         {"https://a.test/x", "https://b.test/y"},
		"https://a.test/x,y,https://b.test":         {"https://a.test/x,y", "https://b.test"},
		"RFC 6455,RFC 7519":                         {"RFC 6455", "RFC 7519"},
		"no such file.md":                           {"no such file.md"},
		file:                                        {file},
		" ":                                         nil,
	} {
		if got := Split([]string{given}); !slices.Equal(got, want) {
			t.Errorf("%q: %q", given, got)
		}
	}
}

func TestScopes(t *testing.T) {
	const site, other = "https://a.test/", "https://b.test/x.md"
	web := testWeb{
		site + "seed.md": "[one](1.md) [Handshake](2.md#top) [other](" + other + ") [logo](l.png) [file](file:///x.md) [self](#a)",
		site + "1.md":    "[three](3.md)", site + "2.md": "Two.", site + "3.md": "Three.", other: "[y](y.md)",
	}
	for text, want := range map[string]struct{ read, unread []string }{
		"":             {[]string{site + "2.md (context)", site + "1.md (context)"}, []string{other}},
		"primary+1hop": {[]string{site + "2.md", site + "1.md", other}, []string{site + "3.md"}},
		"all":          {[]string{site + "2.md", site + "1.md", other, site + "3.md"}, nil},
		"2":            {[]string{site + "2.md"}, []string{site + "1.md", other}},
	} {
		library := crawlFrom(t, web, site+"seed.md", text)
		if !slices.Equal(addresses(library)[1:], want.read) || !slices.Equal(library.Unread, want.unread) || library.Failures != nil {
			t.Errorf("%q: read %v, left %v, failed %v", text, addresses(library), library.Unread, library.Failures)
		}
	}
	if _, err := ParseScope("0"); err == nil {
		t.Error("a scope of no documents was accepted")
	}
}

func TestLocalLinksStayInTheSpecification(t *testing.T) {
	top := t.TempDir()
	root := filepath.Join(top, "repo")
	seed := filepath.Join(root, "new", "a.md")
	write(t, seed, "[1](../old/my%20a.md) [2](../../private.md) [3](../.notes/b.md) [4](link.md) [5](../keys.txt) [6](gone.md) [7]("+top+"/private.md)")
	for _, name := range []string{".git/HEAD", "old/my a.md", "../private.md", ".notes/b.md", "keys.txt"} {
		write(t, filepath.Join(root, name), name)
	}
	if err := os.Symlink(filepath.Join(top, "private.md"), filepath.Join(root, "new", "link.md")); err != nil {
		t.Skip(err)
	}
	for source, failures := range map[string]int{seed: 4, filepath.Dir(seed): 5} {
		library := crawlFrom(t, nil, source, "all")
		if !slices.Equal(addresses(library), []string{seed, filepath.Join(root, "old", "my a.md")}) || len(library.Failures) != failures {
			t.Errorf("read %v, failed %v", addresses(library), library.Failures)
		}
	}
}

func TestSecretsAndSymbolicLinks(t *testing.T) {
	top := target.RealPath(t.TempDir())
	at := func(name string) string { return filepath.Join(top, name) }
	key := strings.Repeat("Ab1+", 16)
	for _, name := range []string{"private.md", "repo/.env", "repo/b.md", "repo/docs/passwords.txt", "repo/docs/a.md", "specs/a.md"} {
		write(t, at(name), name+" [1](passwords.txt) [2](../../private.md)\n\n-----BEGIN PRIVATE KEY-----\n"+key+"\n-----END PRIVATE KEY-----")
	}
	for link, to := range map[string]string{
		"repo/docs/in.md": "repo/b.md", "repo/docs/out.md": "private.md", "repo/docs/alias.txt": "repo/docs/passwords.txt",
		"repo/env.md": "repo/.env", "repo/up": ".", "specs/out.md": "private.md", "mine.md": "private.md",
	} {
		if err := os.Symlink(at(to), at(link)); err != nil {
			t.Skip(err)
		}
	}
	for source, want := range map[string]string{
		"repo/docs": "repo/docs/a.md repo/docs/in.md", "repo/docs/a.md": "repo/docs/a.md", "repo/docs/in.md": "repo/docs/in.md",
		"specs": "specs/a.md", "mine.md": "mine.md", "repo/docs/passwords.txt": "repo/docs/passwords.txt",
		"repo/docs/out.md": "", "repo/docs/alias.txt": "", "repo/env.md": "", "repo/up": "", "repo/up/private.md": "",
	} {
		library := &Library{Target: at("repo")}
		err := errors.Join(library.Add(t.Context(), 0, at(source)), library.Crawl(t.Context(), Scope{hops: 1}, nil))
		if got := strings.ReplaceAll(strings.Join(addresses(library), " "), top+"/", ""); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: read %q, %v", source, got, err)
		}
		for _, document := range library.Documents {
			if text := fmt.Sprint(document.Blocks); strings.Contains(text, key) || !strings.Contains(text, "key withheld") {
				t.Errorf("%s: the key is not masked in %s", source, text)
			}
		}
	}
}

func TestCited(t *testing.T) {
	got := Cited([]string{"See EIP-20 and RFC 2119.", "RFC6455, rfc 6455; no source1."})
	if strings.Join(got, " ") != "rfc6455 eip-20" {
		t.Error(got)
	}
}

func crawlFrom(t *testing.T, web Web, source, scopeText string) *Library {
	t.Helper()
	library := &Library{Web: web}
	scope, err := ParseScope(scopeText)
	if err == nil {
		err = library.Add(t.Context(), 0, source)
	}
	if err == nil {
		err = library.Crawl(t.Context(), scope, []string{"handshake"})
	}
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
