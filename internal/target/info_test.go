package target

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"speca/internal/record"
)

func TestInfoShapes(t *testing.T) {
	t.Chdir(write(t, t.TempDir(), "local/dir/a.go", "x"))
	for text, want := range map[string]record.TargetInfo{
		`{"target_repo": "owner/name", "target_ref": "main", "target_commit": "abc", "target_commit_short": "a"}`: {ProjectName: "name", Repo: "https://github.com/owner/name", Commit: "abc"},
		`{"target_repo": "git@example.com:name.git", "target_ref": "main", "target_commit": null, "by": "me"}`:    {ProjectName: "name", Repo: "git@example.com:name.git", Commit: "main"},
		`{"Target-Repo": " local/dir ", "spec_sources": "a.md", "target_commit": 1234567,}`:                       {ProjectName: "dir", Repo: "local/dir", Commit: "1234567", Specs: []string{"a.md"}},
		`{"target_repo": "owner/name", "local_checkout": "local/dir"}`:                                            {ProjectName: "name", Repo: "local/dir"},
	} {
		got, err := parseInfo([]byte(text))
		must(t, err)
		equal(t, text, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestInfoMistakes(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "target_repo is missing",
		"{\"target_repo\": \".\",\n \"target_comit\": \"v1\"}": "line 2, column 18: unknown field \"target_comit\"",
		`{"target_repo": ["a", "b"]}`:                          "line 1, column 17: expected text",
		`{"target_repo": "a", "target_repo": "b"}`:             "given twice",
		`{"target_repo": "a", "spec_sources": [{}]}`:           "expected text",
	} {
		_, err := parseInfo([]byte(text))
		wantError(t, err, want)
	}
	_, err := ReadInfo(t.TempDir() + "/" + InfoFile)
	equal(t, "a missing file is fs.ErrNotExist", errors.Is(err, fs.ErrNotExist), true)
}

func TestDescribe(t *testing.T) {
	dir := RealPath(write(t, t.TempDir(), "project/a.go", "x"))
	t.Chdir(dir)
	for repo, want := range map[string]string{
		"project/": dir + "/project", "github.com/o/project": "https://github.com/o/project", "ssh://git@example.com/project.git": "ssh://git@example.com/project.git",
	} {
		info, err := Describe(repo, "v1")
		must(t, err)
		equal(t, repo, info.ProjectName+" "+info.Repo, "project "+want)
		again, err := parseInfo(EncodeInfo(info))
		must(t, err)
		equal(t, "written and read again", fmt.Sprint(again), fmt.Sprint(info))
	}
	_, err := Describe("https://me:token@example.com/a", "")
	wantError(t, err, "give https://example.com/a and")
	_, err = Describe("projcet/src", "")
	wantError(t, err, "does not exist")
}
