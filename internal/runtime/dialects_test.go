package runtime_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"speca/internal/bench/fake"
	"speca/internal/runtime/loop"
	"speca/internal/task"
)

// The SDK's own types are a second opinion on both what we send and what the stand-in replies.
func TestTheSDKReadsOurRequestAndTheStandInsReply(t *testing.T) {
	s := replies(fake.Reply{Calls: []fake.Call{{Name: "echo", Arguments: `{"text":"x"}`}}}, fake.Reply{Text: right})
	url := serve(t, fake.NewServer(s.respond))
	if _, err := loop.New(config("messages", url)).Answer(t.Context(), newCall("shared", "data")); err != nil {
		t.Fatal(err)
	}
	var params sdk.MessageNewParams
	if err := json.Unmarshal(s.seen()[1].Body, &params); err != nil {
		t.Fatal(err)
	}
	said, result := params.Messages[1].OfAssistant.Content, params.Messages[2].OfUser.Content[0].OfToolResult
	if said[0].OfThinking.Signature != "signed" || said[1].OfToolUse.ID != result.ToolUseID || result.CacheControl.Type != "ephemeral" ||
		params.Tools[0].OfTool.Name != "echo" || params.OutputConfig.Format.Schema["type"] != "object" {
		t.Errorf("the SDK misreads %s", s.seen()[1].Body)
	}

	service := sdk.NewMessageService(option.WithBaseURL(url), option.WithAPIKey(key))
	stream := service.NewStreaming(t.Context(), params)
	defer stream.Close()
	var message sdk.Message
	for stream.Next() {
		if err := message.Accumulate(stream.Current()); err != nil {
			t.Fatal(err)
		}
	}
	if stream.Err() != nil || message.StopReason != sdk.StopReasonEndTurn || message.Content[1].Text != right || message.Usage.OutputTokens == 0 {
		t.Errorf("the SDK reads %s, %v", message.RawJSON(), stream.Err())
	}
}

// intercept lets first handle a request, or else passes it to a stand-in.
func intercept(t *testing.T, s *script, first func(w http.ResponseWriter, body string) bool) string {
	server := fake.NewServer(s.respond)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); !first(w, string(body)) {
			server.ServeHTTP(w, r)
		}
	}))
}

func TestAFieldThatAServerRejectsIsLeftOut(t *testing.T) {
	for protocol, field := range map[string]string{"chat": "response_format", "responses": "prompt_cache_breakpoint"} {
		rejections := make(chan bool, 10)
		runtime := loop.New(config(protocol, intercept(t, replies(fake.Reply{Text: right}), func(w http.ResponseWriter, body string) bool {
			if strings.Contains(body, field) {
				rejections <- true
				http.Error(w, `{"error":{"message":"`+field+` is not supported"}}`, http.StatusBadRequest)
			}
			return strings.Contains(body, field)
		})))
		call := newCall("shared", "data")
		call.Tools = nil
		for range 2 {
			if _, err := runtime.Answer(t.Context(), call); err != nil || len(rejections) != 1 {
				t.Errorf("%s: %d rejections, %v", protocol, len(rejections), err)
			}
		}
	}
}

func TestChatCallsThatShareAnIndexAndCarryASignature(t *testing.T) {
	s := replies(fake.Reply{Text: right})
	url := intercept(t, s, func(w http.ResponseWriter, body string) bool {
		if strings.Contains(body, `"tool_calls"`) {
			return false
		}
		fmt.Fprint(w, ": a comment\r\n\r\n")
		for _, text := range []string{"one", "two"} {
			fmt.Fprintf(w, `data: {"error":null,"choices":[{"delta":{"tool_calls":[{"id":"","extra_content":{"google":{"thought_signature":"sig"}},`+
				`"function":{"name":"echo","arguments":"{\"text\":\"%s\"}"}}]}}]}`+"\r\n\r\n", text)
		}
		fmt.Fprint(w, `data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":1010}}`+"\r\n\r\n")
		return true
	})
	answer, err := loop.New(config("chat", url)).Answer(t.Context(), newCall("", "data"))
	if err != nil || answer.Usage.Output < 1000 {
		t.Fatalf("%+v, %v", answer.Usage, err)
	}
	if next := s.seen()[0]; fmt.Sprint(next.Results) != "[echo: one echo: two]" || !strings.Contains(string(next.Body), `"thought_signature":"sig"`) {
		t.Errorf("then sent %s", next.Body)
	}
}

// chatThen streams these choices as the first reply, and leaves later ones to s.
func chatThen(t *testing.T, s *script, choices ...string) *loop.Runtime {
	var done atomic.Bool
	return loop.New(config("chat", intercept(t, s, func(w http.ResponseWriter, _ string) bool {
		if done.Swap(true) {
			return false
		}
		for _, choice := range choices {
			fmt.Fprintf(w, "data: {\"choices\":[%s]}\n\n", choice)
		}
		return true
	})))
}

func TestSignedReasoningGoesBackWholeAndWithTheSameTools(t *testing.T) {
	const head = `{"type":"reasoning.text","index":0,"format":"anthropic-claude-v1",`
	piece := func(rest string) string { return `{"delta":{"reasoning_details":[` + head + rest + `}]}}` }
	s := replies(fake.Reply{Text: right})
	runtime := chatThen(t, s, piece(`"text":"Let"`), piece(`"text":" me"`), piece(`"signature":"A"`), piece(`"text":"see","signature":"B"`),
		`{"delta":{"content":"Prose."},"finish_reason":"stop"}`)
	together(t, runtime, 1, func(int) task.Call { return newCall("", "data") })
	for _, want := range []string{
		`[` + head + `"text":"Let me","signature":"A"},` + head + `"text":"see","signature":"B"}]`, `"name":"echo"`, `"tool_choice":"none"`,
	} {
		if body := string(s.seen()[0].Body); !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}

func TestAMalformedToolCallIsPaidForAndTriedAgainWithTheTools(t *testing.T) {
	s := replies(fake.Reply{Text: right})
	runtime := chatThen(t, s, `{"delta":{},"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}`)
	usage := together(t, runtime, 1, func(int) task.Call { return newCall("", "data") })
	if next := s.seen()[0]; next.Turn != 0 || len(next.Tools) == 0 || usage.Calls != 2 {
		t.Errorf("paid for %d calls, and then sent %s", usage.Calls, next.Body)
	}
}

func TestAReplyOfReasoningAloneIsNotSentBack(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		s := replies(fake.Reply{}, fake.Reply{Text: right})
		together(t, start(t, protocol, s.respond), 1, func(int) task.Call { return newCall("", "data") })
	})
}

func TestOllamaGetsItsThinkingBack(t *testing.T) {
	s := replies(fake.Reply{Calls: []fake.Call{{Name: "echo"}}}, fake.Reply{Text: right})
	together(t, start(t, "ollama", s.respond), 1, func(int) task.Call { return newCall("", "data") })
	if body := string(s.seen()[1].Body); !strings.Contains(body, `"thinking":"Hm."`) {
		t.Errorf("sent %s", body)
	}
}

func TestOllamaIsToldTheWindowAndToCutNothing(t *testing.T) {
	s := replies(fake.Reply{Text: right})
	together(t, start(t, "ollama", s.respond), 1, func(int) task.Call { return newCall("", "data") })
	for _, want := range []string{`"num_ctx":200000`, `"truncate":false`, `"shift":false`} {
		if !strings.Contains(string(s.seen()[0].Body), want) {
			t.Errorf("no %s in %s", want, s.seen()[0].Body)
		}
	}
}
