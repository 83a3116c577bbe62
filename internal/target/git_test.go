package target

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDirectoryAsItStands(t *testing.T) {
	dir := t.TempDir()
	head := commit(t, dir, ".gitignore", "build/\n*.log\nhidden.go\n", "hidden.go", "tracked", "build/kept.go", "tracked", "a.go", "old", "gone.go", "x",
		"node_modules/x.js", "tracked")
	write(t, dir, "a.go", "new", "added.go", "x", "build/made.go", "x", "run.log", "x")
	must(t, os.Remove(filepath.Join(dir, "gone.go")))
	tree := open(t, Options{Repo: dir})
	equal(t, "files", paths(tree), ".gitignore a.go added.go build/kept.go hidden.go node_modules/x.js")
	equal(t, "text", text(t, tree, "a.go"), "new")
	equal(t, "commit", tree.Commit, head)
	equal(t, "left out", len(tree.LeftOut), 2)
	equal(t, "a subdirectory", paths(open(t, Options{Repo: filepath.Join(dir, "build")})), "kept.go")

	write(t, dir, "build/copy/deep/b.go", "x")
	for _, ignored := range []string{"build/copy", "build/copy/deep"} {
		tree = open(t, Options{Repo: filepath.Join(dir, ignored)})
		equal(t, "files of an ignored directory that is asked for", len(tree.Files), 1)
		equal(t, "its commit", tree.Commit, "")
	}
}

func TestCheckout(t *testing.T) {
	dir := t.TempDir()
	first := commit(t, dir, "src/a.go", "first $Id$\n", ".gitattributes", "*.go ident export-ignore\n", ".gitignore", "*.go")
	runGit(t, dir, "tag", "-am", "release", "v1")
	runGit(t, dir, "branch", "old")
	second := commit(t, dir, "src/a.go", "second\n")
	write(t, dir, "src/a.go", "uncommitted\n")

	for _, repo := range []string{dir, "file://" + dir} {
		for ref, want := range map[string]string{"v1": first, "old": first, first: first, first[:8]: first, "main": second, "HEAD": second} {
			tree := open(t, Options{Repo: repo, Commit: ref, CacheDir: t.TempDir()})
			equal(t, repo+" at "+ref, tree.Commit, want)
			equal(t, "the origin is the directory", tree.Origin() == RealPath(dir), repo == dir)
			equal(t, "text", text(t, tree, "src/a.go"), map[string]string{first: "first $Id$\n", second: "second\n"}[want])
		}
		for _, ref := range []string{"v2", "--help", "main:refs/heads/x"} {
			_, err := Open(t.Context(), Options{Repo: repo, Commit: ref, CacheDir: t.TempDir()})
			wantError(t, err, "commit, branch or tag")
		}
	}

	cache := t.TempDir()
	open(t, Options{Repo: dir, Commit: "v1", CacheDir: cache})
	equal(t, "a subdirectory", paths(open(t, Options{Repo: dir + "/src", Commit: "v1", CacheDir: cache})), "a.go")
	remote := Options{Repo: "file://" + dir, CacheDir: cache}
	equal(t, "default branch", open(t, remote).Commit, second)
	third := commit(t, dir)
	equal(t, "a branch that moved", open(t, remote).Commit, third)
	must(t, os.RemoveAll(dir))
	remote.Commit = second
	equal(t, "a cached commit, without the remote", text(t, open(t, remote), "src/a.go"), "second\n")
}

func TestChanges(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, "src/same.go", "a\r\n", "src/edited.go", "a\nb\n", "src/deleted.go", "a\n", "src/.env", "TOKEN=1\n", "elsewhere.go", "a\n")
	runGit(t, dir, "checkout", "-qb", "base")
	commit(t, dir, "src/same.go", "changed on the other branch\n")
	runGit(t, dir, "checkout", "-q", "main")
	runGit(t, dir, "rm", "-q", "src/deleted.go", "src/.env")
	commit(t, dir, "src/edited.go", "a\nc\n")
	write(t, dir, "src/added.go", "a\n")

	for _, c := range []struct{ repo, commit, want string }{
		{dir, "", "src/added.go src/deleted.go src/edited.go"},
		{dir + "/src", "", "added.go deleted.go edited.go"},
		{dir, "main", "src/deleted.go src/edited.go"},
		{"file://" + dir, "", "src/deleted.go src/edited.go"},
	} {
		tree := open(t, Options{Repo: c.repo, Commit: c.commit, CacheDir: t.TempDir()})
		for _, ref := range []string{"base", "HEAD~1"} {
			changes, err := tree.Changes(t.Context(), ref)
			must(t, err)
			var changed []string
			for _, change := range changes {
				changed = append(changed, change.Path)
			}
			equal(t, c.repo+" since "+ref, strings.Join(changed, " "), c.want)
			equal(t, "the diff has the edit", strings.Contains(changes[len(changes)-1].Diff, "-b\n+c\n"), true)
		}
		_, err := tree.Changes(t.Context(), "nowhere")
		wantError(t, err, "no such commit")
	}
}

