package target

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// write makes files below dir, from pairs of name and content.
func write(t testing.TB, dir string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		file := filepath.Join(dir, pairs[i])
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(pairs[i+1]), 0o644))
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGit(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes files to a repository, making it if need be, and commits all that it holds.
func commit(t testing.TB, dir string, pairs ...string) string {
	t.Helper()
	runGit(t, write(t, dir, pairs...), "init", "-q", "-b", "main")
	runGit(t, dir, "add", "-A", "--force")
	runGit(t, dir, "commit", "-qm", "change")
	return runGit(t, dir, "rev-parse", "HEAD")
}

func open(t testing.TB, options Options) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), options)
	must(t, err)
	return tree
}

func paths(tree *Tree) string {
	var names []string
	for _, file := range tree.Files {
		names = append(names, file.Path)
	}
	return strings.Join(names, " ")
}

func text(t testing.TB, tree *Tree, path string) string {
	t.Helper()
	data, err := tree.Read(path)
	must(t, err)
	return string(data)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
