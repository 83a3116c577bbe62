package target

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
)

// ReadScope reads a BUG_BOUNTY_SCOPE.json. If there is none, it gives DefaultScope.
func ReadScope(file string) (record.Scope, error) {
	text, err := plain.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return DefaultScope(), nil
	} else if err != nil {
		return record.Scope{}, err
	}
	scope, err := ParseScope(text)
	if err != nil {
		return record.Scope{}, fmt.Errorf("%s: %w", file, err)
	}
	return scope, nil
}

// ParseScope reads the JSON of a scope, in any of its shapes. What it does not
// recognise becomes a note, and a missing rubric or trust model is the default one.
func ParseScope(text []byte) (record.Scope, error) {
	root, err := parseObject(text)
	if err != nil {
		return record.Scope{}, err
	}
	var r scopeReader
	r.members(root)
	return WithDefaults(r.Scope), r.err
}

// scopeReader fills in a scope, and keeps the first mistake.
type scopeReader struct {
	record.Scope
	err error
}

func (r *scopeReader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *scopeReader) members(object node) {
	for _, member := range object.children {
		switch member.name() {
		case "programname":
			r.Program = member.prose()
		case "inscope", "inscopecomponents", "inscopeassets", "inscopecontracts", "inscopepaths", "inscopefiles":
			r.entries(member, true)
		case "outofscope", "outofscopecomponents", "outofscopeassets", "outofscopecontracts", "outofscopepaths", "outofscopefiles":
			r.entries(member, false)
		case "commonrubric", "scope":
			if member.isObject() {
				r.members(member)
			} else {
				r.entries(member, true)
			}
		case "conditionalscope":
			r.conditions(member)
		case "trustassumptions", "trustmodel":
			r.each(member, r.trust)
		case "severityclassification", "severityratings", "rubric":
			r.each(member, r.rule)
		case "knownissues", "publiclyknownissues":
			r.KnownIssues = append(r.KnownIssues, sentences(member)...)
		case "notes", "scopenotes":
			r.Notes = append(r.Notes, sentences(member)...)
		case "formatversion":
			_, err := member.formatVersion()
			r.fail(err)
		case "programurl", "scopeversion", "inheritedfrom", "provenance", "schema": // about the file, not the audit
		default:
			r.note(member.labelled())
		}
	}
}

func (r *scopeReader) note(text string) {
	if text != "" {
		r.Notes = append(r.Notes, text)
	}
}

// sentences words each element of a list or member of an object.
func sentences(n node) []string {
	texts := []string{n.text}
	for _, child := range n.children {
		texts = append(texts, child.labelled())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// entries reads what is in or out of scope: an entry, a list of entries, or an object of such lists.
func (r *scopeReader) entries(n node, in bool) {
	if !n.isObject() {
		for _, item := range n.items() {
			r.entry(item, in)
		}
		return
	}
	for _, member := range n.children {
		switch member.name() {
		case "components", "paths", "path", "files", "directories", "contracts", "assets":
			r.entries(member, in)
		default:
			for _, text := range sentences(member) {
				addProse(&r.Scope, member.key+": "+text, in)
			}
		}
	}
}

// entry reads text, or a component such as {"name": …, "path": …}.
func (r *scopeReader) entry(n node, in bool) {
	switch {
	case n.kind == '"':
		if err := addEntry(&r.Scope, n.text, in); err != nil {
			r.fail(n.errorf("%v", err))
		}
	case n.isList():
		r.entries(n, in)
	case n.isObject():
		whole := n.prose()
		if paths, ok := n.take("path", "paths", "file", "files"); ok {
			r.entries(paths, in)
		}
		if len(n.children) > 0 {
			addProse(&r.Scope, whole, in)
		}
	case n.text != "":
		r.fail(n.errorf("expected a path, a glob or a sentence in quotes, not %s", n.text))
	}
}

// conditions reads entries that say for themselves whether they are in scope.
func (r *scopeReader) conditions(n node) {
	r.each(n, func(condition node) bool {
		in, _ := condition.take("inscope")
		if in.kind != 't' && in.kind != 'f' {
			return false
		}
		addProse(&r.Scope, cmp.Or(condition.labelled(), condition.key), in.kind == 't')
		return true
	})
}

// each gives read the parts of a section. Those that it does not know become notes.
func (r *scopeReader) each(section node, read func(node) bool) {
	if section.isScalar() {
		r.note(section.labelled())
	}
	for _, part := range section.children {
		if !read(part) {
			r.note(section.key + ": " + part.labelled())
		}
	}
}

func (r *scopeReader) trust(n node) bool {
	levels := map[string]string{"trusted": Trusted, "semitrusted": SemiTrusted, "untrusted": Untrusted}
	level, stated := n.take("trustlevel", "level")
	if !stated {
		level = n // as in "operator": "trusted"
	}
	assumption := record.TrustAssumption{Name: n.key, Level: levels[letters(level.text)]}
	if assumption.Level == "" {
		if stated {
			r.fail(level.errorf("the trust level %q is not TRUSTED, SEMI_TRUSTED or UNTRUSTED", level.prose()))
		}
		return false
	}
	if n.key == "" {
		name, _ := n.take("name", "role")
		assumption.Name = name.prose()
	}
	if stated {
		assumption.Description = describe(n)
	}
	r.Trust = append(r.Trust, assumption)
	return true
}

func (r *scopeReader) rule(n node) bool {
	name := n.key
	if name == "" {
		severity, _ := n.take("severity", "level", "name")
		name = severity.text
	}
	if letters(name) == "info" {
		name = string(record.Informational)
	}
	var rule record.SeverityRule
	if err := rule.Severity.UnmarshalText([]byte(strings.TrimSpace(name))); err != nil || rule.Severity == "" {
		return false
	}
	examples, _ := n.take("examples")
	rule.Description = describe(n)
	if texts := sentences(examples); len(texts) > 0 {
		rule.Examples = texts
	}
	r.Rubric = append(r.Rubric, rule)
	return true
}

// describe words all of n, starting with its description.
func describe(n node) string {
	if description, ok := n.take("description"); ok {
		description.key = ""
		n.children = slices.Insert(n.children, 0, description)
	}
	return n.prose()
}
