package replay

import (
	"path/filepath"

	"speca/internal/store"
	"speca/internal/task"
)

// Cache is a directory of the answers that depend on no target, so that a
// specification is paid for once, whatever is audited against it.
type Cache string

func (c Cache) path(call task.Call) string {
	return filepath.Join(string(c), call.Digest()+".json")
}

// Get finds the answer to a call with the same prompt and data.
func (c Cache) Get(call task.Call) (Entry, bool) {
	entry, err := store.Read[Entry](c.path(call))
	return entry, err == nil && (entry.Split || call.Check(entry.Answer) == nil)
}

// Put keeps the answer to a call.
func (c Cache) Put(call task.Call, entry Entry) error { return store.Write(c.path(call), entry) }
