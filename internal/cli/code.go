package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"speca/internal/pipeline"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/target"
	"speca/internal/tools"
)

// codeFlags say which target a query is about.
type codeFlags struct{ repo, lease string }

func (a *app) codeCommand() *cobra.Command {
	var flags codeFlags
	group := &cobra.Command{
		Use:   "code",
		Short: "Read and search the target with the tools that a model has",
		Example: `  speca code read conn.go:120-180
  speca code search 'max.*size' --regex --path src
  speca code definition Conn.advanceFrame --repo .`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.PersistentFlags().StringVar(&flags.repo, "repo", "", "`directory` or git URL to look at, in place of the output directory's target")
	group.PersistentFlags().StringVar(&flags.lease, "task", "", "`lease` from 'speca task next', to which the read is logged")
	group.MarkFlagsMutuallyExclusive("repo", "task")
	for _, tool := range []struct{ name, argument, short string }{
		{tools.Read, "FILE[:START-END]", "Show a file or some of its lines"},
		{tools.Search, "PATTERN", "Find lines; case is ignored if the pattern has no capitals"},
		{tools.Definition, "NAME", "Show the definition of a name, bare or as Type.member"},
		{tools.Callers, "NAME", "List the calls of a function"},
		{tools.References, "NAME", "List the uses of a name"},
		{tools.Files, "[DIRECTORY|GLOB]", "List files"},
	} {
		command := a.toolCommand(tool.name, &flags)
		command.Use, command.Short = tool.name+" "+tool.argument, tool.short
		group.AddCommand(command)
	}
	return group
}

func (a *app) toolCommand(tool string, flags *codeFlags) *cobra.Command {
	query := record.Query{Tool: tool}
	command := &cobra.Command{Args: cobra.ExactArgs(1)}
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
		case tool == tools.Read:
			query.Path, query.Start, query.End = splitRange(args[0])
		case tool == tools.Files:
			query.Path = args[0]
		default:
			query.Text = args[0]
		}
		text, err := a.query(command.Context(), *flags, query)
		if err != nil {
			return err
		}
		return a.printResult(query, text)
	}
	switch tool {
	case tools.Read:
	case tools.Files:
		command.Args = cobra.MaximumNArgs(1)
	case tools.Search:
		command.Flags().BoolVar(&query.Regex, "regex", false, "take the pattern as an RE2 regular expression")
		command.Args = patternThenFlags
		command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
			return fmt.Errorf("%w; put -- before a pattern that starts with a dash", err)
		})
		fallthrough
	default:
		command.Flags().StringVar(&query.Path, "path", "", "look only in this `file`, directory or glob")
	}
	return command
}

// patternThenFlags takes one argument, and lets flags follow it even after "--".
func patternThenFlags(command *cobra.Command, args []string) error {
	if command.ArgsLenAtDash() == 0 && len(args) > 1 {
		if err := command.Flags().Parse(args[1:]); err != nil {
			return err
		}
		args = append(args[:1:1], command.Flags().Args()...)
	}
	if len(args) != 1 {
		return fmt.Errorf("give one pattern, in quotes if it has spaces, not %d", len(args))
	}
	return nil
}

// splitRange reads FILE, FILE:START-END, FILE:START- and FILE:LINE, which gives the lines around it.
func splitRange(argument string) (file string, start, end int) {
	const around = 20
	parts := regexp.MustCompile(`^(.+):(\d{1,9})(-(\d{0,9}))?$`).FindStringSubmatch(argument)
	if parts == nil {
		return argument, 0, 0
	}
	start, _ = strconv.Atoi(parts[2])
	if parts[3] == "" {
		return parts[1], max(start-around, 1), start + around
	}
	end, _ = strconv.Atoi(parts[4]) // none means the end of the file
	return parts[1], start, end
}

func (a *app) query(ctx context.Context, flags codeFlags, query record.Query) (string, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return "", err
	}
	if flags.lease != "" {
		return w.Query(ctx, flags.lease, query)
	}
	var info record.TargetInfo
	if flags.repo != "" {
		info, err = target.Describe(flags.repo, "")
	} else if info, err = w.Info(""); errors.Is(err, pipeline.ErrNoAudit) {
		err = fmt.Errorf("%s has no %s: name the code with --repo, or run `speca init`", a.outputDir, target.InfoFile)
	}
	if err != nil {
		return "", err
	}
	t, err := w.OpenTarget(ctx, info)
	if err != nil {
		return "", err
	}
	return t.Tools.Session().Do(query)
}

func (a *app) printResult(query record.Query, text string) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(struct {
			Type   string       `json:"type"`
			Query  record.Query `json:"query"`
			Result string       `json:"result"`
		}{"code", query, text})
	}
	_, err := io.WriteString(a.stdout, plain.Text(text))
	return err
}
