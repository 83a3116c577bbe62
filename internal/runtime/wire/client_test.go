package wire

import (
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowStreamLastsAndASilentOneEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			for range 3 {
				time.Sleep(maxSilence - time.Second)
				_, _ = io.WriteString(writer, "x")
			}
		}()
		body, err := Body(&http.Response{StatusCode: http.StatusOK, Body: reader})
		if err != nil {
			t.Fatal(err)
		}
		defer body.Close()
		if text, err := io.ReadAll(body); string(text) != "xxx" || err == nil {
			t.Errorf("read %q, %v", text, err)
		}
	})
}
