package cli

import (
	"context"
	"fmt"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/setup"
	"speca/internal/target"
)

// draftFile holds a model's draft of the scope until a person has read it.
const draftFile = "BUG_BOUNTY_SCOPE.draft.json"

func (a *app) chooseScope(ctx context.Context, f *initFlags, tree *target.Tree) (record.Scope, error) {
	if err := a.refuseOverwrite(f, target.ScopeFile); err != nil {
		return record.Scope{}, err
	}
	source := setup.Source{Scope: target.DefaultScope()}
	cache, err := cacheDir()
	if err == nil && f.scope != "" {
		source, err = setup.Read(ctx, f.scope, cache)
	}
	if err == nil && source.Page != "" {
		source.Scope, err = a.draftScope(ctx, f, source.Page, tree)
	}
	if err == nil && f.rubric == "custom" && !f.nonInteractive {
		err = a.askRubric(ctx, source.Scope.Rubric)
	}
	return source.Scope, err
}

// draftScope returns a model's draft once the user has accepted it. Otherwise it leaves the draft in a file.
func (a *app) draftScope(ctx context.Context, f *initFlags, page string, tree *target.Tree) (record.Scope, error) {
	runtime, err := a.liveRuntime(ctx, &f.runtime)
	if err != nil {
		return record.Scope{}, fmt.Errorf("--scope is neither JSON nor a list of paths, so a model has to read it: %w", err)
	}
	fmt.Fprintln(a.stderr, "Drafting the scope from the page.")
	scope, usage, err := setup.Draft(ctx, runtime, page)
	fmt.Fprintf(a.stderr, "That cost $%.2f.\n", usage.USD)
	if err != nil {
		return record.Scope{}, err
	}
	if tree != nil {
		err = tree.CheckScope(scope)
	}
	if err != nil {
		fmt.Fprintln(a.stderr, plain.Text(err.Error()))
	} else if f.yes || !f.nonInteractive && a.confirmDraft(ctx, scope) {
		return scope, nil
	}
	written, err := a.replaceFiles(configFile{draftFile, target.EncodeScope(scope)})
	if err != nil {
		return record.Scope{}, err
	}
	return record.Scope{}, exitf(exitIncomplete, "the draft is in %s and is not in use yet: read and correct it, then run init again with --scope %[1]s", written[0])
}
