// Package cases reads label files: known bugs, and links from requirements to code.
package cases

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"speca/internal/plain"
)

// Bug is a known fault in one commit of a repository.
type Bug struct {
	ID         string `json:"id"`
	Repo       string `json:"repo"`
	MirrorRepo string `json:"mirror_repo"` // a fork that holds the same commit
	Commit     string `json:"vulnerable_commit"`
	Language   string `json:"language"`
	Target     string `json:"target"` // names the tree when several bugs share one

	Spec        string `json:"spec"`
	Section     string `json:"section"`
	Requirement string `json:"requirement"` // empty if the bug breaks no written rule

	RootCause string     `json:"root_cause"`
	Impact    string     `json:"impact"`
	Severity  string     `json:"severity"`
	Locations []Location `json:"locations"`
	// AlsoIn holds the repository, commit and locations of the same bug in other implementations.
	AlsoIn []Bug `json:"also_in"`
}

// Location is a function that holds a bug, or part of one.
type Location struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol"`
	Start  int    `json:"start_line"`
	End    int    `json:"end_line"`
}

// Link ties a requirement in prose, or a name in pseudo-code, to the function that implements it.
type Link struct {
	Repo       string `json:"repo"`
	MirrorRepo string `json:"mirror_repo"`
	Commit     string `json:"commit"`

	Spec        string `json:"spec"`
	Section     string `json:"section"`
	Requirement string `json:"requirement"`
	Name        string `json:"name"`

	Path   string `json:"path"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
}

// ReadBugs reads a file with one Bug a line.
func ReadBugs(path string) ([]Bug, error) {
	return ReadLines(path, func(bug Bug) error {
		if bug.ID == "" || bug.RootCause == "" || len(bug.Locations) == 0 {
			return errors.New("a bug needs an id, a root_cause and locations")
		}
		return nil
	})
}

// ReadLinks reads a file with one Link a line.
func ReadLinks(path string) ([]Link, error) {
	return ReadLines(path, func(link Link) error {
		if link.Path == "" || link.Requirement+link.Name == "" {
			return errors.New("a link needs a path, and a requirement or a name")
		}
		return nil
	})
}

// ReadLines reads a file with one JSON object a line, each of which must pass check.
func ReadLines[T any](path string, check func(T) error) ([]T, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var items []T
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var item T
		if err := json.Unmarshal(line, &item); err != nil {
			return nil, fmt.Errorf("%s:%d: each line must be one JSON object: %w", path, i+1, err)
		}
		if err := check(item); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		items = append(items, item)
	}
	return items, nil
}
