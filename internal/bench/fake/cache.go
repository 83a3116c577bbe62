package fake

import (
	"hash/fnv"
	"io"
	"sync"
)

const (
	bytesPerToken = 4
	// minCached is the shortest prefix that is cached, in bytes.
	minCached = 1024 * bytesPerToken
)

// segment is a piece of a request; a cached prefix ends where a segment does.
type segment struct {
	role, text string
	breakpoint bool
}

// usage is in bytes.
type usage struct{ input, read, write, output int }

func tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

func (u usage) allInput() int { return tokens(u.input) + tokens(u.read) + tokens(u.write) }

// cache imitates prompt caching. Its entries never expire.
type cache struct{ prefixes sync.Map }

// use reads the longest known prefix of a request. Its own prefixes, one for
// each breakpoint, become known when store is called.
func (c *cache) use(request Request) (u usage, store func()) {
	var (
		hash          = fnv.New64a()
		keys          []uint64
		length, known int
	)
	_, _ = io.WriteString(hash, request.Model) // hashes do not fail
	for _, s := range request.segments {
		_, _ = io.WriteString(hash, s.text)
		length += len(s.text)
		if _, hit := c.prefixes.Load(hash.Sum64()); hit {
			known = length
		}
		if s.breakpoint && length >= minCached {
			keys = append(keys, hash.Sum64())
			u.read, u.write = known, length-known
		}
	}
	if !request.paysForWrites {
		u.write = 0
	}
	u.input = length - u.read - u.write
	return u, func() {
		for _, key := range keys {
			c.prefixes.Store(key, true)
		}
	}
}
