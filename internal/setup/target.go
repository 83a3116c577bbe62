package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/spec/source"
	"speca/internal/target"
)

// Specs writes the sources of a specification so that they hold from any
// working directory. A path that does not exist is an error.
func Specs(sources []string) ([]string, error) {
	var stored []string
	for _, name := range sources {
		name = strings.TrimSpace(name)
		names := []string{name}
		if _, err := os.Stat(name); err != nil {
			names = source.Split(names)
		}
		for _, name := range names {
			switch _, err := os.Stat(name); {
			case err == nil:
				if name, err = filepath.Abs(name); err != nil {
					return nil, err
				}
			case source.Redact(name) != name:
				return nil, fmt.Errorf("the password in %s would be stored: download the document and give the file", source.Redact(name))
			case !strings.Contains(name, "://") && !isShorthand(name):
				return nil, fmt.Errorf("the specification %q does not exist: give a file, a directory or a URL", name)
			}
			stored = append(stored, name)
		}
	}
	return stored, nil
}

// isShorthand reports a name such as rfc6455.
func isShorthand(name string) bool {
	return !strings.ContainsAny(name, `./\`) && len(source.Cited([]string{name})) > 0
}

// Summary says what an audit is set up to do. tree is nil if the target has not been fetched.
func Summary(info record.TargetInfo, scope record.Scope, tree *target.Tree) string {
	var out strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&out, "%-14s %s\n", label, fmt.Sprintf(format, args...))
	}
	version := "as it stands"
	if info.Commit != "" || tree == nil {
		version = "at " + cmp.Or(info.Commit, "HEAD")
	}
	row("Target", "%s, %s", info.Repo, version)
	if tree != nil {
		all, in := 0, 0
		for _, file := range tree.Files {
			if file.Class == target.Source {
				if all++; target.InScope(scope, file.Path) {
					in++
				}
			}
		}
		row("Code", "%d of %s in scope, mostly %s", in, plain.Count(all, "source file"), cmp.Or(info.Language, "tests or vendored code"))
		for _, omitted := range tree.LeftOut {
			if omitted.Reason == target.MissingSubmodule {
				row("Missing", "%s is %s", omitted.Name, omitted.Reason)
			}
		}
	}
	row("Specification", "%s", cmp.Or(strings.Join(info.Specs, ", "), "the target's own README, docs and doc comments"))
	paths := "all paths"
	if len(scope.InPaths) > 0 {
		paths = plain.Count(len(scope.InPaths), "path")
	}
	row("Scope", "%s, %s, %s, %s", paths, plain.Count(len(scope.OutPaths)+len(scope.OutProse), "exclusion"),
		plain.Count(len(scope.Trust), "trust assumption"), plain.Count(len(scope.KnownIssues), "known issue"))
	return out.String()
}
