package target

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2/maybe"

	"speca/internal/record"
)

// manifestVersion changes whenever the same bytes would give other facts.
const manifestVersion = "2"

// settleTime is how old a file must be for its stamp to be trusted: within
// one tick of the file system's clock, it could change again unnoticed.
const settleTime = 2 * time.Second

// manifest remembers what was learnt from reading each file, so that an unchanged one is not read again.
type manifest struct {
	file, root string
	known      map[string]facts
	opened     time.Time

	mutex   sync.Mutex
	current []facts
	learnt  bool
}

// facts is what listing needs from a file's bytes.
type facts struct {
	Path              string
	Stamp             stamp
	Digest            string
	Binary, Generated bool
}

// stamp changes when a file does. Times are in nanoseconds.
type stamp struct{ Size, Modified, Changed int64 }

// loadManifest starts afresh if there is no usable manifest.
func loadManifest(cacheDir, root string) *manifest {
	m := &manifest{root: root, opened: time.Now()}
	if cacheDir == "" {
		return m
	}
	m.file = filepath.Join(cacheDir, "trees", record.Digest(manifestVersion, root))
	var stored []facts
	if data, err := os.ReadFile(m.file); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil {
		return m
	}
	m.known, m.current = make(map[string]facts, len(stored)), stored[:0]
	for _, file := range stored {
		m.known[file.Path] = file
	}
	return m
}

func (m *manifest) examine(name string, now stamp) (facts, error) {
	file, known := m.known[name]
	if known = known && file.Stamp == now; !known {
		data, err := os.ReadFile(filepath.Join(m.root, name))
		if err != nil {
			return facts{}, err
		}
		file = factsOf(name, data)
		file.Stamp = now
	}
	if m.opened.Sub(time.Unix(0, now.Changed)) > settleTime {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.current, m.learnt = append(m.current, file), m.learnt || !known
	}
	return file, nil
}

func factsOf(name string, data []byte) facts {
	if isBinary(name, data) {
		return facts{Path: name, Binary: true}
	}
	text := textOf(data)
	return facts{Path: name, Digest: digestOf(text), Generated: looksGenerated(text)}
}

func digestOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// isBinary looks for NUL as git does, but a stray one does not take code out of the audit.
func isBinary(name string, data []byte) bool {
	head := textOf(data[:min(len(data), 8000)])
	odd := bytes.Count(head, []byte{0})
	if Language(name) != "" {
		return odd > len(head)/10
	}
	return odd > 0 || bytes.Count(head, []byte("\uFFFD")) > len(head)/10
}

// save is best effort: without a manifest the next run is only slower.
func (m *manifest) save() {
	var data bytes.Buffer
	if m.file != "" && m.learnt && gob.NewEncoder(&data).Encode(m.current) == nil && os.MkdirAll(filepath.Dir(m.file), 0o700) == nil {
		_ = maybe.WriteFile(m.file, data.Bytes(), 0o600)
	}
}
