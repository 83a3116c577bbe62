package audit

import (
	_ "embed"
	"strings"

	"speca/internal/brief"
	"speca/internal/evidence"
	"speca/internal/record"
	"speca/internal/task"
)

//go:embed challenge.md
var challengePrompt string

// ChallengeKind is the task of trying to refute candidate findings.
var ChallengeKind = &task.Kind{
	Name: "challenge", Phase: record.Audit, Prompt: challengePrompt, Schema: task.SchemaOf[ChallengeAnswer](),
	Tools: true, SecondOpinion: true, TokensPerItem: 200,
}

// ChallengeAnswer is the model's answer to a ChallengeKind task.
type ChallengeAnswer struct {
	Findings []Opinion `json:"findings"`
}

// Opinion is the second opinion on one claim.
type Opinion struct {
	FindingID string           `json:"finding_id"`
	Evidence  []evidence.Claim `json:"evidence"`
	SpecQuote string           `json:"spec_quote"`
	Reason    string           `json:"reason"`
	Verdict   Ruling           `json:"verdict"`
}

// Ruling is whether a claim survived.
type Ruling string

// The rulings of a challenge.
const (
	Stands    Ruling = "stands"
	Withdrawn Ruling = "withdrawn"
)

// Values lists the rulings.
func (Ruling) Values() []Ruling { return []Ruling{Stands, Withdrawn} }

// UnmarshalText accepts a ruling in any case.
func (r *Ruling) UnmarshalText(text []byte) error { return record.ParseEnum(r, text, r.Values()) }

// Challenge plans the second look at cases that have one author.
func (a *Auditor) Challenge(cases []brief.Case, ledger record.Ledger) task.Plan {
	var plan task.Plan
	task.Add(&plan, ledger, cases, a.challengeKey, a.challengeTask)
	return plan
}

func (a *Auditor) challengeKey(c brief.Case) string {
	return ChallengeKind.Key(c.Digest(), a.spec.Property(c.Property))
}

func (a *Auditor) challengeTask(cases []brief.Case) task.Task {
	docket := brief.NewDocket(cases)
	t := task.Task{Kind: ChallengeKind, Items: docket.IDs, Severity: docket.Severity, NotBy: docket.Author}
	t.Input = func() task.Input {
		var claims strings.Builder
		for _, c := range cases {
			claims.WriteString(a.spec.Claim(c) + "\n")
		}
		data := task.Block("specification", a.spec.Text(a.spec.SectionsOf(docket.Properties...), a.Room/4)) +
			task.Block("claims", claims.String())
		view := a.Excerpt(docket.Cited, min(docket.CodeRoom(), a.Room-len(data)))
		return task.Input{Data: view.Text + data, Reads: view.Reads}
	}
	t.Accept = task.Decoding(func(answer ChallengeAnswer, faults *task.Faults) (records record.Records) {
		for i, opinion := range task.Match(faults, t.Items, answer.Findings, func(o Opinion) string { return o.FindingID }) {
			records.Challenges = append(records.Challenges, a.challenge(faults, opinion, a.challengeKey(cases[i])))
		}
		return records
	})
	return t
}

func (a *Auditor) challenge(faults *task.Faults, opinion Opinion, key string) record.Challenge {
	id := opinion.FindingID
	faults.Require(id, "reason", opinion.Reason)
	faults.Require(id, "verdict", string(opinion.Verdict))
	if opinion.SpecQuote != "" && !a.spec.Says(opinion.SpecQuote) {
		faults.Addf("%s: spec_quote is not in the specification; copy one passage exactly, without ellipses", id)
	}
	citations := a.Cite(faults, id, opinion.Evidence)
	if opinion.Verdict == Withdrawn && !evidence.Substantial(citations) && opinion.SpecQuote == "" {
		faults.Addf("%s: a finding is withdrawn only on evidence: cite code, not comments, or quote the specification", id)
	}
	return record.Challenge{
		FindingID: id, Withdrawn: opinion.Verdict == Withdrawn, Reason: opinion.Reason,
		Citations: citations, SpecQuote: opinion.SpecQuote, Key: key,
	}
}
