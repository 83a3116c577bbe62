package report

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"speca/internal/finding"
	"speca/internal/record"
)

// permalink addresses lines of a target that was cloned from GitHub. A local
// directory gets none: its files may differ from any commit.
func permalink(t *finding.Target, at record.Location) string {
	repo, err := url.Parse(t.Target.Repo)
	if err != nil || repo.Host != "github.com" || t.Status.Commit == "" || at.File == "" {
		return ""
	}
	link := url.URL{Scheme: "https", Host: repo.Host, Path: strings.TrimSuffix(strings.TrimRight(repo.Path, "/"), ".git") + "/blob/" + t.Status.Commit + "/" + at.File}
	if at.Lines.Start > 0 {
		link.Fragment = fmt.Sprintf("L%d-L%d", at.Lines.Start, at.Lines.End)
	}
	return link.String()
}

// Subdirectory gives the path from the top of a repository to root, ending with a slash unless it is empty.
func Subdirectory(root string) string {
	if root == "" {
		return ""
	}
	below := ""
	for dir, _ := filepath.Abs(root); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return below
		}
		below = filepath.Base(dir) + "/" + below
	}
	return ""
}
