// Package rq2 runs speca on the benchmarks of two other tools and compares it
// with their published results: RepoAudit (RQ2a) and ProFuzzBench (RQ2b).
package rq2

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"speca/internal/bench/cases"
	"speca/internal/bench/paper"
	"speca/internal/plain"
)

// Track is a benchmark, as read from its data folder.
type Track struct {
	Name     string
	Projects []Project
	Bugs     []Bug
	// Compare sets results, of which there may be none, beside the published ones.
	Compare func(results []Summary) paper.Report
}

// Project is one tree to audit.
type Project struct {
	ID string
	// Subject is what the ground truth calls it. Two commits of one project share it.
	Subject      string
	Repo, Commit string
	Dir          string // the part to audit; empty for all
	Spec         string // a URL; empty for the memory-safety specification
}

// Bug is an entry of the ground truth.
type Bug struct {
	ID          string `yaml:"id"`
	Project     string `yaml:"project"` // RQ2a's name for the subject
	Subject     string `yaml:"subject"`
	Type        string `yaml:"bug_type"`
	File        string `yaml:"file"`
	Function    string `yaml:"function"` // several are separated by slashes
	Description string `yaml:"description"`
	// Disputed bugs count neither for recall nor against it.
	Disputed   bool            `yaml:"disputed"`
	DetectedBy map[string]bool `yaml:"detected_by"`
	// False marks a report that is known to be wrong.
	False bool `yaml:"-"`
}

func (b Bug) counts() bool { return !b.Disputed && !b.False }

var typeNames = map[string]string{"NPD": "Null pointer dereference", "MLK": "Memory leak", "UAF": "Use after free"}

func (b Bug) labelled() cases.Bug {
	bug := cases.Bug{ID: b.ID, RootCause: b.Description, Impact: typeNames[b.Type]}
	for function := range strings.SplitSeq(b.Function, "/") {
		if function = strings.TrimSpace(function); function != "" {
			bug.Locations = append(bug.Locations, cases.Location{Path: b.File, Symbol: function})
		}
	}
	return bug
}

// Select returns the projects with these ids, in any case, or all of them for none.
func (t *Track) Select(ids []string) ([]Project, error) {
	if len(ids) == 0 {
		return t.Projects, nil
	}
	var selected []Project
	for _, id := range ids {
		i := slices.IndexFunc(t.Projects, func(p Project) bool { return strings.EqualFold(p.ID, strings.TrimSpace(id)) })
		if i < 0 {
			known := make([]string, len(t.Projects))
			for i, project := range t.Projects {
				known[i] = project.ID
			}
			return nil, fmt.Errorf("%s has no project %q; it has %s", t.Name, id, strings.Join(known, ", "))
		}
		if !slices.Contains(selected, t.Projects[i]) {
			selected = append(selected, t.Projects[i])
		}
	}
	return selected, nil
}

func readBugs(dir string) ([]Bug, error) {
	var truth struct {
		Bugs  []Bug `yaml:"bugs"`
		False []Bug `yaml:"false_positives"`
	}
	path := filepath.Join(dir, "ground_truth_bugs.yaml")
	if err := readYAML(path, &truth); err != nil {
		return nil, err
	}
	if len(truth.Bugs) == 0 {
		return nil, fmt.Errorf("%s lists no bugs", path)
	}
	for _, bug := range truth.False {
		bug.False = true
		truth.Bugs = append(truth.Bugs, bug)
	}
	return truth.Bugs, nil
}

const baselinesFile = "published_baselines.yaml"

// ownEntry is the original SPECA's place among the tools of a baselines file. Results come from summaries instead.
const ownEntry = "speca"

func readYAML(path string, value any) error {
	data, err := plain.ReadFile(path)
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func onGitHub(repo string) string { return "https://github.com/" + repo }
