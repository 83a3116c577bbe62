package target

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
)

// The names of the two configuration files in an output directory.
const (
	InfoFile  = "TARGET_INFO.json"
	ScopeFile = "BUG_BOUNTY_SCOPE.json"
)

// Describe makes the TargetInfo of a directory or git URL, in a form that holds from any working directory.
func Describe(repo, commit string) (record.TargetInfo, error) {
	repo = withScheme(strings.TrimSpace(repo))
	switch {
	case withoutPassword(repo) != repo:
		return record.TargetInfo{}, fmt.Errorf("a user name or password in the URL would be stored and reported: give %s and let git's credential helper sign in", withoutPassword(repo))
	case !IsURL(repo):
		var err error
		if repo, err = directory(repo); err != nil {
			return record.TargetInfo{}, err
		}
	}
	return record.TargetInfo{FormatVersion: record.FormatVersion, ProjectName: nameOf(repo), Repo: repo, Commit: strings.TrimSpace(commit)}, nil
}

// MainLanguage is the language of most of the source, by size.
func (t *Tree) MainLanguage() string {
	sizes, main := map[string]int64{}, ""
	for _, file := range t.Files {
		if language := Language(file.Path); file.Class == Source {
			if sizes[language] += file.Size; sizes[language] > sizes[main] {
				main = language
			}
		}
	}
	return main
}

// withScheme completes an address such as github.com/owner/name.
func withScheme(repo string) string {
	if host, _, _ := strings.Cut(repo, "/"); (host == "github.com" || host == "gitlab.com") && !exists(repo) {
		return "https://" + repo
	}
	return repo
}

func nameOf(repo string) string {
	name := path.Base(strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(repo), "/"), ".git"))
	return name[strings.LastIndexByte(name, ':')+1:]
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// ReadInfo reads a TARGET_INFO.json. If there is none, the error is fs.ErrNotExist.
func ReadInfo(file string) (record.TargetInfo, error) {
	text, err := plain.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return record.TargetInfo{}, fmt.Errorf("%w; run `speca init`, or name the audit with --output-dir", err)
	} else if err != nil {
		return record.TargetInfo{}, err
	}
	info, err := parseInfo(text)
	if err != nil {
		return record.TargetInfo{}, fmt.Errorf("%s: %w", file, err)
	}
	return info, nil
}

func parseInfo(text []byte) (record.TargetInfo, error) {
	root, err := parseObject(text)
	if err != nil {
		return record.TargetInfo{}, err
	}
	var info record.TargetInfo
	var ref, checkout, ignored string
	fields := map[string]*string{
		"projectname": &info.ProjectName, "description": &info.Description,
		"targetrepo": &info.Repo, "repo": &info.Repo, "localcheckout": &checkout,
		"targetcommit": &info.Commit, "commit": &info.Commit, "targetref": &ref, "ref": &ref, "branch": &ref, "tag": &ref,
		"targetlanguage": &info.Language, "targetlayer": &info.Layer,
		"targetreftype": &ignored, "targetreflabel": &ignored, "targetcommitshort": &ignored,
	}
	for _, member := range root.children {
		switch field, name := fields[member.name()], member.name(); {
		case field == &ignored:
		case field != nil:
			err = member.assignTo(field)
		case name == "formatversion":
			info.FormatVersion, err = member.formatVersion()
		case name == "specsources":
			for _, source := range member.items() {
				var spec string
				if err = cmp.Or(err, source.assignTo(&spec)); spec != "" {
					info.Specs = append(info.Specs, spec)
				}
			}
		case strings.HasPrefix(name, "target") || strings.HasPrefix(name, "spec"): // a misspelt one would change what is audited
			err = member.errorf("unknown field %q: use target_repo, target_commit, target_language, target_layer or spec_sources", member.key)
		}
		if err != nil {
			return record.TargetInfo{}, err
		}
	}
	if info.Repo == "" {
		return record.TargetInfo{}, root.errorf("target_repo is missing: give a directory or a git URL")
	}
	info.Repo, info.Commit = withScheme(info.Repo), cmp.Or(info.Commit, ref)
	info.ProjectName = cmp.Or(info.ProjectName, nameOf(info.Repo))
	switch {
	case checkout != "" && exists(checkout):
		info.Repo = checkout
	case !exists(info.Repo) && regexp.MustCompile(`^[A-Za-z0-9][\w-]*/[\w.-]+$`).MatchString(info.Repo):
		info.Repo = "https://github.com/" + info.Repo
	}
	return info, nil
}

func (n node) assignTo(field *string) error {
	switch {
	case !n.isScalar():
		return n.errorf("expected text in quotes")
	case *field != "" && n.text != *field:
		return n.errorf("%s is given twice, as %q and %q: keep one", n.key, *field, n.text)
	}
	*field = n.text
	return nil
}

func (n node) formatVersion() (int, error) {
	version, err := strconv.Atoi(n.text)
	if err != nil || version > record.FormatVersion {
		return 0, n.errorf("this speca reads format_version %d, not %q: update speca", record.FormatVersion, n.prose())
	}
	return version, nil
}
