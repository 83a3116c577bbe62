package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"net/http"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"
)

// Events decodes the data of each server-sent event, up to "[DONE]". A stream
// that ends before that, or before the caller stops, gives an error.
func Events[E any](body io.ReadCloser) iter.Seq2[*E, error] {
	return func(yield func(*E, error) bool) {
		decoder := ssestream.NewDecoder(&http.Response{Body: body})
		for decoder.Next() {
			data := bytes.TrimSpace(decoder.Event().Data)
			if string(data) == "[DONE]" {
				return
			}
			if len(data) == 0 {
				continue
			}
			event := new(E)
			if err := json.Unmarshal(data, event); !yield(event, err) || err != nil {
				return
			}
		}
		yield(nil, cmp.Or(decoder.Err(), io.ErrUnexpectedEOF))
	}
}
