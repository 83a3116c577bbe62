package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"speca/internal/finding"
)

// editorCommand opens the place of a finding. As with git, editor is the
// user's own shell command; the file reaches it as an argument, never as shell text.
func editorCommand(editor string, f finding.Finding) (*exec.Cmd, error) {
	at := f.Anchor()
	switch {
	case strings.TrimSpace(editor) == "":
		return nil, errors.New("set $EDITOR to open files")
	case at.File == "":
		return nil, errors.New("this finding names no file")
	case f.Target.Root == "":
		return nil, errors.New("the target's files are not at hand; name their directory with --repo")
	}
	root, err := os.OpenRoot(f.Target.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if _, err := root.Stat(at.File); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(f.Target.Root, at.File))
	if err != nil {
		return nil, err
	}
	line := cmp.Or(at.Lines.Start, 1)
	arguments := []string{fmt.Sprintf("+%d", line), path}
	switch filepath.Base(strings.Fields(editor)[0]) {
	case "code", "code-insiders", "codium", "cursor":
		arguments = []string{"--goto", fmt.Sprintf("%s:%d", path, line)}
	case "subl", "zed", "hx":
		arguments = []string{fmt.Sprintf("%s:%d", path, line)}
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, arguments...)...), nil
}
