package match

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"

	"speca/internal/bench/web"
	"speca/internal/record"
)

// Embedder gets embeddings from a service with OpenAI's protocol, and keeps them in a cache file.
type Embedder struct {
	Web                      *web.Client
	URL, Token, Model, Cache string
	Progress                 func(format string, args ...any)
}

const textsPerCall = 64

// compare returns the cosine similarity of any two of texts, by their indexes.
func (e *Embedder) compare(ctx context.Context, texts []string) (func(i, j int) float64, error) {
	stored, err := openCache[[]float64](e.Cache)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		_, ok := stored.get(e.key(text))
		return ok
	})
	for batch := range slices.Chunk(missing, textsPerCall) {
		e.Progress("embedding %d of %d texts", len(batch), len(missing))
		if err := e.embed(ctx, batch, stored); err != nil {
			return nil, err
		}
	}
	vectors := make([][]float64, len(texts))
	lengths := make([]float64, len(texts))
	for i, text := range texts {
		vectors[i], _ = stored.get(e.key(text))
		lengths[i] = math.Sqrt(dot(vectors[i], vectors[i]))
		if lengths[i] == 0 || len(vectors[i]) != len(vectors[0]) {
			return nil, fmt.Errorf("%s gave embeddings that are empty or of unequal length; delete %s and try again", e.Model, e.Cache)
		}
	}
	return func(i, j int) float64 { return dot(vectors[i], vectors[j]) / lengths[i] / lengths[j] }, nil
}

func (e *Embedder) key(text string) string { return record.Digest(e.Model, text) }

func (e *Embedder) embed(ctx context.Context, texts []string, stored *cache[[]float64]) error {
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = clip(text)
	}
	var answer struct {
		Data []struct {
			Index     int
			Embedding []float64
		}
	}
	request := web.Request{Method: http.MethodPost, URL: e.URL + "/embeddings", Token: e.Token, JSON: map[string]any{"model": e.Model, "input": input}}
	if _, err := e.Web.JSON(ctx, request, &answer); err != nil {
		return err
	}
	for _, item := range answer.Data {
		if item.Index < 0 || item.Index >= len(texts) {
			return fmt.Errorf("%s gave an embedding for text %d of %d", e.Model, item.Index, len(texts))
		}
		if err := stored.put(e.key(texts[item.Index]), item.Embedding); err != nil {
			return err
		}
	}
	return nil
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
