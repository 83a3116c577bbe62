package wire

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"speca/internal/runtime/loop"
)

// Servers share no error codes, so these are the codes and phrases, in lower case, that each uses.
var (
	overflowSigns = []string{"prompt is too long", "context_length_exceeded", "exceed_context_size", "context length", "context window",
		"context limit", "context size", "exceeds the maximum number of tokens", "request_too_large", "request too large"}
	noMoneySigns = []string{"spend_limit", "spend limit", "api usage limits", "usage_limit_exceeded", "credit balance", "credit_balance",
		"insufficient_quota", "billing_error"}
	busySigns    = []string{"rate_limit", "rate limit", "overloaded", "slow_down", `"code":429`}
	badKeySigns  = []string{"api key not valid", "api_key_invalid", "pass a valid api key", "invalid_api_key", "model_not_found", "not a valid model"}
	policySigns  = []string{"cyber_policy", "bio_policy", "misalignment_policy", "content_policy", "content_filter", "invalid_prompt", "requires moderation"}
	noToolsSigns = []string{"does not support tools", "support tool use", "tools param requires", "tool choice requires", "function calling is not enabled"}
)

// Classify says what an error response means.
func Classify(status int, header http.Header, body []byte) *loop.Fault {
	fault := &loop.Fault{Message: fmt.Sprintf("HTTP %d: %s", status, message(body)), RetryAfter: cmp.Or(retryAfter(header), waitIn(body))}
	switch named := namedFault(body); {
	case status == http.StatusPaymentRequired && retryAfter(header) > 0:
		fault.Cause = loop.Throttled // OpenRouter limits the money in flight
	case named != nil && named.Cause == loop.Declined:
		return named
	case named != nil:
		fault.Cause = named.Cause
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable, status == 529:
		fault.Cause = loop.Throttled
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict:
		fault.Cause = loop.Transient
	case status == http.StatusRequestEntityTooLarge:
		fault.Cause = loop.Overflow
	case status < 400, status > 400 && status <= http.StatusMethodNotAllowed:
		fault.Cause = loop.Fatal // a redirect, or a wrong key, account, model or address
	}
	return fault
}

// StreamFault says what an error means that came after a status of 200.
func StreamFault(body []byte) *loop.Fault {
	if named := namedFault(body); named != nil {
		return named
	}
	if firstSign(string(body), busySigns) != "" { // the Responses API reports its rate limits this way
		return &loop.Fault{Cause: loop.Throttled, Message: message(body), RetryAfter: waitIn(body)}
	}
	return loop.Faultf(loop.Cut, "the reply was cut off: %s", message(body))
}

// Rejects reports whether err is a server's rejection of a request for having one of these fields.
func Rejects(err error, fields ...string) bool {
	fault, ok := errors.AsType[*loop.Fault](err)
	return ok && fault.Cause == loop.Rejected && firstSign(fault.Message, fields) != ""
}

// TransportFault says what it means that a request got no response.
func TransportFault(err error) *loop.Fault {
	op, failed := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, http.ErrSchemeMismatch) || failed && (op.Op == "dial" || op.Op == "proxyconnect") {
		return loop.Faultf(loop.Unreachable, "no connection: %v", err)
	}
	return loop.Faultf(loop.Cut, "no response: %v", err)
}

// Declined is the fault for a provider's refusal, with its category and what a user can do about it.
func Declined(category, explanation string) *loop.Fault {
	remedy := "choose another model for this phase with --model PHASE=NAME"
	if strings.Contains(strings.ToLower(category+explanation), "cyber") {
		remedy = "apply for the provider's access for security work (Anthropic: Cyber Verification Program; OpenAI: Trusted Access for Cyber), or " + remedy
	}
	return loop.Faultf(loop.Declined, "the model declined (%s); %s. %s", cmp.Or(category, "no category given"), remedy, explanation)
}

// namedFault is the fault that an error's own words name, or nil.
func namedFault(body []byte) *loop.Fault {
	text := string(body)
	switch policy := firstSign(text, policySigns); {
	case firstSign(text, noMoneySigns) != "", firstSign(text, badKeySigns) != "":
		return loop.Faultf(loop.Fatal, "%s", message(body))
	case firstSign(text, overflowSigns) != "":
		return loop.Faultf(loop.Overflow, "%s", message(body))
	case firstSign(text, noToolsSigns) != "":
		return loop.Faultf(loop.NoTools, "%s", message(body))
	case policy != "":
		return Declined(policy, message(body))
	}
	return nil
}

func firstSign(text string, signs []string) string {
	text = strings.ToLower(text)
	for _, sign := range signs {
		if strings.Contains(text, sign) {
			return sign
		}
	}
	return ""
}

// message finds the words in an error, which servers nest in lists and objects in their own ways.
func message(body []byte) string {
	var (
		text   string
		list   []json.RawMessage
		object struct {
			Error, Message json.RawMessage
			Metadata       struct{ Raw json.RawMessage } // the words of the provider behind OpenRouter
		}
	)
	switch {
	case json.Unmarshal(body, &text) == nil:
		return text
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return message(list[0])
	case json.Unmarshal(body, &object) == nil && object.Metadata.Raw != nil:
		return message(object.Message) + ": " + message([]byte(message(object.Metadata.Raw)))
	case object.Message != nil:
		return message(object.Message)
	case object.Error != nil:
		return message(object.Error)
	}
	return string(body)
}

func retryAfter(header http.Header) time.Duration {
	const day = 24 * time.Hour
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms/1000, day.Seconds()) * float64(time.Second))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, day.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// waitIn reads the wait that an error's words ask for, since Gemini and an error in a stream have no header for it.
func waitIn(body []byte) time.Duration {
	for _, phrase := range []string{"try again in ", "retry in "} {
		_, rest, _ := strings.Cut(message(body), phrase)
		if words := strings.Fields(rest); len(words) > 0 {
			wait, _ := time.ParseDuration(strings.TrimRight(words[0], ".,")) // zero if it is no duration
			return max(0, wait)
		}
	}
	return 0
}
