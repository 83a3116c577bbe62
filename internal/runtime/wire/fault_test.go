package wire

import (
	"net/http"
	"testing"
	"time"

	"speca/internal/runtime/loop"
)

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		status  int
		body    string
		cause   loop.Cause
		message string
	}{
		{429, `{"error":{"message":"m","details":{"error_code":"enforced_spend_limit_reached"}}}`, loop.Fatal, "HTTP 429: m"},
		{429, `{"error":{"message":"m","code":"insufficient_quota"}}`, loop.Fatal, "HTTP 429: m"},
		{429, `[{"error":{"code":429,"message":"m","status":"RESOURCE_EXHAUSTED"}}]`, loop.Throttled, "HTTP 429: m"},
		{400, `[{"error":{"message":"API key not valid."}}]`, loop.Fatal, "HTTP 400: API key not valid."},
		{400, `{"error":{"code":400,"message":"m","type":"exceed_context_size_error"}}`, loop.Overflow, "HTTP 400: m"},
		{400, `{"object":"error","message":"m"}`, loop.Rejected, "HTTP 400: m"},
		{402, `{}`, loop.Fatal, "HTTP 402: {}"},
		{404, `{"error":"model 'x' not found"}`, loop.Fatal, "HTTP 404: model 'x' not found"},
		{404, `{"error":{"message":"No endpoints found that support tool use."}}`, loop.NoTools, "HTTP 404: No endpoints found that support tool use."},
		{429, `{"error":{"message":"m","code":"credit_balance_exhausted"}}`, loop.Fatal, "HTTP 429: m"},
		{429, `{"error":{"message":"m","code":"project_spend_limit_exceeded"}}`, loop.Fatal, "HTTP 429: m"},
		{429, `{"error":{"message":"m","code":"organization_usage_limit_exceeded"}}`, loop.Fatal, "HTTP 429: m"},
		{400, `{"error":{"message":"m","metadata":{"raw":"{\"error\":{\"message\":\"why\"}}"}}}`, loop.Rejected, "HTTP 400: m: why"},
		{413, ``, loop.Overflow, "HTTP 413: "},
		{504, `<html>`, loop.Transient, "HTTP 504: <html>"},
		{400, `{"error":{"message":"m","code":"cyber_policy"}}`, loop.Declined, Declined("cyber_policy", "m").Message},
	} {
		if got := Classify(c.status, nil, []byte(c.body)); got.Cause != c.cause || got.Message != c.message {
			t.Errorf("%d %s: got %+v", c.status, c.body, *got)
		}
	}
}

func TestEachWayOfAskingToSlowDown(t *testing.T) {
	for want, fault := range map[time.Duration]*loop.Fault{
		2 * time.Second:         Classify(402, http.Header{"Retry-After": {"2"}}, []byte(`{"error":{"message":"m"}}`)),
		37 * time.Second:        Classify(429, nil, []byte(`[{"error":{"message":"Quota exceeded.\nPlease retry in 37s."}}]`)),
		2500 * time.Millisecond: StreamFault([]byte(`{"code":"rate_limit_exceeded","message":"Please try again in 2.5s. Visit us."}`)),
		0:                       StreamFault([]byte(`{"type":"overloaded_error","message":"Please try again in a moment."}`)),
	} {
		if fault.Cause != loop.Throttled || fault.RetryAfter != want {
			t.Errorf("got %+v, want a wait of %s", *fault, want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "0.5": time.Second / 2, "1e99": 24 * time.Hour, "-1": 0, "NaN": 0, "soon": 0,
		"Mon, 02 Jan 2006 15:04:05 GMT": 0, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): time.Hour,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}}); got > want || got < want*9/10 {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}