func TestNothingThatTheRepositoryConfiguresIsRun(t *testing.T) {
	dir, marker := t.TempDir(), filepath.Join(t.TempDir(), "ran")
	commit(t, dir, "a.go", "a\n", ".gitattributes", "* filter=x diff=x\n")
	script := filepath.Join(dir, ".git", "hooks", "post-checkout")
	must(t, os.MkdirAll(filepath.Dir(script), 0o755))
	must(t, os.WriteFile(script, []byte("#!/bin/sh\ntouch "+marker+"\n"), 0o755))
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "core.pager", "uploadpack.packObjectsHook"} {
		runGit(t, dir, "config", key, script)
	}
	write(t, dir, "a.go", "b\n")
	for _, options := range []Options{{Repo: dir}, {Repo: dir, Commit: "main"}, {Repo: "file://" + dir}} {
		options.CacheDir = t.TempDir()
		_, err := open(t, options).Changes(t.Context(), "main")
		must(t, err)
	}
	Tracks(t.Context(), filepath.Join(dir, "a.go"))
	equal(t, "speca ran the script", exists(marker), false)
	runGit(t, dir, "status")
	equal(t, "plain git ran the script", exists(marker), true)
}

func TestTracks(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "linked")))
	commit(t, dir, "src/a.go", "a", "planted/TARGET_INFO.json", "{}")
	write(t, dir, "own/TARGET_INFO.json", "{}")
	for output, want := range map[string]bool{"planted": true, "linked": true, "own": false, "absent": false, "..": false} {
		equal(t, output, Tracks(t.Context(), filepath.Join(dir, output)), want)
	}
	t.Setenv("PATH", "")
	equal(t, "a repository, without git", Tracks(t.Context(), filepath.Join(dir, "own")), true)
	equal(t, "a plain directory", Tracks(t.Context(), t.TempDir()), false)
}

func TestTracksAsksTheRepositoryThatHoldsTheDirectory(t *testing.T) {
	dir := t.TempDir()
	commit(t, filepath.Join(dir, "module"), "outputs/TRIAGE.json", "{}")
	commit(t, dir, "bare/HEAD", "ref: refs/heads/main\n", "bare/objects/x", "", "bare/refs/x", "", "bare/outputs/TRIAGE.json", "{}")
	write(t, dir, "module/own/TRIAGE.json", "{}")
	for output, want := range map[string]bool{"module": true, "module/outputs": true, "module/own": false, "bare/outputs": true} {
		equal(t, output, Tracks(t.Context(), filepath.Join(dir, output)), want)
	}
	t.Setenv("PATH", "")
	equal(t, "a subdirectory, without git", Tracks(t.Context(), dir+"/bare/outputs"), true)
}

func TestACommittedBareRepositoryGivesNoHistory(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	head := commit(t, other, "a.go", "a\n")
	runGit(t, dir, "clone", "-q", "--bare", other, "pkg")
	equal(t, "on its own", open(t, Options{Repo: dir + "/pkg", Commit: "main", CacheDir: t.TempDir()}).Commit, head)
	commit(t, dir, "pkg/a.go", "a\n")
	_, err := Open(t.Context(), Options{Repo: dir + "/pkg", Commit: "main", CacheDir: t.TempDir()})
	wantError(t, err, "bare repository")
}

func TestATagOutranksACachedCommitThatItAbbreviates(t *testing.T) {
	dir := t.TempDir()
	first := commit(t, dir, "a.go", "first\n")
	options := Options{Repo: "file://" + dir, CacheDir: t.TempDir()}
	open(t, options)
	second := commit(t, dir, "a.go", "second\n")
	options.Commit = first[:7]
	runGit(t, dir, "tag", options.Commit)
	equal(t, "commit", open(t, options).Commit, second)
}

func TestALoneCRIsShownAndIsAChange(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, "a.go", "// check\ncheck()\n")
	tree := open(t, Options{Repo: write(t, dir, "a.go", "// check\rcheck()\r\n")})
	equal(t, "text", text(t, tree, "a.go"), "// check␍check()\n")
	changes, err := tree.Changes(t.Context(), "HEAD")
	must(t, err)
	equal(t, "changes", len(changes), 1)
}

func TestAFileThatChangesDuringTheRun(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, "a.go", "a\n", "run.log", "")
	tree := open(t, Options{Repo: dir})
	write(t, dir, "run.log", "started\n")
	changes, err := tree.Changes(t.Context(), "HEAD")
	must(t, err)
	equal(t, "changes, with a log being written", len(changes), 0)

	write(t, dir, "a.go", "b\n")
	_, err = tree.Read("a.go")
	wantError(t, err, "a.go changed while speca was running")
	_, err = tree.Changes(t.Context(), "HEAD")
	wantError(t, err, "a.go changed")
	write(t, dir, "a.go", "a\n")
	equal(t, "text, once it is back", text(t, tree, "a.go"), "a\n")
}
