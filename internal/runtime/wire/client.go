// Package wire is the HTTP that providers have in common: the client, streams, and what an error means.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"speca/internal/runtime/loop"
)

// maxSilence is how long a server may send nothing. Some models think that long before their first byte.
const maxSilence = 15 * time.Minute

// Endpoint is a server and the key for it.
type Endpoint struct {
	URL, Key string
	Client   *http.Client
}

// NewEndpoint prepares for many long requests to url. It follows no
// redirect, since that would hand the code and the key to another address.
func NewEndpoint(url, key string) Endpoint {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 1024
	transport.ResponseHeaderTimeout = maxSilence
	return Endpoint{url, key, &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Fetch decodes the JSON at path into result, after posting body unless that is nil.
func (e Endpoint) Fetch(ctx context.Context, path string, body, result any) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	stream, err := e.Open(ctx, path, body)
	if err != nil {
		return err
	}
	defer stream.Close()
	return json.NewDecoder(stream).Decode(result)
}

// Open posts body to path as JSON, or gets path if body is nil, and returns the body of a successful response.
func (e Endpoint) Open(ctx context.Context, path string, body any) (io.ReadCloser, error) {
	method, encoded := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if encoded, err = Encode(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, e.URL+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, loop.Faultf(loop.Fatal, "%v", err)
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	response, err := e.Client.Do(request)
	if err != nil {
		return nil, TransportFault(err)
	}
	return Body(response)
}

// Encode is json.Marshal without the escapes for HTML, which bloat source code.
func Encode(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, loop.Faultf(loop.Rejected, "encoding the request: %v", err)
	}
	return buffer.Bytes(), nil
}

// Body returns the body of a successful response, or the fault that the response stands for.
func Body(response *http.Response) (io.ReadCloser, error) {
	body := &watched{response.Body, time.AfterFunc(maxSilence, func() { response.Body.Close() })}
	ok, page := response.StatusCode == http.StatusOK, strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if ok && !page {
		return body, nil
	}
	defer body.Close()
	if ok {
		return nil, loop.Faultf(loop.Fatal, "the address gives a web page, not an API")
	}
	text, _ := io.ReadAll(io.LimitReader(body, 64<<10)) // the status says enough if this fails
	return nil, Classify(response.StatusCode, response.Header, text)
}

// watched is a body that is closed when it stays silent for too long.
type watched struct {
	io.ReadCloser
	timer *time.Timer
}

func (w *watched) Read(p []byte) (int, error) {
	w.timer.Reset(maxSilence)
	return w.ReadCloser.Read(p)
}

// Close first reads the end of the stream, if it comes at once, so that the connection can be used again.
func (w *watched) Close() error {
	w.timer.Reset(50 * time.Millisecond)
	_, _ = io.CopyN(io.Discard, w.ReadCloser, 4096)
	w.timer.Stop()
	return w.ReadCloser.Close()
}
