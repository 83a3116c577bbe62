package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/pflag"

	"speca/internal/setup"
	"speca/internal/spec/source"
)

// specFlags say what the specification is.
type specFlags struct {
	specs, specURLs, sections, keywords []string
	specScope                           string
	// fallbackSpecs is $SPEC_URLS, where no flag names a source.
	fallbackSpecs []string
}

func (f *specFlags) register(set *pflag.FlagSet) {
	set.StringArrayVar(&f.specs, "spec", nil, "specification `source`: a file, directory, URL or name such as rfc6455 (repeatable)")
	set.StringArrayVar(&f.specURLs, "spec-urls", nil, "specification `sources`, separated by commas (default $SPEC_URLS)")
	set.StringArrayVar(&f.sections, "section", nil, "take only this `section`: a number or a heading (repeatable)")
	set.StringSliceVar(&f.keywords, "keywords", nil, "`words` that rank linked documents")
	set.StringVar(&f.specScope, "01a-scope", "", "which linked documents to take: primary, primary+1hop, all or a `number`")
}

// complete fills in from the environment, and makes the sources hold from any working directory.
func (f *specFlags) complete(getenv func(string) string) (err error) {
	f.specScope = cmp.Or(f.specScope, getenv("SPECA_01A_SCOPE"))
	if _, err := source.ParseScope(f.specScope); err != nil {
		return exitError{exitUsage, err}
	}
	f.sections = slices.DeleteFunc(f.sections, func(section string) bool { return section == "" })
	if len(f.keywords) == 0 {
		f.keywords = splitList(getenv("KEYWORDS"))
	}
	if f.specs, err = setup.Specs(append(f.specs, f.specURLs...)); err == nil && len(f.specs) == 0 {
		f.fallbackSpecs, err = setup.Specs([]string{getenv("SPEC_URLS")})
	}
	return err
}

func (f *specFlags) sources() []string { return slices.Concat(f.specs, f.fallbackSpecs) }
