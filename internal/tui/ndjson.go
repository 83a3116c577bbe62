package tui

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"

	"speca/internal/pipeline"
)

type stampedEvent struct {
	pipeline.Event
	Timestamp string `json:"ts"`
}

// WatchJSON runs job and writes each of its events to w as a line of JSON.
func WatchJSON(ctx context.Context, w io.Writer, job Job) error {
	buffer := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	var failure error
	err := relay(ctx, job, func(events []pipeline.Event) {
		for _, event := range events {
			failure = cmp.Or(failure, encoder.Encode(stampedEvent{event, event.Time.UTC().Format("2006-01-02T15:04:05.000Z")}))
		}
		failure = cmp.Or(failure, buffer.Flush())
	})
	return cmp.Or(err, failure)
}
