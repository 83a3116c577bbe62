// Package fetch gets pages from the web politely and safely, and keeps a
// snapshot of each so that later runs need no network.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// MaxSize is the size in bytes of the largest page that is read.
const MaxSize = 64 << 20

const (
	userAgent    = "speca"
	maxRedirects = 10
	maxAttempts  = 4
	maxWait      = time.Minute
	timeout      = 2 * time.Minute
)

// Options configure a Client.
type Options struct {
	// SnapshotDir keeps what was fetched. If it is empty, nothing is kept.
	SnapshotDir string
	// Refresh fetches again what has a snapshot.
	Refresh bool
	// Network replaces the machine's own.
	Network Network
}

// Page is a fetched document.
type Page struct {
	URL         string `json:"url"` // after redirects
	ContentType string `json:"content_type"`
	Body        []byte `json:"-"`
	// Typed is set on pages of a site that the user named, which alone may have a private address.
	Typed bool `json:"typed"`
}

// StatusError is a server's refusal.
type StatusError int

func (e StatusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e)))
	if e == http.StatusUnauthorized || e == http.StatusForbidden {
		text += "; if it needs a login, save the document and give the file"
	}
	return text
}

// Client fetches pages. It is safe for concurrent use.
type Client struct {
	snapshots snapshots
	refresh   bool
	guard     *guard
	robots    memo[robotsRules]
	// backoff is the first wait after a failure for which the server names none.
	backoff time.Duration
}

// New makes a Client.
func New(options Options) *Client {
	return &Client{snapshots: snapshots(options.SnapshotDir), refresh: options.Refresh, guard: newGuard(options.Network), backoff: 250 * time.Millisecond}
}

// Close drops idle connections.
func (c *Client) Close() { c.guard.transport.CloseIdleConnections() }

// request is an address with what may be done to get it.
type request struct {
	url *url.URL
	// typed allows a private address.
	typed bool
	// crawled puts the request under robots.txt.
	crawled bool
}

// Seed gets an address that the user gave.
func (c *Client) Seed(ctx context.Context, address *url.URL) (*Page, error) {
	return c.get(ctx, request{url: address, typed: true})
}

// Follow gets an address found in a page, or in a local file if from is nil.
// A failure is kept like a page, so that a later run gives the same result at once.
func (c *Client) Follow(ctx context.Context, from *Page, address *url.URL) (*Page, error) {
	next := request{url: address, crawled: true}
	if from != nil && from.Typed {
		origin, err := url.Parse(from.URL)
		next.typed = err == nil && sameSite(origin, address)
	}
	return c.get(ctx, next)
}

func (c *Client) get(ctx context.Context, r request) (*Page, error) {
	old, failure := c.snapshots.load(r)
	switch {
	case !c.refresh && old != nil:
		return old, nil
	case !c.refresh && failure != "":
		return nil, errors.New(failure)
	}
	page, err := c.download(ctx, r)
	if err == nil {
		return page, c.snapshots.save(r, page)
	}
	if r.crawled && old == nil && ctx.Err() == nil {
		err = errors.Join(err, c.snapshots.saveFailure(r, err))
	}
	return nil, err
}

// download follows redirects, each of which is judged as a link is.
func (c *Client) download(ctx context.Context, r request) (*Page, error) {
	for range maxRedirects + 1 {
		if err := c.guard.check(ctx, r); err != nil {
			return nil, err
		}
		if err := c.checkRobots(ctx, r); err != nil {
			return nil, err
		}
		answer, err := c.retry(ctx, r.url)
		if err != nil {
			return nil, err
		}
		location := answer.header.Get("Location")
		switch {
		case answer.status == http.StatusOK:
			return &Page{URL: r.url.Redacted(), ContentType: answer.header.Get("Content-Type"), Body: answer.body, Typed: r.typed}, nil
		case answer.status/100 != 3 || location == "":
			return nil, StatusError(answer.status)
		}
		next, err := r.url.Parse(location)
		if err != nil {
			return nil, fmt.Errorf("bad redirect: %w", err)
		}
		next.Fragment = ""
		r.url, r.typed = next, r.typed && sameSite(r.url, next)
	}
	return nil, fmt.Errorf("more than %d redirects; they may form a loop", maxRedirects)
}

// sameSite reports whether to is served where from is, or is its secure version.
func sameSite(from, to *url.URL) bool {
	return strings.EqualFold(from.Host, to.Host) && (from.Scheme == to.Scheme || to.Scheme == "https")
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// retry asks again while the server is busy or cuts its answer short, and waits as long as it is told.
func (c *Client) retry(ctx context.Context, address *url.URL) (response, error) {
	for attempt := 1; ; attempt++ {
		answer, err := c.send(ctx, address)
		transient := answer.status == http.StatusTooManyRequests || answer.status >= 500 ||
			errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
		wait := retryAfter(answer.header, c.backoff<<(attempt-1))
		if !transient || attempt == maxAttempts || wait > maxWait {
			return answer, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return response{}, ctx.Err()
		}
	}
}

func retryAfter(header http.Header, otherwise time.Duration) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return otherwise
}

func (c *Client) send(ctx context.Context, address *url.URL) (response, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return response{}, err
	}
	outgoing.Header.Set("User-Agent", userAgent)
	if password, ok := address.User.Password(); ok {
		outgoing.SetBasicAuth(address.User.Username(), password)
	}
	incoming, err := c.guard.transport.RoundTrip(outgoing)
	if err != nil {
		return response{}, err
	}
	defer incoming.Body.Close()
	body, err := io.ReadAll(io.LimitReader(incoming.Body, MaxSize+1))
	if len(body) > MaxSize {
		return response{}, fmt.Errorf("larger than the limit of %d MB", MaxSize>>20)
	}
	return response{incoming.StatusCode, incoming.Header, body}, err
}
