package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/temoto/robotstxt"
)

type robotsRules = *robotstxt.RobotsData

// checkRobots applies a site's robots.txt as RFC 9309 says: a missing one
// allows everything, and one that the server fails to give allows nothing.
func (c *Client) checkRobots(ctx context.Context, r request) error {
	if !r.crawled {
		return nil
	}
	address := &url.URL{Scheme: r.url.Scheme, Host: r.url.Host, Path: "/robots.txt"}
	rules, err := c.robots.get(address.String(), func() (robotsRules, error) {
		page, err := c.download(ctx, request{url: address, typed: r.typed})
		if status, ok := errors.AsType[StatusError](err); ok && status < 500 {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		rules, _ := robotstxt.FromBytes(page.Body) // what does not parse holds no rules
		return rules, nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("reading robots.txt: %w", err)
	case rules != nil && !rules.TestAgent(r.url.RequestURI(), userAgent):
		return errors.New("the site's robots.txt disallows it; to read it, give it as a source")
	}
	return nil
}
