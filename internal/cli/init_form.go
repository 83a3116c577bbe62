package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"charm.land/huh/v2"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/setup"
	"speca/internal/target"
)

// askTarget asks what to audit, starting from the flags.
func (a *app) askTarget(ctx context.Context, f *initFlags) error {
	specs := strings.Join(f.info.Specs, ", ")
	err := a.runForm(ctx,
		huh.NewInput().Title("Code to audit").Description("A directory or a git URL").Value(&f.info.Repo).
			Validate(func(repo string) error {
				_, err := target.Describe(repo, "")
				return err
			}),
		huh.NewInput().Title("Commit, branch or tag").Placeholder("as it stands").Value(&f.info.Commit),
		huh.NewInput().Title("Specification").Description("Files, directories or URLs, with commas between them").
			Placeholder("its own README, docs and doc comments").Value(&specs).
			Validate(func(specs string) error {
				_, err := setup.Specs(commaList(specs))
				return err
			}),
		huh.NewInput().Title("Scope").Description("A scope.txt, a scope in JSON, or a contest or bounty page").
			Placeholder("all of the code").Value(&f.scope).Validate(setup.CheckSource),
		huh.NewSelect[string]().Title("Severity rubric").Value(&f.rubric).
			Options(huh.NewOption("The scope's, or else the default", "default"), huh.NewOption("Word it myself", "custom")),
	)
	f.info.Specs, f.scope = commaList(specs), strings.TrimSpace(f.scope)
	return err
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// askRubric lets the user reword each rule. A rule that changes loses its examples.
func (a *app) askRubric(ctx context.Context, rubric []record.SeverityRule) error {
	answers := make([]string, len(rubric))
	var fields []huh.Field
	for i, rule := range rubric {
		fields = append(fields, huh.NewInput().Title(string(rule.Severity)).Description(plain.Line(rule.Description)).Placeholder("keep this").Value(&answers[i]))
	}
	err := a.runForm(ctx, fields...)
	for i, answer := range answers {
		if answer = strings.TrimSpace(answer); answer != "" {
			rubric[i].Description, rubric[i].Examples = answer, nil
		}
	}
	return err
}

// confirmDraft shows the whole draft. Leaving the form counts as no.
func (a *app) confirmDraft(ctx context.Context, scope record.Scope) bool {
	fmt.Fprintln(a.stdout, plain.Text(string(target.EncodeScope(scope))))
	accepted := false
	err := a.runForm(ctx, huh.NewConfirm().Title("Use this scope?").Description("Findings that it rules out will be rejected.").
		Affirmative("Use it").Negative("Save it to edit").Value(&accepted))
	return err == nil && accepted
}

func (a *app) runForm(ctx context.Context, fields ...huh.Field) error {
	err := huh.NewForm(huh.NewGroup(fields...)).WithInput(a.stdin).WithOutput(a.stdout).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		return exitf(exitInterrupted, "cancelled; nothing was written")
	}
	return err
}
