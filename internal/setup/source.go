// Package setup makes an audit's scope from what a user has at hand: a scope
// file, a list of paths, or the page of a contest or bounty.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/spec/fetch"
	"speca/internal/spec/format"
	"speca/internal/spec/source"
	"speca/internal/target"
)

// Source is a file or address that was read: a Scope, or else a Page for a model to Draft one from.
type Source struct {
	Scope record.Scope
	Page  string
}

// Read reads a file or URL.
func Read(ctx context.Context, name, cacheDir string) (Source, error) {
	data, contentType, err := load(ctx, name)
	var read Source
	if err == nil {
		read, err = parse(ctx, format.Parser{CacheDir: cacheDir}, name, contentType, data)
	}
	if err != nil {
		return Source{}, fmt.Errorf("scope %s: %w", source.Redact(name), err)
	}
	return read, nil
}

// CheckSource catches a mistyped file name without reading anything. No name is no mistake.
func CheckSource(name string) error {
	if name = strings.TrimSpace(name); name == "" || strings.Contains(name, "://") {
		return nil
	}
	_, err := os.Stat(name)
	return err
}

func load(ctx context.Context, name string) (data []byte, contentType string, err error) {
	address, err := url.Parse(name)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		data, err = os.ReadFile(name)
		return data, "", err
	}
	client := fetch.New(fetch.Options{})
	defer client.Close()
	page, err := client.Seed(ctx, address)
	if err != nil {
		return nil, "", err
	}
	return page.Body, page.ContentType, nil
}

func parse(ctx context.Context, parser format.Parser, name, contentType string, data []byte) (Source, error) {
	text := plain.Decode(data)
	if strings.EqualFold(path.Ext(name), ".json") || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		scope, err := target.ParseScope(text)
		return Source{Scope: scope}, err
	}
	if scope, isList, err := parseList(string(text)); isList {
		return Source{Scope: target.WithDefaults(scope)}, err
	}
	document, err := parser.Parse(ctx, name, contentType, data)
	if err != nil {
		return Source{}, err
	}
	var page strings.Builder
	for _, block := range document.Blocks {
		if block.Kind == format.Heading {
			page.WriteString("\n# ")
		}
		fmt.Fprintln(&page, strings.TrimSpace(block.Label+" "+block.Text))
	}
	if page.Len() == 0 {
		return Source{}, errors.New("it has no text; if the page needs a browser, copy its text to a file and give that")
	}
	return Source{Page: page.String()}, nil
}

// parseList reads a scope.txt: a path to a line, with # for comments. A path
// may have spaces in it if it ends like a source file or a directory.
func parseList(text string) (scope record.Scope, isList bool, err error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		entry, _, _ := strings.Cut(" "+line, " #")
		entry = strings.Trim(strings.TrimPrefix(strings.TrimSpace(entry), "- "), " \t`\",")
		switch {
		case entry == "":
		case strings.ContainsAny(entry, "<>:") || strings.ContainsAny(entry, " \t") && target.Language(entry) == "" && !strings.HasSuffix(entry, "/"):
			return record.Scope{}, false, nil
		default:
			if !strings.Contains(entry, "*") {
				entry = "./" + entry
			}
			if fault := target.AddPath(&scope, entry, true); fault != nil {
				err = errors.Join(err, fmt.Errorf("line %d: %w", i+1, fault))
			}
		}
	}
	if len(scope.InPaths) == 0 && err == nil {
		err = errors.New("it lists no path")
	}
	return scope, true, err
}
