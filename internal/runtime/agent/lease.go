package agent

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"speca/internal/record"
	"speca/internal/store"
)

// Lease is an agent's hold on a task.
type Lease struct {
	ID   string `json:"lease"`
	Task string `json:"task"`
	// Target is the target's name where there are several.
	Target string `json:"target,omitempty"`
	// Input is the digest of what the agent was shown.
	Input string `json:"input"`
	Agent string `json:"agent,omitempty"`
	// Term is how long the lease lasts after it was last used.
	Term time.Duration `json:"term_ns"`
}

// Lookup is one use of the code tools under a lease.
type Lookup struct {
	Reads []record.Read `json:"reads"`
	Bytes int           `json:"bytes"`
}

// Leases is a directory with a folder for each lease. Every lookup adds a file
// to its folder, which needs no lock and renews the lease.
type Leases string

const leaseFile = "lease.json"

// Grant stores lease under a new id.
func (l Leases) Grant(lease Lease) (Lease, error) {
	lease.ID = record.ID("lease", rand.Text())
	return lease, store.Write(filepath.Join(string(l), lease.ID, leaseFile), lease)
}

// Get finds a lease. One that has run out is still good while its task is open.
func (l Leases) Get(id string) (Lease, error) {
	lease, err := store.Read[Lease](filepath.Join(string(l), filepath.Base(id), leaseFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && lease.ID != id {
		return Lease{}, fmt.Errorf("there is no lease %q in %s; if its task was answered, take another with `speca task next`", id, filepath.Dir(string(l)))
	}
	return lease, err
}

// Held returns the tasks of the leases that have not run out.
func (l Leases) Held() (map[string]bool, error) {
	folders, err := os.ReadDir(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	held := map[string]bool{}
	for _, folder := range folders {
		lease, leaseErr := l.Get(folder.Name())
		info, infoErr := folder.Info()
		if leaseErr == nil && infoErr == nil && time.Since(info.ModTime()) < lease.Term {
			held[lease.Task] = true
		}
	}
	return held, err
}

// Note logs a lookup to a lease.
func (l Leases) Note(lease Lease, lookup Lookup) error {
	return store.Write(filepath.Join(string(l), lease.ID, record.ID("lookup", rand.Text())+".json"), lookup)
}

// Lookups sums up what was looked up under a lease.
func (l Leases) Lookups(lease Lease) (Lookup, error) {
	folder := filepath.Join(string(l), lease.ID)
	files, err := os.ReadDir(folder)
	var sum Lookup
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "lookup-") {
			lookup, readErr := store.Read[Lookup](filepath.Join(folder, file.Name()))
			sum, err = Lookup{append(sum.Reads, lookup.Reads...), sum.Bytes + lookup.Bytes}, errors.Join(err, readErr)
		}
	}
	return sum, err
}

// End removes a lease.
func (l Leases) End(lease Lease) error { return os.RemoveAll(filepath.Join(string(l), lease.ID)) }
