package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// bench runs commands in a scratch directory, with these variables alone.
type bench struct {
	*testing.T
	env map[string]string
}

func newBench(t *testing.T, files map[string]string) bench {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	b := bench{t, map[string]string{}}
	b.write(files)
	return b
}

func (b bench) write(files map[string]string) {
	b.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		_ = os.Remove(name) // it may not exist
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", tree); err != nil {
		b.Fatal(err)
	}
}

func (b bench) read(name string) string {
	b.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

// run checks a command's exit code and that it prints each of want, however spaced. It returns standard output.
func (b bench) run(code int, line string, want ...string) string {
	b.Helper()
	var stdout, stderr strings.Builder
	a := &app{getenv: func(name string) string { return b.env[name] }, stdout: &stdout, stderr: &stderr}
	got := a.execute(b.Context(), strings.Fields(line))
	output := stdout.String() + stderr.String()
	if got != code {
		b.Fatalf("%s: exit code %d, want %d\n%s", line, got, code, output)
	}
	b.holds(output, want...)
	return strings.TrimSpace(stdout.String())
}

func (b bench) holds(text string, want ...string) {
	b.Helper()
	for _, part := range want {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			b.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// withData is a bench in which "data" is the published data, or a skipped test.
func withData(t *testing.T) bench {
	data, _ := filepath.Abs("../../../shared/data")
	if _, err := os.Stat(data); err != nil {
		t.Skip("the published data is not here")
	}
	b := newBench(t, nil)
	if err := os.Symlink(data, "data"); err != nil {
		t.Fatal(err)
	}
	return b
}

func TestWrongUsage(t *testing.T) {
	b := newBench(t, nil)
	for _, line := range []string{"rq9", "artifact pak", "rq1", "rq2a score", "score out", "dataset scrape elsewhere"} {
		b.run(2, line, "--help")
	}
}
