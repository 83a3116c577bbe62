package code

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/google/renameio/v2/maybe"

	"speca/internal/record"
	"speca/internal/target"
)

// cache is the one file that holds a directory's latest index: a key, each array
// of the tables after its size, and a checksum. Without it a run is only slower,
// so no fault of it is an error.
type cache struct {
	path string // empty: no cache
	key  string
}

// cacheFor keys the index by the tree's content and by the program that made it,
// whose rules and memory layout it depends on.
func cacheFor(tree *target.Tree, dir string) cache {
	executable, _ := os.Executable()
	program, err := os.Stat(executable)
	if dir == "" || err != nil {
		return cache{}
	}
	classes := make([]byte, len(tree.Files))
	for i, file := range tree.Files {
		classes[i] = byte(file.Class)
	}
	return cache{
		path: filepath.Join(dir, "index", record.Digest(tree.Root)),
		key:  record.Digest(tree.Digest(), string(classes), fmt.Sprint(program.Size(), program.ModTime().UnixNano())),
	}
}

func (c cache) load(t *tables) bool {
	data, err := os.ReadFile(c.path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || !bytes.HasPrefix(data, c.header()) || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return false
	}
	data = data[len(c.header()):end]
	for _, array := range t.arrays() {
		size := int(binary.LittleEndian.Uint64(data))
		array.adopt(data[alignment:][:size])
		data = data[alignment+padded(size):]
	}
	return true
}

func (c cache) save(t *tables) {
	if c.path == "" || os.MkdirAll(filepath.Dir(c.path), 0o700) != nil {
		return
	}
	size := len(c.header()) + crc32.Size
	for _, array := range t.arrays() {
		size += alignment + padded(len(array.bytes()))
	}
	data := append(make([]byte, 0, size), c.header()...)
	for _, array := range t.arrays() {
		data = binary.LittleEndian.AppendUint64(data, uint64(len(array.bytes())))
		data = append(data, array.bytes()...)
		data = data[:padded(len(data))]
	}
	_ = maybe.WriteFile(c.path, binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0o600)
}

func (c cache) header() []byte {
	header := make([]byte, padded(len(c.key)))
	copy(header, c.key)
	return header
}

// alignment suits every field of the tables, and is the size of a size.
const alignment = 8

func padded(size int) int { return (size + alignment - 1) / alignment * alignment }

func (t *tables) arrays() []array {
	return []array{
		view(&t.symbols),
		view(&t.values.ends), view(&t.values.items),
		view(&t.docs.ends), view(&t.docs.items),
		view(&t.bases.ends), view(&t.bases.items),
		view(&t.uses.ends), view(&t.uses.items),
		view(&t.words.ends), view(&t.words.items),
		view(&t.postings.ends), view(&t.postings.items),
		view(&t.named.ends), view(&t.named.items),
		view(&t.imports.ends), view(&t.imports.items),
		view(&t.warnings.ends), view(&t.warnings.items),
	}
}

// array is a slice without pointers, seen as bytes.
type array struct {
	bytes func() []byte
	adopt func([]byte)
}

func view[T any](slice *[]T) array {
	size := int(unsafe.Sizeof(*new(T)))
	return array{
		bytes: func() []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*slice))), len(*slice)*size)
		},
		adopt: func(data []byte) {
			if *slice = nil; len(data) > 0 {
				*slice = unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/size)
			}
		},
	}
}
