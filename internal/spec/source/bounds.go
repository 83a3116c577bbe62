package source

import (
	"errors"
	"path/filepath"

	"speca/internal/spec/format"
	"speca/internal/target"
)

var (
	errOutside = errors.New("outside the specification's folders; to read it, give it as a source")
	errSecret  = errors.New("may hold secrets; to read it, give it as a source")
)

// checkUnder refuses a real path that is not a document under root, or is named like a secret.
func checkUnder(root, name string) error {
	switch relative, ok := under(root, name); {
	case !ok || !format.Known(name):
		return errOutside
	case target.IsSecret(filepath.Base(root) + "/" + relative):
		return errSecret
	}
	return nil
}

// misleads reports whether a path that the user named goes into the target, where
// a symbolic link takes it out again, or to a file that is not a document.
func (l *Library) misleads(name string, isDir bool) bool {
	resolved := target.RealPath(name)
	for name, _ = filepath.Abs(name); name != filepath.Dir(name); name = filepath.Dir(name) {
		parent := target.RealPath(filepath.Dir(name))
		if l.inTarget(parent) && target.RealPath(name) != filepath.Join(parent, filepath.Base(name)) {
			return !l.inTarget(resolved) || !isDir && checkUnder(l.Target, resolved) != nil
		}
	}
	return false
}

// linkRoot is how far the links of documents in a directory may reach: the
// target or else the repository that holds it, or else two directories up.
func (l *Library) linkRoot(directory string) string {
	if l.inTarget(directory) {
		return l.Target
	}
	if top, ok := target.Repository(directory); ok {
		return top
	}
	return filepath.Dir(filepath.Dir(directory))
}

func (l *Library) inTarget(name string) bool {
	_, ok := under(l.Target, name)
	return ok && l.Target != ""
}

// under gives name from root, with slashes, if it is root or lies below it.
func under(root, name string) (relative string, ok bool) {
	relative, err := filepath.Rel(root, name)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
