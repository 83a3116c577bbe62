package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/setup"
	"speca/internal/store"
	"speca/internal/target"
)

type initFlags struct {
	info                       record.TargetInfo
	rubric, scope              string
	force, yes, nonInteractive bool
	runtime                    runtimeFlags
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	command := &cobra.Command{
		Use:   "init",
		Short: "Write the target and the scope of an audit to the output directory",
		Example: `  speca init
  speca init --target-repo . --spec docs/protocol.md --scope scope.txt --non-interactive`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.initialise(command.Context(), &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.info.Repo, "target-repo", ".", "`directory` or git URL to audit")
	flags.StringVar(&f.info.Commit, "target-commit", "", "`commit`, branch or tag (default: a directory as it stands, a URL's HEAD)")
	flags.StringArrayVar(&f.info.Specs, "spec", nil, "`file`, directory or URL of the specification; repeatable")
	flags.StringVar(&f.scope, "scope", "", "`file` or URL: a list of paths, a scope in JSON, or a contest page for a model to draft one from")
	flags.StringVar(&f.rubric, "rubric", "default", "`default`, or custom to word each severity yourself")
	flags.StringVar(&f.info.ProjectName, "project-name", "", "`name` in reports (default: the repository's)")
	flags.StringVar(&f.info.Language, "target-language", "", "main `language` (default: detected in a directory)")
	flags.StringVar(&f.info.Layer, "target-layer", "", "which `part` of the specification the target implements, such as server")
	flags.BoolVar(&f.force, "force", false, "replace existing files, keeping the old ones as .bak")
	flags.BoolVarP(&f.yes, "yes", "y", false, "--force, and accept a model's draft unread")
	flags.BoolVar(&f.nonInteractive, "non-interactive", false, "ask nothing")
	f.runtime.register(flags)
	flags.Lookup("max-concurrent").Hidden = true // there is one call at most
	return command
}

func (a *app) initialise(ctx context.Context, f *initFlags) error {
	if f.runtime.list {
		return a.listRuntimes()
	}
	if f.rubric = strings.ToLower(f.rubric); f.rubric != "default" && f.rubric != "custom" {
		return exitf(exitUsage, "--rubric is default or custom, not %q", f.rubric)
	}
	f.force = f.force || f.yes
	f.nonInteractive = f.nonInteractive || !a.interactive()
	if err := a.refuseOverwrite(f, target.InfoFile); err != nil {
		return err
	}
	if !f.nonInteractive {
		if err := a.askTarget(ctx, f); err != nil {
			return err
		}
	}
	info, tree, err := a.describeTarget(ctx, f.info)
	if err != nil {
		return err
	}
	files := []configFile{{target.InfoFile, target.EncodeInfo(info)}}
	keepScope := a.refuseOverwrite(f, target.ScopeFile) != nil && f.scope == "" && f.rubric == "default"
	var scope record.Scope
	if keepScope {
		scope, err = target.ReadScope(filepath.Join(a.outputDir, target.ScopeFile))
	} else {
		scope, err = a.chooseScope(ctx, f, tree)
		scope.Program = cmp.Or(scope.Program, info.ProjectName)
		files = append(files, configFile{target.ScopeFile, target.EncodeScope(scope)})
	}
	if err == nil && tree != nil {
		err = tree.CheckScope(scope)
	}
	if err != nil {
		return err
	}
	written, err := a.replaceFiles(files...)
	if err != nil {
		return err
	}
	// The last run's targets, sections and sources belong to the audit that this one replaces.
	if err := os.Remove(filepath.Join(a.outputDir, store.SettingsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return a.printSetup(f, info, scope, tree, written)
}

func (a *app) refuseOverwrite(f *initFlags, name string) error {
	file := filepath.Join(a.outputDir, name)
	if _, err := os.Lstat(file); err == nil && !f.force {
		return fmt.Errorf("%s exists: edit it, replace it with --force, or choose another --output-dir", file)
	}
	return nil
}

// describeTarget completes what the user gave. A URL is not fetched, so it has no tree.
func (a *app) describeTarget(ctx context.Context, given record.TargetInfo) (record.TargetInfo, *target.Tree, error) {
	info, err := target.Describe(given.Repo, given.Commit)
	if err != nil {
		return info, nil, err
	}
	info.ProjectName, info.Language, info.Layer = cmp.Or(given.ProjectName, info.ProjectName), given.Language, given.Layer
	if info.Specs, err = setup.Specs(given.Specs); err != nil || target.IsURL(info.Repo) {
		return info, nil, err
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return info, nil, err
	}
	tree, err := w.OpenTree(ctx, info.Repo, info.Commit)
	if err != nil {
		return info, nil, err
	}
	info.Language = cmp.Or(info.Language, tree.MainLanguage())
	return info, tree, nil
}

type configFile struct {
	name string
	data []byte
}

// replaceFiles writes files to the output directory, keeping what they replace as .bak.
func (a *app) replaceFiles(files ...configFile) (written []string, err error) {
	for _, file := range files {
		path := filepath.Join(a.outputDir, file.name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, file.data) {
			if err := os.Rename(path, path+".bak"); err != nil {
				return nil, err
			}
			fmt.Fprintf(a.stderr, "Kept the old file as %s.bak\n", plain.Line(path))
		}
		if err := store.WriteFile(path, file.data); err != nil {
			return nil, err
		}
		written = append(written, path)
	}
	return written, nil
}

func (a *app) printSetup(f *initFlags, info record.TargetInfo, scope record.Scope, tree *target.Tree, written []string) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(struct {
			Type string `json:"type"`
			record.TargetInfo
			Written []string `json:"written"`
		}{"init", info, written})
	}
	var out strings.Builder
	out.WriteString(setup.Summary(info, scope, tree) + "\n")
	for _, file := range written {
		fmt.Fprintln(&out, "Wrote", file)
	}
	if f.rubric == "custom" && f.nonInteractive {
		fmt.Fprintf(&out, "Put your rubric under severity_classification in %s.\n", target.ScopeFile)
	}
	fmt.Fprintf(&out, "Next: `%s` for the cost, then `%s`.\n", a.typed("estimate"), a.typed("run"))
	_, err := fmt.Fprint(a.stdout, plain.Text(out.String()))
	return err
}
