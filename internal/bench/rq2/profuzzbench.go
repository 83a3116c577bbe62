package rq2

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"speca/internal/bench/metric"
	"speca/internal/bench/paper"
)

// proFuzzBench is RQ2b's published_baselines.yaml.
type proFuzzBench struct {
	Subjects []struct {
		ID      string `yaml:"id"`
		Name    string `yaml:"name"`
		Version string `yaml:"version"`
		RFC     string `yaml:"rfc"`
	} `yaml:"subjects"`
	Transitions measure `yaml:"state_transitions"`
	States      measure `yaml:"states_covered"`
	Branches    measure `yaml:"branch_coverage"`
	Tools       map[string]struct {
		Name string `yaml:"display_name"`
	} `yaml:"tools"`
}

// measure holds a figure by subject and fuzzer.
type measure map[string]map[string]float64

// servers holds the repository of each subject, which the data does not give.
var servers = map[string]string{
	"live555": "rgaufman/live555", "proftpd": "proftpd/proftpd", "pureftpd": "jedisct1/pure-ftpd",
	"kamailio": "kamailio/kamailio", "exim": "Exim/exim", "forked_daapd": "ejurgensen/forked-daapd",
}

var rfcNumber = regexp.MustCompile(`RFC (\d+)`)

// ReadProFuzzBench reads RQ2b's data folder.
func ReadProFuzzBench(dir string) (*Track, error) {
	var published proFuzzBench
	if err := readYAML(filepath.Join(dir, baselinesFile), &published); err != nil {
		return nil, err
	}
	if len(published.Subjects) == 0 {
		return nil, fmt.Errorf("%s lists no subjects; is it RQ2b's?", filepath.Join(dir, baselinesFile))
	}
	delete(published.Tools, ownEntry)
	bugs, err := readBugs(dir)
	if err != nil {
		return nil, err
	}
	track := &Track{Name: "rq2b", Bugs: bugs}
	for _, subject := range published.Subjects {
		project := Project{ID: subject.ID, Subject: subject.Name, Commit: subject.Version}
		if repo, ok := servers[subject.ID]; ok {
			project.Repo = onGitHub(repo)
		}
		if number := rfcNumber.FindStringSubmatch(subject.RFC); number != nil {
			project.Spec = "https://www.rfc-editor.org/rfc/rfc" + number[1] + ".txt"
		}
		track.Projects = append(track.Projects, project)
	}
	track.Compare = func(results []Summary) paper.Report {
		report := paper.Report{Title: "RQ2b: the ProFuzzBench servers", Notes: track.notes(results)}
		published.addBugs(&report, bugs, results)
		published.addMeasure(&report, "transitions", "State transitions that each fuzzer covered", published.Transitions)
		published.addMeasure(&report, "states", "States that each fuzzer covered", published.States)
		published.addMeasure(&report, "branches", "Branches that each fuzzer covered", published.Branches)
		return report
	}
	return track, nil
}

func (p proFuzzBench) fuzzers() (keys, names []string) {
	keys = slices.Sorted(maps.Keys(p.Tools))
	for _, key := range keys {
		names = append(names, p.Tools[key].Name)
	}
	return keys, names
}

func (p proFuzzBench) addBugs(report *paper.Report, bugs []Bug, results []Summary) {
	keys, names := p.fuzzers()
	totals := paper.Table{Title: "Known bugs found", Header: []string{"Tool", "Found"}}
	chart := paper.Chart{Name: "bugs", Title: totals.Title}
	for i, key := range keys {
		paper.AddToBoth(&totals, &chart, names[i], paper.Share(metric.Share(bugs, func(bug Bug) bool { return bug.DetectedBy[key] })))
	}
	for _, result := range results {
		paper.AddToBoth(&totals, &chart, result.Name, paper.Share(result.recall(bugs)))
		names = append(names, result.Name)
	}
	report.Add(totals, chart)

	word := map[bool]string{true: "found", false: "missed"}
	matrix := paper.Table{Title: "Each bug", Header: append([]string{"Bug", "Subject", "Type"}, names...)}
	for _, bug := range bugs {
		row := []any{bug.ID, bug.Subject, bug.Type}
		for _, key := range keys {
			row = append(row, word[bug.DetectedBy[key]])
		}
		for _, result := range results {
			if result.ran(bug.Subject) {
				row = append(row, word[result.found(bug)])
			} else {
				row = append(row, "not run")
			}
		}
		matrix.Add(row...)
	}
	report.Add(matrix)
}

// addMeasure shows a figure that only a fuzzer has.
func (p proFuzzBench) addMeasure(report *paper.Report, name, title string, figures measure) {
	keys, names := p.fuzzers()
	table := paper.Table{Title: title, Header: append([]string{"Subject"}, names...)}
	chart := paper.Chart{Name: name, Title: title, Series: names}
	for _, subject := range p.Subjects {
		bars := slices.Repeat([]paper.Bar{{Label: "not given"}}, len(keys))
		for fuzzer, value := range figures[subject.Name] {
			if i := slices.Index(keys, strings.ToLower(fuzzer)); i >= 0 {
				bars[i] = paper.Number(value)
			}
		}
		paper.AddToBoth(&table, &chart, subject.Name, bars...)
	}
	report.Add(table, chart)
}
