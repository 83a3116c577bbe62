package target

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"speca/internal/record"
)

// InScope applies a scope's paths to a file. With no in-scope path, every file
// is in. An out-of-scope entry wins, unless an in-scope one is more particular.
func InScope(scope record.Scope, file string) bool {
	in := matching(scope.InPaths, scope.InProse, file)
	if len(scope.InPaths) > 0 && len(in) == 0 {
		return false
	}
	for _, out := range matching(scope.OutPaths, scope.OutProse, file) {
		if !slices.ContainsFunc(in, func(in string) bool { return in != out && (in == file || within(in, out)) }) {
			return false
		}
	}
	return true
}

// matching gives the entries that take in file. Prose does if it happens to
// spell the file's path or directory: "contracts" may be either.
func matching(paths, prose []string, file string) (entries []string) {
	for _, pattern := range paths {
		if Matches(pattern, file) {
			entries = append(entries, path.Clean(pattern))
		}
	}
	for _, text := range prose {
		if within(file, text) {
			entries = append(entries, text)
		}
	}
	return entries
}

// Matches reports whether pattern, a path or glob, names file or a directory
// above it. A pattern without a slash also matches a file's name at any depth.
func Matches(pattern, file string) bool {
	anchored := strings.Contains(pattern, "/")
	if !anchored && (pattern == path.Base(file) || isGlob(pattern) && doublestar.MatchUnvalidated(pattern, path.Base(file))) {
		return true
	}
	pattern = strings.TrimPrefix(strings.TrimSuffix(pattern, "/"), "./")
	return pattern == "." || within(file, pattern) ||
		isGlob(pattern) && (doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**/*", file))
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// CheckScope refuses a scope that would quietly audit less than it says, or nothing.
func (t *Tree) CheckScope(scope record.Scope) error {
	var faults []error
	for _, pattern := range scope.InPaths {
		if _, listed := t.File(pattern); !listed && !slices.ContainsFunc(t.Files, func(file File) bool { return Matches(pattern, file.Path) }) {
			faults = append(faults, fmt.Errorf("  %s%s", pattern, t.Hint(pattern)))
		}
	}
	if len(faults) > 0 {
		return fmt.Errorf("in-scope paths match no file; correct them in %s, relative to the target's root:\n%w", ScopeFile, errors.Join(faults...))
	}
	if !slices.ContainsFunc(t.Files, func(file File) bool { return Language(file.Path) != "" && InScope(scope, file.Path) }) {
		return fmt.Errorf("the scope leaves no source file to audit: correct in_scope and out_of_scope in %s", ScopeFile)
	}
	return nil
}

// Hint says, in brackets after a space, why a path is not listed or what may have been meant. It can be empty.
func (t *Tree) Hint(missing string) string {
	missing = path.Clean(missing)
	if omitted, ok := t.omission(missing); ok {
		return fmt.Sprintf(" (left out: %s)", omitted.Reason)
	} else if omitted, ok := t.omission(missing + "/"); ok {
		return fmt.Sprintf(" (left out: %s)", omitted.Reason)
	}
	for _, tail := range []string{missing, path.Base(missing)} {
		for _, file := range t.Files {
			for name := file.Path; name != "."; name = path.Dir(name) {
				if start := len(name) - len(tail); start >= 0 && strings.EqualFold(name[start:], tail) && (start == 0 || name[start-1] == '/') {
					return fmt.Sprintf(" (did you mean %s?)", name)
				}
			}
		}
	}
	return ""
}

// addEntry files one in-scope or out-of-scope entry under paths or prose.
func addEntry(scope *record.Scope, entry string, in bool) error {
	entry = strings.TrimSpace(entry)
	if strings.HasPrefix(entry, "./") && !strings.ContainsAny(entry, "(#–—") && !strings.Contains(entry, " - ") {
		return AddPath(scope, entry, in) // the way to write a path that has spaces or reads like prose
	}
	first, remark, _ := strings.Cut(entry, " ")
	remark = strings.TrimSpace(remark)
	// A remark may narrow an entry, so one that excludes is then left to the review.
	annotated := in && strings.IndexAny(remark, "(-–—#") == 0
	if first = strings.Trim(first, "`"); !isPath(first) || remark != "" && !annotated {
		addProse(scope, entry, in)
		return nil
	}
	if remark != "" {
		addProse(scope, entry, in)
	}
	return AddPath(scope, first, in)
}

// AddPath adds a path or glob to what is in or out of scope.
func AddPath(scope *record.Scope, entry string, in bool) error {
	pattern := cleanPattern(entry)
	if strings.ContainsAny(entry, `/\`) && !strings.Contains(pattern, "/") && (Language(pattern) != "" || isGlob(pattern)) {
		pattern = "./" + pattern // the file at the root, not all of that name
	}
	switch {
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a valid glob: close each [ and {", entry)
	case in:
		scope.InPaths = appendNew(scope.InPaths, pattern)
	default:
		scope.OutPaths = appendNew(scope.OutPaths, pattern)
	}
	return nil
}

func addProse(scope *record.Scope, text string, in bool) {
	if in {
		scope.InProse = appendNew(scope.InProse, text)
	} else {
		scope.OutProse = appendNew(scope.OutProse, text)
	}
}

func appendNew(list []string, entry string) []string {
	if entry == "" || slices.Contains(list, entry) {
		return list
	}
	return append(list, entry)
}

// isPath tells "src/net", "Vault.sol" and "*.go" from "Logging", "TCP/IP", "Node.js" and addresses.
func isPath(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if word == "" || strings.ContainsAny(word, ":@()") || strings.HasPrefix(word, "github.com/") {
		return false
	}
	capital, slash := unicode.IsUpper(rune(word[0])), strings.Contains(word, "/")
	return word == "." || strings.HasSuffix(word, "/") || strings.Contains(word, "*") || slash && !capital ||
		Language(word) != "" && (slash || !capital || path.Ext(word) != ".js")
}

// cleanPattern writes a path or glob as speca does: with slashes, and relative to the root.
func cleanPattern(pattern string) string {
	pattern = strings.ReplaceAll(strings.TrimSpace(pattern), `\`, "/")
	clean := path.Clean(strings.TrimLeft(pattern, "/"))
	if strings.HasSuffix(pattern, "/") {
		return clean + "/"
	}
	return clean
}
