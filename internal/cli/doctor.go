package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"speca/internal/plain"
	"speca/internal/runtime/connect"
	"speca/internal/store"
	"speca/internal/target"
)

// skipped is the outcome of a check that has nothing to look at.
type skipped string

func (s skipped) Error() string { return string(s) }

// doctor checks a set-up. Each check gives what it found, or an error with the remedy.
type doctor struct {
	*app
	flags runtimeFlags
	ping  bool
	// noAccess is set once the credential has failed its check.
	noAccess bool
	// plan is set once the model has passed its check.
	plan *connect.Plan
}

func (a *app) doctorCommand() *cobra.Command {
	d := &doctor{app: a}
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check git, the credential, the model, the configuration and the output directory",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return d.examine(command.Context()) },
	}
	d.flags.register(command.Flags())
	command.Flags().BoolVar(&d.ping, "ping", false, "also ask the model one short question, which is billed")
	return command
}

func (d *doctor) examine(ctx context.Context) error {
	if d.flags.list {
		return d.listRuntimes()
	}
	failures := 0
	for _, check := range []struct {
		name string
		run  func(context.Context) (string, error)
	}{
		{"git", d.git}, {"credential", d.credential}, {"model", d.model}, {"ping", d.ask},
		{"configuration", d.configuration}, {"output directory", d.output},
	} {
		status := "ok"
		detail, err := check.run(ctx)
		if _, skip := errors.AsType[skipped](err); skip {
			status, detail = "skip", err.Error()
		} else if err != nil {
			status, detail = "fail", err.Error()
			failures++
		}
		if err := d.print(check.name, status, detail); err != nil {
			return err
		}
	}
	if failures > 0 {
		return fmt.Errorf("%s failed", plain.Count(failures, "check"))
	}
	return nil
}

func (d *doctor) print(name, status, detail string) error {
	if d.json {
		return json.NewEncoder(d.stdout).Encode(struct {
			Type   string `json:"type"`
			Name   string `json:"name"`
			Status string `json:"status"`
			Detail string `json:"detail"`
		}{"check", name, status, detail})
	}
	_, err := fmt.Fprintf(d.stdout, "[%s] %s: %s\n", status, name, plain.Line(detail))
	return err
}

func (*doctor) git(ctx context.Context) (string, error) {
	version, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%w; install git and put it on PATH", err)
	}
	return strings.TrimSpace(string(version)), nil
}

// needsModel is nil unless the runtime calls none.
func (d *doctor) needsModel() error {
	name := d.runtimeName(&d.flags)
	if slices.ContainsFunc(modelFreeRuntimes(), func(entry runtimeEntry) bool { return entry.Name == name }) {
		return skipped("--runtime " + name + " needs none")
	}
	return nil
}

func (d *doctor) credential(ctx context.Context) (string, error) {
	if err := d.needsModel(); err != nil {
		return "", err
	}
	access, err := d.access(ctx, &d.flags)
	d.noAccess = err != nil
	return access.String(), err
}

func (d *doctor) model(_ context.Context) (string, error) {
	if err := d.needsModel(); err != nil {
		return "", err
	}
	if d.noAccess {
		return "", skipped("it needs a credential")
	}
	plan, err := d.planRuntime(&d.flags)
	if err != nil {
		return "", err
	}
	d.plan = plan
	return plan.Models(), nil
}

// ask is a check of its own, so that the models are named before anything is sent.
func (d *doctor) ask(ctx context.Context) (string, error) {
	switch {
	case d.plan == nil:
		return "", skipped("it needs a model")
	case !d.ping:
		return "", skipped("not contacted (--ping asks it a question)")
	}
	answer, err := connect.Ping(ctx, d.plan.Open(ctx))
	return fmt.Sprintf("%s answered, for $%.4f", answer.Model, answer.Usage.USD), err
}

func (d *doctor) configuration(context.Context) (string, error) {
	if _, err := target.ReadScope(filepath.Join(d.outputDir, target.ScopeFile)); err != nil {
		return "", err
	}
	file := filepath.Join(d.outputDir, target.InfoFile)
	info, err := target.ReadInfo(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", skipped("there is no " + file + " yet; `speca audit` or `speca init` writes it")
	}
	return file + " names " + info.Repo, err
}

// output tries to write in the output directory, or where it would be made, and reads what it holds.
func (d *doctor) output(context.Context) (string, error) {
	nearest := d.outputDir
	for filepath.Dir(nearest) != nearest {
		if _, err := os.Lstat(nearest); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		nearest = filepath.Dir(nearest)
	}
	probe, err := os.CreateTemp(nearest, ".speca-doctor-")
	if err == nil {
		_, err = probe.WriteString("probe")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return "", fmt.Errorf("cannot write in %s (%w); choose another with --output-dir", d.outputDir, err)
	}
	files, err := store.Dir(d.outputDir).Shown()
	return fmt.Sprintf("%s can be written, and holds %s", d.outputDir, plain.Count(len(files), "partial file")), err
}
