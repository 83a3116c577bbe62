// Package web calls HTTP services at the pace that they ask for.
package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"speca/internal/plain"
)

// maxAnswer is the most that is read into memory from one response.
const maxAnswer = 256 << 20

// Client sends one request at a time.
type Client struct {
	// Pause is the time left between requests.
	Pause time.Duration
	// Progress, if set, is told of every wait for a service.
	Progress func(format string, args ...any)

	last time.Time
}

// Request is one call.
type Request struct {
	Method, URL string // the method defaults to GET
	Token       string // sent as a bearer token
	Header      http.Header
	JSON        any               // the body, or else
	Body        *io.SectionReader // this
}

// StatusError is an answer other than success.
type StatusError struct {
	Code    int
	message string
}

func (e *StatusError) Error() string { return e.message }

// IsStatus reports whether err is an answer with that status.
func IsStatus(err error, code int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == code
}

// JSON sends a request and decodes the answer into result, unless that is nil.
func (c *Client) JSON(ctx context.Context, request Request, result any) (http.Header, error) {
	var body bytes.Buffer
	header, err := c.Copy(ctx, request, &body, maxAnswer)
	if err != nil || result == nil {
		return header, err
	}
	if err := json.Unmarshal(body.Bytes(), result); err != nil {
		return nil, fmt.Errorf("%s did not answer in the expected form: %w", request.URL, err)
	}
	return header, nil
}

// Text gets a page.
func (c *Client) Text(ctx context.Context, url string) (string, error) {
	var body bytes.Buffer
	_, err := c.Copy(ctx, Request{URL: url}, &body, maxAnswer)
	return body.String(), err
}

// Copy sends a request and writes the answer, of at most limit bytes, to w.
func (c *Client) Copy(ctx context.Context, request Request, w io.Writer, limit int64) (http.Header, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Until(c.last.Add(c.Pause))):
	}
	defer func() { c.last = time.Now() }()

	outgoing, err := request.build(ctx)
	if err != nil {
		return nil, err
	}
	response, err := c.retrying(outgoing.Method).Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	where := outgoing.URL.Host + outgoing.URL.Path // a query may hold a signature
	if response.StatusCode/100 != 2 {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 300))
		return nil, &StatusError{response.StatusCode, fmt.Sprintf("%s %s: %s: %s", outgoing.Method, where, response.Status, plain.Line(string(reason)))}
	}
	if _, err := io.Copy(w, http.MaxBytesReader(nil, response.Body, limit)); err != nil {
		return nil, fmt.Errorf("reading at most %d bytes from %s: %w", limit, where, err)
	}
	return response.Header, nil
}

func (r Request) build(ctx context.Context) (*retryablehttp.Request, error) {
	header := http.Header{"User-Agent": {"speca-bench"}}
	if r.Token != "" {
		header.Set("Authorization", "Bearer "+r.Token)
	}
	var body any
	if r.JSON != nil {
		encoded, err := json.Marshal(r.JSON)
		if err != nil {
			return nil, err
		}
		body = encoded
		header.Set("Content-Type", "application/json")
	} else if r.Body != nil {
		body = r.Body
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, r.Method, r.URL, body)
	if err != nil {
		return nil, err
	}
	if r.Body != nil {
		request.ContentLength = r.Body.Size()
	}
	maps.Copy(header, r.Header)
	request.Header = header
	return request, nil
}

var transport = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.ResponseHeaderTimeout = 2 * time.Minute
	return t
}()

// retrying repeats any request that a rate limit turned away, and other
// failures unless the request is a POST, which may have taken effect.
func (c *Client) retrying(method string) *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: transport},
		RetryMax:     4,
		RetryWaitMin: time.Second,
		RetryWaitMax: time.Minute,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if _, limited := rateLimit(response); limited || method == http.MethodPost {
				return limited, ctx.Err()
			}
			return retryablehttp.DefaultRetryPolicy(ctx, response, err)
		},
		Backoff: func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
			wait, limited := rateLimit(response)
			if !limited {
				wait = retryablehttp.DefaultBackoff(least, most, attempt, response)
			}
			if c.Progress != nil {
				c.Progress("the service is busy or out of reach; trying again in %s", wait.Round(time.Second))
			}
			return wait
		},
	}
}

// rateLimit says how long a response asks the client to wait. The order is
// GitHub's: Retry-After, then the time of the reset, then a minute.
func rateLimit(response *http.Response) (wait time.Duration, limited bool) {
	if response == nil || response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusForbidden {
		return 0, false
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return max(0, time.Until(time.Unix(reset+1, 0))), true
	}
	return time.Minute, response.StatusCode == http.StatusTooManyRequests
}
