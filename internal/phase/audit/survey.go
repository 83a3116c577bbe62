package audit

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"speca/internal/brief"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/task"
)

//go:embed survey.md
var surveyPrompt string

// SurveyKind is the task of searching an area of code for what no property states.
var SurveyKind = &task.Kind{Name: "survey", Phase: record.Audit, Prompt: surveyPrompt, Schema: task.SchemaOf[SurveyAnswer](), Tools: true, TokensPerItem: 600}

// surveyText is how much of the specification a survey is shown.
const surveyText = 16 << 10

// SurveyAnswer is the model's answer to a SurveyKind task.
type SurveyAnswer struct {
	Examined string      `json:"examined"`
	Findings []Discovery `json:"findings"`
}

// survey is one pass over one area.
type survey struct {
	*Auditor
	subjects []Subject
	pass     int
	// basis hashes the specification and which of it is audited, and earlier is what past passes found.
	basis   string
	earlier []record.AuditItem
}

// Survey plans the surveys, one plan for each area. An area gets another pass
// only after one that found something.
func (a *Auditor) Survey(subjects []Subject, ledger record.Ledger) []task.Plan {
	if a.Passes == 0 || len(subjects) == 0 {
		return nil
	}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s Subject) bool { return s.Origin == record.Sibling })
	statements := []string{a.spec.Digest()}
	for _, statement := range a.spec.Statements() {
		statements = append(statements, statement.ID)
	}
	basis := record.Digest(statements...)
	var plans []task.Plan
	for _, area := range a.areas(subjects) {
		var plan task.Plan
		for pass := 1; pass <= a.Passes; pass++ {
			s := survey{a, subjects, pass, basis, slices.Clone(plan.Done.Audits)}
			task.Add(&plan, ledger, area, s.key, s.newTask)
			if len(plan.Open) > 0 || len(plan.Done.Audits) == len(s.earlier) {
				break
			}
		}
		plans = append(plans, plan)
	}
	return plans
}

func (s survey) key(p plot) string {
	return SurveyKind.Key(p.name, p.version, strconv.Itoa(s.pass), s.basis)
}

func (s survey) label(p plot) string {
	if s.pass == 1 {
		return p.name
	}
	return fmt.Sprintf("%s (pass %d)", p.name, s.pass)
}

func (s survey) newTask(area []plot) task.Task {
	t := task.Task{Kind: SurveyKind, Severity: record.Medium} // and so after the proofs of that severity
	for _, p := range area {
		t.Items = append(t.Items, s.label(p))
	}
	t.Input = func() task.Input { return s.input(area) }
	t.Accept = task.Decoding(func(answer SurveyAnswer, faults *task.Faults) (records record.Records) {
		faults.Require("the answer", "examined", answer.Examined)
		// A finding is filed under its own file, or under the first if it lies outside the area.
		filed := make([][]Discovery, len(area))
		for _, discovery := range answer.Findings {
			i := max(0, slices.IndexFunc(area, func(p plot) bool {
				return len(discovery.Evidence) > 0 && p.File == discovery.Evidence[0].File
			}))
			filed[i] = append(filed[i], discovery)
		}
		for i, p := range area {
			records.Surveys = append(records.Surveys, record.Survey{File: p.File, Name: s.label(p), Pass: s.pass, Key: s.key(p)})
			records.Audits = append(records.Audits, s.implied(faults, s.label(p), filed[i], s.key(p))...)
		}
		return records
	})
	return t
}

func (s survey) input(area []plot) task.Input {
	pieces := make([]brief.Piece, len(area))
	for i, p := range area {
		pieces[i] = p.Piece
	}
	inArea := func(file string) bool { return slices.ContainsFunc(area, func(p plot) bool { return p.File == file }) }
	var sections []*record.Section
	votes := map[*record.Section]int{}
	for _, subject := range s.subjects {
		section := s.section(subject)
		if section != nil && slices.ContainsFunc(subject.Locations, func(l record.Location) bool { return inArea(l.File) }) {
			if votes[section] == 0 {
				sections = append(sections, section)
			}
			votes[section] += 1 + subject.Severity.Rank()
		}
	}
	slices.SortStableFunc(sections, func(x, y *record.Section) int { return votes[y] - votes[x] })
	var found strings.Builder
	for _, item := range s.earlier {
		fmt.Fprintf(&found, "- %s (%s)\n", plain.Line(item.Candidates[0].Title), item.Candidates[0].Citations[0].Location)
	}
	view := s.Show(pieces)
	return task.Input{
		Data: task.Block("specification", s.spec.Text(sections, min(surveyText, s.Room/4))) + view.Text +
			brief.Diff(s.Changes, inArea, s.Room/8) + task.Block("already-found", found.String()),
		Reads: view.Reads,
	}
}
