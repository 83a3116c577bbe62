package ask

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"speca/internal/report"
	"speca/internal/target"
	"speca/internal/task"
)

const regularFile = 0o100644

// checkDiff applies a diff to the tree's files, in memory. It returns the diff
// written anew, so that nothing which the parser skipped reaches `git apply`, and
// with paths from the top of the repository, since git silently skips any others.
func checkDiff(tree *target.Tree, diff string, faults *task.Faults) string {
	files, _, err := gitdiff.Parse(strings.NewReader(strings.TrimSuffix(diff, "\n") + "\n"))
	if err != nil {
		faults.Addf("diff: %w; check the line counts in each @@ line", err)
		return ""
	}
	if len(files) == 0 {
		faults.Addf("diff: each file must begin with `diff --git a/PATH b/PATH`")
	}
	var checked strings.Builder
	seen, below := map[string]bool{}, report.Subdirectory(tree.Root)
	for _, file := range files {
		name := cmp.Or(file.NewName, file.OldName)
		if seen[name] {
			faults.Addf("diff: %s appears twice; put its hunks together", name)
		} else if err := checkFile(tree, name, file); err != nil {
			faults.Addf("diff: %s: %w", name, err)
		}
		seen[name] = true
		for _, path := range []*string{&file.OldName, &file.NewName} {
			if *path != "" {
				*path = below + *path
			}
		}
		checked.WriteString(file.String())
	}
	return checked.String()
}

func checkFile(tree *target.Tree, name string, file *gitdiff.File) error {
	if file.IsNew {
		file.NewMode = cmp.Or(file.NewMode, regularFile)
	}
	changesMode := file.NewMode != 0 && (!file.IsNew || file.NewMode != regularFile)
	renames := !file.IsNew && !file.IsDelete && file.OldName != file.NewName
	if file.IsBinary || file.IsRename || file.IsCopy || renames || changesMode || len(file.TextFragments) == 0 {
		return errors.New("only lines of text may change: no binary patch, rename, copy or change of mode")
	}
	file.OldOIDPrefix, file.NewOIDPrefix = "", ""
	before, err := contentBefore(tree, name, file.IsNew)
	if err != nil {
		return err
	}
	if err := placeHunks(file, slices.Collect(strings.Lines(string(before)))); err != nil {
		return err
	}
	err = gitdiff.Apply(io.Discard, bytes.NewReader(before), file)
	if failed, ok := errors.AsType[*gitdiff.ApplyError](err); ok {
		return fmt.Errorf("hunk %d does not apply at line %d (%w); read those lines again and copy them exactly", failed.Fragment, failed.Line, err)
	}
	return err
}

// placeHunks renumbers each hunk for the nearest lines that it fits, which `git apply`
// looks for too. One that fits nowhere keeps its numbers, and fails there.
func placeHunks(file *gitdiff.File, lines []string) error {
	free, grown := 0, int64(0) // the first line that no hunk has taken, and the lines gained before it
	slices.SortStableFunc(file.TextFragments, func(a, b *gitdiff.TextFragment) int { return cmp.Compare(a.OldPosition, b.OldPosition) })
	for i, hunk := range file.TextFragments {
		var old []string
		for _, line := range hunk.Lines {
			if line.Old() {
				old = append(old, line.Line)
			}
		}
		said := int(hunk.OldPosition) - 1
		if hunk.TrailingContext == 0 { // git takes such a hunk to be the end of the file
			said = len(lines) - len(old)
		}
		at, found := nearest(lines, old, free, said)
		_, anywhere := nearest(lines, old, 0, said)
		switch {
		case anywhere && !found:
			return fmt.Errorf("hunk %d overlaps the one before it, or belongs above it", i+1)
		case !found || len(lines) == 0:
			continue
		case len(old) == 0 || hunk.TrailingContext == 0 && at != said:
			return fmt.Errorf("hunk %d needs lines of context after its change", i+1)
		}
		restoreLineEnds(hunk, lines[at:])
		hunk.OldPosition = int64(at + 1)
		if hunk.NewLines > 0 {
			hunk.NewPosition = hunk.OldPosition + grown
		}
		free, grown = at+len(old), grown+hunk.NewLines-hunk.OldLines
	}
	return nil
}

// nearest finds run in lines, at or after from, as near to said as it can.
func nearest(lines, run []string, from, said int) (best int, found bool) {
	distance := func(at int) int { return max(at-said, said-at) }
	for at := from; at+len(run) <= len(lines); at++ {
		if (!found || distance(at) <= distance(best)) && slices.EqualFunc(lines[at:at+len(run)], run, sameLine) {
			best, found = at, true
		}
	}
	return best, found
}

// sameLine disregards the kind of line end, which the code tools do not show.
func sameLine(a, b string) bool { return withEnd(a, "\n") == withEnd(b, "\n") }

// restoreLineEnds ends each old line of a hunk as the file does, and each new one as the line above it.
func restoreLineEnds(hunk *gitdiff.TextFragment, lines []string) {
	model := lines[0]
	for i, line := range hunk.Lines {
		if line.Old() {
			if strings.HasSuffix(lines[0], "\n") {
				model = lines[0]
			}
			lines = lines[1:]
		}
		end := "\n"
		if strings.HasSuffix(model, "\r\n") {
			end = "\r\n"
		}
		hunk.Lines[i].Line = withEnd(line.Line, end)
	}
}

// withEnd changes a line's end, if it has one.
func withEnd(line, end string) string {
	if text, ok := strings.CutSuffix(line, "\n"); ok && strings.HasSuffix(text, "\r") != (end == "\r\n") {
		return strings.TrimSuffix(text, "\r") + end
	}
	return line
}

// contentBefore gives a file's very bytes, which are what `git apply` will meet.
func contentBefore(tree *target.Tree, name string, isNew bool) ([]byte, error) {
	root, err := os.OpenRoot(tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if !isNew {
		if _, listed := tree.File(name); !listed {
			return nil, errors.New("the target has no such file; begin each file with `diff --git a/PATH b/PATH`")
		}
		return root.ReadFile(name)
	}
	if !fs.ValidPath(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
		return nil, errors.New("a new file must be inside the target, and not in .git")
	}
	if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or(err, errors.New("marked as new, but it exists"))
	}
	return nil, nil
}
