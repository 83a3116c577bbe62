package source

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	maxDocuments    = 1000 // that a crawl reads
	maxHops         = 250
	maxContext      = 20
	maxUnread       = 50
	parallelFetches = 4
)

// Scope says how far links are followed.
type Scope struct {
	hops int
	// documents is the most to read, with the seeds; 0 sets no limit of its own.
	documents int
	// context makes linked documents context only, and leaves those of other sites unread.
	context bool
}

// ParseScope reads all, primary, primary+1hop or a number of documents. Empty means primary.
func ParseScope(text string) (Scope, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "primary":
		return Scope{hops: 1, context: true}, nil
	case "primary+1hop":
		return Scope{hops: 1}, nil
	case "all":
		return Scope{hops: maxHops}, nil
	}
	if count, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && count > 0 {
		return Scope{hops: maxHops, documents: count}, nil
	}
	return Scope{}, fmt.Errorf("--01a-scope %q is not all, primary, primary+1hop or a number of documents", text)
}

// Crawl follows the links of the documents read so far, nearest and then most
// relevant first. Only those documents lead to other sites, and it stops there.
func (l *Library) Crawl(ctx context.Context, scope Scope, keywords []string) error {
	c := crawl{Library: l, scope: scope, seen: map[string]bool{}, read: map[string]bool{}, room: maxDocuments}
	for _, seed := range l.Documents {
		c.seen[seed.key()], c.read[seed.key()], c.read[seed.SHA256] = true, true, true
	}
	switch {
	case scope.context:
		c.room = maxContext
	case scope.documents > 0:
		c.room = min(c.room, scope.documents-len(l.Documents))
	}
	for hop, level := 1, l.Documents; len(level) > 0; hop++ {
		var wanted []*link
		for _, link := range rankLinks(level, keywords, c.seen) {
			if hop <= scope.hops && (link.near || hop == 1 && !scope.context) {
				wanted = append(wanted, link)
			} else {
				c.unread = append(c.unread, link)
			}
		}
		var err error
		if level, err = c.follow(ctx, wanted); err != nil {
			return err
		}
		if hop == maxHops && len(level) > 0 {
			l.fail("further links", fmt.Errorf("not followed: the limit is %d links from a source", maxHops))
		}
	}
	slices.SortStableFunc(c.unread, byRelevance)
	for _, link := range c.unread[:min(len(c.unread), maxUnread)] {
		l.Unread = append(l.Unread, Redact(link.address))
	}
	return nil
}

type crawl struct {
	*Library
	scope Scope
	// seen holds the keys of the links met, and read the keys and hashes of the documents.
	seen, read map[string]bool
	room       int
	unread     []*link
}

// follow reads links while there is room, and returns the documents whose own links count.
func (c *crawl) follow(ctx context.Context, links []*link) ([]*Document, error) {
	var next []*Document
	for len(links) > 0 && c.room > 0 {
		batch := links[:min(len(links), c.room)]
		links = links[len(batch):]
		documents, failures := make([]*Document, len(batch)), make([]error, len(batch))
		var group errgroup.Group
		group.SetLimit(parallelFetches)
		for i, link := range batch {
			group.Go(func() error {
				documents[i], failures[i] = c.openLink(ctx, link)
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for i, link := range batch {
			if failures[i] != nil {
				c.fail(link.address, failures[i])
			} else if c.keep(documents[i]) && link.near && !c.scope.context {
				next = append(next, documents[i])
			}
		}
	}
	if len(links) > 0 && !c.scope.context && (c.scope.documents == 0 || c.scope.documents > maxDocuments) {
		c.fail(links[0].address, fmt.Errorf("not read, nor %d more: a crawl is limited to %d documents", len(links)-1, maxDocuments))
	}
	c.unread = append(c.unread, links...)
	return next, nil
}

// keep adds a document, unless another address has already led to it.
func (c *crawl) keep(document *Document) bool {
	key := document.key()
	if c.read[key] || c.read[document.SHA256] {
		return false
	}
	c.seen[key], c.read[key], c.read[document.SHA256] = true, true, true
	document.Source, document.Context = Linked, c.scope.context
	c.Documents = append(c.Documents, document)
	c.room--
	return true
}

func (c *crawl) openLink(ctx context.Context, link *link) (*Document, error) {
	if link.url == nil {
		if link.outside {
			return nil, errOutside
		}
		return c.readListed(ctx, link.address, link.from.root, link.from.root)
	}
	page, err := c.Web.Follow(ctx, link.from.page, link.url)
	if err != nil {
		return nil, err
	}
	return c.parsePage(ctx, page)
}
