package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestRateLimit(t *testing.T) {
	reset := strconv.FormatInt(time.Now().Unix()+100, 10)
	for _, c := range []struct {
		status  int
		header  http.Header
		seconds float64
		limited bool
	}{
		{403, http.Header{"Retry-After": {"30"}}, 30, true},
		{403, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}, 101, true},
		{429, nil, 60, true},
		{403, http.Header{"X-Ratelimit-Remaining": {"9"}, "X-Ratelimit-Reset": {reset}}, 0, false},
		{200, http.Header{"Retry-After": {"30"}}, 0, false},
	} {
		wait, limited := rateLimit(&http.Response{StatusCode: c.status, Header: c.header})
		if limited != c.limited || limited && (wait.Seconds() > c.seconds || wait.Seconds() < c.seconds-20) {
			t.Errorf("%d %v: got %s, %t", c.status, c.header, wait, limited)
		}
	}
}

func TestPostIsRepeatedOnlyAfterARateLimit(t *testing.T) {
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies = append(bodies, string(body))
		w.Header().Set("Retry-After", "0")
		w.WriteHeader([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusOK}[len(bodies)-1])
	}))
	defer server.Close()
	_, err := new(Client).JSON(t.Context(), Request{Method: http.MethodPost, URL: server.URL, Body: io.NewSectionReader(strings.NewReader("x"), 0, 1)}, nil)
	if !IsStatus(err, http.StatusBadGateway) || strings.Join(bodies, ",") != "x,x" {
		t.Errorf("got %v after %q", err, bodies)
	}
}
