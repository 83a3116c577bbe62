package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"speca/internal/plain"
)

// git runs git in a directory whose configuration is not trusted. Callers use
// only commands that apply no filter or diff driver to a working tree.
type git struct {
	dir string
	env []string
}

// with adds environment variables.
func (g git) with(env ...string) git { return git{g.dir, slices.Concat(g.env, env)} }

// online allows the transports of a git URL. It is for speca's own clones alone.
func (g git) online() git { return g.with("GIT_ALLOW_PROTOCOL=https:http:ssh:git:file") }

// line runs a command that prints one line.
func (g git) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.run(ctx, "", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// list runs a command that ends each of its results with NUL.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, "", args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// commit resolves a commit, branch or tag to a commit's full name.
func (g git) commit(ctx context.Context, ref string) (string, error) {
	return g.line(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
}

func (g git) run(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	safely := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	if _, ok := Repository(g.dir); ok { // a bare repository in a working tree may have been committed to it
		safely = append(safely, "-c", "safe.bareRepository=explicit")
	}
	command := exec.CommandContext(ctx, "git", append(safely, args...)...)
	command.Dir = g.dir
	command.Env = slices.Concat(slices.DeleteFunc(os.Environ(), namesRepository), []string{
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0",
	}, g.env)
	if stdin != "" {
		command.Stdin = strings.NewReader(stdin)
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	out, err := command.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("install git to use a URL, a commit or a ref: %w", err)
	}
	return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(plain.Line(stderr.String()), err.Error()))
}

// namesRepository reports a variable that would point git at another repository, as those of a git hook do.
func namesRepository(variable string) bool {
	switch name, _, _ := strings.Cut(variable, "="); name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES":
		return true
	}
	return false
}

// Repository finds the top of the working tree that holds an absolute directory.
// It goes by .git, which no commit can supply, and so needs no git.
func Repository(dir string) (top string, ok bool) {
	for !exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
	return dir, true
}
