package match

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"speca/internal/plain"
)

// cache keeps paid answers in a file, one a line, each written as it arrives.
type cache[V any] struct {
	path   string
	mutex  sync.Mutex
	values map[string]V
	torn   bool // the file does not end with a newline
}

type cacheLine[V any] struct {
	Key   string `json:"key"`
	Value V      `json:"value"`
}

// openCache passes over lines that it cannot read, such as one cut off by a
// crash: their questions are simply open again.
func openCache[V any](path string) (*cache[V], error) {
	data, err := plain.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	c := &cache[V]{path: path, values: map[string]V{}, torn: len(data) > 0 && data[len(data)-1] != '\n'}
	for text := range bytes.Lines(data) {
		var line cacheLine[V]
		if json.Unmarshal(text, &line) == nil {
			c.values[line.Key] = line.Value
		}
	}
	return c, nil
}

func (c *cache[V]) get(key string) (V, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	value, ok := c.values[key]
	return value, ok
}

func (c *cache[V]) put(key string, value V) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.values[key] = value
	line, err := json.Marshal(cacheLine[V]{key, value})
	if err != nil {
		return err
	}
	if c.torn {
		line, c.torn = append([]byte("\n"), line...), false
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(c.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
