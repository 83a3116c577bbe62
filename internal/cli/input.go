package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"speca/internal/plain"
)

// awaitText gives what read takes from the user, trimmed. A read cannot be interrupted, so it is left behind if ctx ends.
func awaitText(ctx context.Context, read func() ([]byte, error)) (string, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimSpace(strings.ReplaceAll(string(plain.Decode(data)), "\r\n", "\n")), nil
	}
}
