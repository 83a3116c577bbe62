package target

import (
	"path"
	"path/filepath"
	"strings"
)

// MissingSubmodule is the Reason in LeftOut for a submodule that has no files.
const MissingSubmodule = "a submodule that is not checked out; run `git submodule update --init --recursive` in a clone and audit that"

// markSubmodules classes the code of submodules as vendored, and names those that are missing.
func (l *lister) markSubmodules() {
	for _, list := range l.submodules {
		text, _ := l.tree.Read(list) // it was read a moment ago
		for line := range strings.Lines(string(text)) {
			key, value, _ := strings.Cut(line, "=")
			dir := path.Join(path.Dir(list), strings.Trim(value, " \t\n\""))
			if strings.TrimSpace(key) != "path" || !filepath.IsLocal(dir) || dir == "." {
				continue
			}
			files := l.tree.Below(dir)
			if len(files) == 0 {
				l.leaveOut(dir+"/", MissingSubmodule)
			}
			for i, file := range files {
				switch {
				case Language(file.Path) != "":
					files[i].Class = Vendored
				case file.Class == Doc:
					files[i].Class = Other
				}
			}
		}
	}
}
