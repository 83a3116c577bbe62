package runtime_test

import (
	"encoding/json"
	"sync/atomic"
	"testing"

	"speca/internal/bench/fake"
	"speca/internal/runtime/loop"
)

// FuzzStream checks that whatever a server sends, a turn ends, and that its reply can be sent back.
func FuzzStream(f *testing.F) {
	var stream atomic.Pointer[[]byte]
	url := playback(f, func() []byte { return *stream.Load() })
	var providers []loop.Provider
	for i, protocol := range protocols {
		providers = append(providers, config(protocol, url).Provider)
		f.Add(uint8(i), recorded(protocol, fake.Reply{Text: right, Calls: []fake.Call{{Name: "echo", Arguments: `{"text":"x"}`}}}))
	}
	f.Fuzz(func(t *testing.T, protocol uint8, data []byte) {
		stream.Store(&data)
		reply, err := providers[int(protocol)%len(providers)].Turn(t.Context(), &loop.Turn{Kind: kind, Begun: func() {}})
		for _, native := range reply.Native {
			if err == nil && !json.Valid(native) {
				t.Errorf("cannot send back %q", native)
			}
		}
	})
}
