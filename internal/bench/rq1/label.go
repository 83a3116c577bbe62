package rq1

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"speca/internal/bench/runs"
	"speca/internal/bench/sheet"
	"speca/internal/plain"
)

// Label is what a finding turned out to be.
type Label string

// The labels.
const (
	TP             Label = "tp"              // an issue that the contest paid for
	TPInfo         Label = "tp_info"         // real, but informational
	Fixed          Label = "fixed"           // the project has mended it since
	PartiallyFixed Label = "partially_fixed" // or part of it
	PotentialInfo  Label = "potential-info"  // perhaps real, and informational
	FPInvalid      Label = "fp_invalid"      // rejected by the judges, or shown to be wrong
	FPReview       Label = "fp_review"       // rejected by the review, with no outside evidence
	Unknown        Label = "unknown"         // counts against every precision
)

var labels = []Label{TP, TPInfo, Fixed, PartiallyFixed, PotentialInfo, FPInvalid, FPReview, Unknown}

// tier is one reading of precision: the labels that it counts as true.
type tier struct {
	name   string
	counts []Label
}

var (
	strict = tier{"Strict precision", labels[:1]}
	useful = tier{"Confirmed-useful precision", labels[:4]}
	broad  = tier{"Broad precision", labels[:5]}
)

func (t tier) holds(f Labelled) bool { return slices.Contains(t.counts, f.Label) }

// Ruling is a label, and the numbers of the issues behind it.
type Ruling struct {
	Label  Label
	Issues []string
}

// Stored holds rulings by repository and finding, since a finding's id alone is not unique.
type Stored map[[2]string]Ruling

func key(repo, id string) [2]string { return [2]string{strings.ToLower(runs.RepoName(repo)), id} }

func (s Stored) find(f runs.Finding) (Ruling, bool) {
	if ruling, ok := s[key(f.Repo, f.ID)]; ok {
		return ruling, true
	}
	ruling, ok := s[key(f.Repo, f.PropertyID)] // the original names a finding by its property
	return ruling, ok
}

// ReadLabels reads a findings_labels.csv, and the matches in an
// evaluation_summary.json beside it. A human_label that is a label outranks
// the auto_label; any other is a remark.
func ReadLabels(path string) (Stored, error) {
	rows, err := sheet.Read(path, "finding_id", "repo", "auto_label")
	if err != nil {
		return nil, err
	}
	stored := Stored{}
	for _, row := range rows {
		label := Label(strings.ToLower(row.Get("human_label")))
		if !slices.Contains(labels, label) {
			label = cmp.Or(Label(strings.ToLower(row.Get("auto_label"))), Unknown)
		}
		switch label {
		case Unknown:
			continue
		case "fp_potential-info": // the original's other name for it
			label = PotentialInfo
		}
		if !slices.Contains(labels, label) {
			return nil, row.Errorf("the label %q is not one of %v", label, labels)
		}
		ruling, id := Ruling{Label: label}, key(row.Get("repo"), row.Get("finding_id"))
		for number := range strings.FieldsSeq(row.Get("csv_issue_id")) {
			ruling.Issues = append(ruling.Issues, sheet.Serial(number))
		}
		if earlier, twice := stored[id]; twice && earlier.Label != label {
			return nil, row.Errorf("%s is labelled both %s and %s", row.Get("finding_id"), earlier.Label, label)
		}
		stored[id] = ruling
	}
	return stored, stored.addMatches(filepath.Join(filepath.Dir(path), "evaluation_summary.json"))
}

// addMatches supplies the second issue of a finding that covers two, for which
// the original's CSV has no room. Its matches name no repository, so they count
// only for a finding that is labelled tp.
func (s Stored) addMatches(path string) error {
	data, err := plain.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var summary struct {
		Matches map[string]struct {
			Finding string `json:"finding_id"`
		}
	}
	if err := json.Unmarshal(data, &summary); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for id, ruling := range s {
		for issue, match := range summary.Matches {
			if ruling.Label == TP && match.Finding == id[1] && !slices.Contains(ruling.Issues, issue) {
				ruling.Issues = append(ruling.Issues, issue)
			}
		}
		slices.Sort(ruling.Issues)
		s[id] = ruling
	}
	return nil
}

// EncodeLabels writes the labels in the form that ReadLabels reads, for a person to correct.
func (e *Evaluation) EncodeLabels() []byte {
	rows := make([][]string, len(e.Findings))
	for i, f := range e.Findings {
		rows[i] = []string{f.ID, f.Repo, string(f.Verdict), plain.Line(f.Title + " " + f.Text), string(f.Label), strings.Join(f.Issues, " "), f.Basis, ""}
	}
	return sheet.Encode([]string{"finding_id", "repo", "review_verdict", "text", "auto_label", "csv_issue_id", "basis", "human_label"}, rows)
}
