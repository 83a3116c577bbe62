package rq2

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/bench/metric"
	"speca/internal/bench/paper"
	"speca/internal/bench/sheet"
)

// repoAudit is RQ2a's published_baselines.yaml.
type repoAudit struct {
	Projects []struct {
		ID    string `yaml:"id"`
		Name  string `yaml:"name"`
		Type  string `yaml:"bug_type"`
		OldTP int    `yaml:"old_tp"`
		NewTP [2]int `yaml:"new_tp"` // found, and still in the latest version
	} `yaml:"projects"`
	Tools map[string]tool `yaml:"tools"`
}

type tool struct {
	Name string   `yaml:"display_name"`
	TP   int      `yaml:"tp"`
	FP   *int     `yaml:"fp"`
	Cost *float64 `yaml:"avg_cost_per_project"`
	// unjudged findings count against precision.
	unjudged int
}

// unlisted holds the two checkouts that the original names only in its workflows.
var unlisted = map[string]Project{
	"M1": {Repo: "sass/libsass", Commit: "4da7c4bd13b8e9e5cd034f358dceda0bbba917d2"},
	"N5": {Repo: "openldap/openldap", Commit: "519e0c94c9f3804813f691de487283ad7586f510"},
}

// ReadRepoAudit reads RQ2a's data folder.
func ReadRepoAudit(dir string) (*Track, error) {
	var published repoAudit
	if err := readYAML(filepath.Join(dir, baselinesFile), &published); err != nil {
		return nil, err
	}
	if len(published.Projects) == 0 {
		return nil, fmt.Errorf("%s lists no projects; is it RQ2a's?", filepath.Join(dir, baselinesFile))
	}
	delete(published.Tools, ownEntry)
	bugs, err := readBugs(dir)
	if err != nil {
		return nil, err
	}
	subjects := map[string]string{}
	for _, project := range published.Projects {
		subjects[project.Name] = project.ID
	}
	for i, bug := range bugs {
		if bugs[i].Subject = subjects[bug.Project]; bugs[i].Subject == "" {
			return nil, fmt.Errorf("bug %s is in %q, which %s does not list", bug.ID, bug.Project, baselinesFile)
		}
	}
	targets := filepath.Join(dir, "targets.csv")
	rows, err := sheet.Read(targets, "id", "target_repo", "target_commit")
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s lists no projects", targets)
	}
	track := &Track{Name: "rq2a", Bugs: bugs}
	for _, row := range rows {
		id := row.Get("id")
		project := Project{
			ID: id, Subject: strings.TrimRight(id, "abcdefghijklmnopqrstuvwxyz"), // M2b is a second commit of M2
			Commit: cmp.Or(row.Get("target_commit"), unlisted[id].Commit), Dir: row.Get("scan_dir"),
		}
		if repo := cmp.Or(row.Get("target_repo"), unlisted[id].Repo); repo != "" {
			project.Repo = onGitHub(repo)
		}
		track.Projects = append(track.Projects, project)
	}
	track.Compare = func(results []Summary) paper.Report {
		report := paper.Report{Title: "RQ2a: the RepoAudit benchmark", Notes: track.notes(results)}
		published.addTools(&report, results)
		track.addRecall(&report, results)
		published.addProjects(&report, track, results)
		return report
	}
	return track, nil
}

func (r repoAudit) addTools(report *paper.Report, results []Summary) {
	tools := slices.SortedFunc(maps.Values(r.Tools), func(a, b tool) int { return cmp.Or(b.TP-a.TP, cmp.Compare(a.Name, b.Name)) })
	for _, result := range results {
		own := tool{Name: result.Name, TP: result.TP, FP: &result.FP, unjudged: result.Unjudged}
		if n := len(result.PerProject); n < len(r.Projects) {
			own.Name += fmt.Sprintf(", %d of %d projects", n, len(r.Projects))
		}
		if result.Cost > 0 {
			own.Cost = new(result.Cost / float64(len(result.PerProject)))
		}
		tools = append(tools, own)
	}
	table := paper.Table{Title: "Tools", Header: []string{"Tool", "True", "False", "Precision", "USD a project"}}
	counts := paper.Chart{Name: "reports", Title: "True and false reports", Series: []string{"True", "False"}}
	precisions := paper.Chart{Name: "precision", Title: "Precision"}
	costs := paper.Chart{Name: "cost", Title: "Cost of one project, in US dollars"}
	for _, tool := range tools {
		wrong, precision, cost := paper.Bar{Label: "not given"}, paper.Bar{Label: "not given"}, paper.Bar{Label: "not given"}
		if tool.FP != nil {
			wrong, precision = paper.Number(*tool.FP), paper.Share(metric.Fraction{Count: tool.TP, Of: tool.TP + *tool.FP + tool.unjudged})
			precisions.Add(tool.Name, precision)
		}
		if tool.Cost != nil {
			cost = paper.Bar{Value: *tool.Cost, Label: fmt.Sprintf("%.2f", *tool.Cost)}
			costs.Add(tool.Name, cost)
		}
		counts.Add(tool.Name, paper.Number(tool.TP), wrong)
		table.Add(tool.Name, tool.TP, wrong.Label, precision.Label, cost.Label)
	}
	report.Add(table, counts, precisions, costs)
}

func (r repoAudit) addProjects(report *paper.Report, track *Track, results []Summary) {
	chart := paper.Chart{Name: "projects", Title: "Bugs of the ground truth, by project", Series: []string{"Published by RepoAudit", "Undisputed"}}
	for _, result := range results {
		chart.Series = append(chart.Series, result.Name)
	}
	table := paper.Table{Title: chart.Title, Header: append([]string{"Project"}, chart.Series...)}
	for _, project := range r.Projects {
		bugs := track.counted(func(bug Bug) bool { return bug.Subject == project.ID })
		bars := []paper.Bar{paper.Number(project.OldTP + project.NewTP[0]), paper.Number(len(bugs))}
		for _, result := range results {
			bar := paper.Bar{Label: "not run"}
			if result.ran(project.ID) {
				bar = paper.Number(result.recall(bugs).Count)
			}
			bars = append(bars, bar)
		}
		paper.AddToBoth(&table, &chart, project.ID+" "+project.Name, bars...)
	}
	report.Add(table, chart)
}
