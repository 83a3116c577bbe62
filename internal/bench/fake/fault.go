package fake

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Failure is a way for a reply to go wrong.
type Failure string

// The faults.
const (
	RateLimit   Failure = "rate limit"
	Overloaded  Failure = "overloaded"
	ServerError Failure = "server error"
	BadKey      Failure = "bad key"
	NoCredit    Failure = "no credit"
	BadRequest  Failure = "bad request"
	TooLong     Failure = "too long"
	NoTools     Failure = "no tools"

	// These come after a status of 200.
	Cut         Failure = "cut"       // the connection drops
	EarlyEnd    Failure = "early end" // the body ends cleanly, in mid-reply
	StreamError Failure = "stream error"
	Truncated   Failure = "truncated"
	Refusal     Failure = "refusal"
)

// reject sends the reply's fault, if it is an HTTP status.
func reject(p protocol, w http.ResponseWriter, request Request, reply Reply) bool {
	failure, rejected := map[Failure]struct {
		status        int
		code, message string
	}{
		RateLimit:   {429, "rate_limit_error", "too many requests"},
		Overloaded:  {529, "overloaded_error", "Overloaded"},
		ServerError: {500, "api_error", "internal error"},
		BadKey:      {401, "authentication_error", "incorrect API key: " + request.Key},
		NoCredit:    {429, "insufficient_quota", "the account's credit balance is too low"},
		BadRequest:  {400, "invalid_request_error", "the request is malformed"},
		TooLong:     {400, "invalid_request_error", "prompt is too long"},
		NoTools:     {400, "invalid_request_error", request.Model + " does not support tools"},
	}[reply.Fault]
	if !rejected {
		return false
	}
	if p == (responses{}) && reply.Fault == RateLimit { // comes in the stream, after a status of 200
		w.Header().Set("Content-Type", "text/event-stream")
		(&stream{w: w}).event(object{"type": "response.failed",
			"response": p.failure("rate_limit_exceeded", fmt.Sprintf("Rate limit reached. Please try again in %s.", reply.RetryAfter))})
		return true
	}
	if reply.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.FormatFloat(reply.RetryAfter.Seconds(), 'f', -1, 64))
	}
	writeJSON(w, failure.status, p.failure(failure.code, failure.message))
	return true
}

// Faulty makes a share of respond's replies fail, in the ways that a client should survive.
// Which ones depends only on the seed, the request and how often it has been sent.
func Faulty(seed uint64, rate float64, respond func(Request) Reply) func(Request) Reply {
	faults := []Failure{RateLimit, Overloaded, ServerError, Cut, EarlyEnd, StreamError}
	var (
		mu   sync.Mutex
		sent = map[uint64]uint64{}
	)
	return func(request Request) Reply {
		hash := fnv.New64a()
		fmt.Fprint(hash, request.System, request.Input, request.Turn)
		mu.Lock()
		sent[hash.Sum64()]++
		random := rand.New(rand.NewPCG(seed, hash.Sum64()+sent[hash.Sum64()]))
		mu.Unlock()

		reply := respond(request)
		if random.Float64() >= rate {
			return reply
		}
		reply.RetryAfter = 10 * time.Millisecond
		switch i := random.IntN(len(faults) + 1); {
		case i < len(faults):
			reply.Fault = faults[i]
		case request.Turn == 0:
			reply.Text, reply.Calls = `{"unexpected":true}`, nil
		default: // a second wrong answer would rightly end the call
			reply.Fault = Cut
		}
		return reply
	}
}
