package source

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/spec/format"
	"speca/internal/target"
)

// link is a place that one or more documents point to.
type link struct {
	from    *Document
	address string
	url     *url.URL // nil for a file
	// near is set for a file, and for a page of the site that links to it.
	near bool
	// outside is set for a file that a link may not lead to.
	outside            bool
	keywords, mentions int
}

// key is the same for every way of naming one document.
func (d *Document) key() string {
	if d.page == nil {
		return target.RealPath(d.Address)
	}
	return d.Address
}

// rankLinks gives the links of documents that are not yet seen, most relevant first, and marks them seen.
func rankLinks(documents []*Document, keywords []string, seen map[string]bool) []*link {
	var links []*link
	fresh := map[string]*link{}
	for _, document := range documents {
		for _, written := range document.Links {
			found, key := resolve(document, written.Target)
			if found == nil {
				continue
			}
			if !seen[key] {
				seen[key], fresh[key] = true, found
				links = append(links, found)
			}
			if link := fresh[key]; link != nil {
				link.mentions++
				link.keywords = max(link.keywords, countKeywords(written, keywords))
			}
		}
	}
	slices.SortStableFunc(links, byRelevance)
	return links
}

func byRelevance(a, b *link) int { return cmp.Or(b.keywords-a.keywords, b.mentions-a.mentions) }

func countKeywords(written format.Link, keywords []string) int {
	text, count := strings.ToLower(written.Text+" "+written.Target), 0
	for _, keyword := range keywords {
		if keyword = strings.ToLower(strings.TrimSpace(keyword)); keyword != "" && strings.Contains(text, keyword) {
			count++
		}
	}
	return count
}

// resolve finds where a link leads. It gives nil for one that cannot lead to a document.
func resolve(from *Document, target string) (found *link, key string) {
	address, err := url.Parse(strings.TrimSpace(target))
	if err != nil {
		return nil, ""
	}
	if from.page == nil && address.Scheme == "" && address.Host == "" {
		return resolveFile(from, address.Path)
	}
	base := &url.URL{}
	if from.page != nil {
		if base, err = url.Parse(from.Address); err != nil {
			return nil, ""
		}
	}
	start, err := base.Parse(from.Base)
	if err != nil {
		start = base
	}
	address = rawAddress(start.ResolveReference(address))
	address.Fragment, address.RawFragment, address.User = "", "", nil
	if address.Scheme != "http" && address.Scheme != "https" || slices.Contains(assets, strings.ToLower(path.Ext(address.Path))) {
		return nil, ""
	}
	return &link{from: from, address: address.String(), url: address, near: site(address) == site(base)}, address.String()
}

var assets = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".css", ".js", ".json", ".zip", ".gz", ".tgz", ".mp4", ".py", ".go", ".rs", ".sol", ".c", ".h"}

// site is the host, or the repository on a host that serves everyone's.
func site(address *url.URL) string {
	if parts := strings.SplitN(address.Path, "/", 4); address.Host == "raw.githubusercontent.com" && len(parts) == 4 {
		return path.Join(address.Host, parts[1], parts[2])
	}
	return strings.ToLower(address.Host)
}

// resolveFile follows a relative link. One that leaves the document's own
// directory may lead only to a file of the same format that is not hidden.
func resolveFile(from *Document, address string) (found *link, key string) {
	if !format.Known(address) || path.IsAbs(address) {
		return nil, ""
	}
	name := filepath.Join(filepath.Dir(from.Address), filepath.FromSlash(address))
	key = target.RealPath(name)
	relative, inRoot := under(from.root, key)
	if inRoot && !IsDocument(filepath.Base(key)) && format.Known(key) {
		return nil, "" // a licence or the like
	}
	_, sibling := under(filepath.Dir(target.RealPath(from.Address)), key)
	allowed := sibling || inRoot && IsDocument(relative) && filepath.Ext(key) == filepath.Ext(from.Address)
	return &link{from: from, address: name, near: true, outside: !allowed}, key
}
