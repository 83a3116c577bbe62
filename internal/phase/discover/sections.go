package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/spec/format"
)

// maxOffered is how many sections an error lists.
const maxOffered = 60

// selectSections takes the statements from every section that no selector names.
func selectSections(spec *record.Specification, selectors []string) error {
	if len(selectors) == 0 {
		return nil
	}
	spec.Limits = selectors
	chosen := map[*record.Section]bool{}
	for _, selector := range selectors {
		if err := choose(spec, selector, chosen); err != nil {
			return err
		}
	}
	for _, section := range spec.Sections() {
		if !chosen[section] {
			section.Statements = nil
		}
	}
	return nil
}

func choose(spec *record.Specification, selector string, chosen map[*record.Section]bool) error {
	matched, useful := false, false
	for document, section := range spec.Sections() {
		name, part, qualified := strings.Cut(selector, "#")
		if isWithin(section, selector) || qualified && isNamed(document, name) && (part == "" || isWithin(section, part)) {
			chosen[section], matched, useful = true, true, useful || len(section.Statements) > 0
		}
	}
	switch {
	case useful:
		return nil
	case matched:
		return fmt.Errorf("--section %q holds no statement; these do:\n%s", selector, offer(spec))
	case strings.Contains(selector, ","):
		var err error
		for part := range strings.SplitSeq(selector, ",") {
			if part = strings.TrimSpace(part); part != "" && err == nil {
				err = choose(spec, part, chosen)
			}
		}
		if len(chosen) > 0 || err != nil {
			return err
		}
	}
	return fmt.Errorf("--section %q matches no section; there are:\n%s", selector, offer(spec))
}

func isNamed(document *record.Document, name string) bool {
	full, name := "/"+strings.ToLower(document.Name), "/"+strings.ToLower(strings.TrimSpace(name))
	return name == "/" || strings.HasSuffix(full, name) || strings.HasSuffix(strings.TrimSuffix(full, path.Ext(full)), name) ||
		strings.HasSuffix("/"+strings.ToLower(document.URL), name)
}

// isWithin reports whether the selector names the section or one that encloses it.
func isWithin(section *record.Section, selector string) bool {
	number, title := format.SplitNumber(strings.TrimSpace(selector))
	numberOnly := title == strings.TrimSpace(selector)
	if number == "" {
		number = strings.TrimRight(title, ".") // an appendix's letter
	}
	names := func(itsNumber, heading string) bool {
		if itsNumber != "" && numberOnly && strings.HasPrefix(strings.ToLower(itsNumber)+".", strings.ToLower(number)+".") {
			return true
		}
		return slug(heading) != "" && (slug(heading) == slug(selector) || itsNumber == number && slug(heading) == slug(title))
	}
	return names(section.Number, section.Heading) ||
		slices.ContainsFunc(section.Parents, func(parent string) bool { return names(format.SplitNumber(parent)) })
}

// slug is what a heading, its anchor and a person's typing of it have in common.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -_*`\"':,.(){}/", r) {
			return -1
		}
		return r
	}, strings.ToLower(heading))
}

// offer lists the sections that have statements, as deep as fits.
func offer(spec *record.Specification) string {
	var lines []string
	for depth := 5; depth >= 1; depth-- {
		lines = nil
		for document, section := range spec.Sections() {
			if len(section.Statements) > 0 {
				labels := append(slices.Clone(section.Parents), strings.TrimPrefix(section.Number+". "+section.Heading, ". "))
				lines = append(lines, "  "+plain.Line(document.Name+"#"+labels[min(depth, len(labels))-1]))
			}
		}
		if lines = slices.Compact(lines); len(lines) <= maxOffered {
			return strings.Join(lines, "\n")
		}
	}
	return strings.Join(lines[:maxOffered], "\n") + fmt.Sprintf("\n  and %d more", len(lines)-maxOffered)
}
