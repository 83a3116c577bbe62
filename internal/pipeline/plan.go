package pipeline

import (
	"slices"

	"speca/internal/brief"
	"speca/internal/phase/audit"
	"speca/internal/phase/derive"
	"speca/internal/phase/extract"
	"speca/internal/phase/resolve"
	"speca/internal/phase/review"
	"speca/internal/record"
	"speca/internal/runtime/agent"
	"speca/internal/task"
)

// planner is a session's phases, and the plans made since their inputs last changed.
type planner struct {
	plans    map[record.Phase]task.Plan
	resolver *resolve.Resolver
	auditor  *audit.Auditor
	reviewer *review.Reviewer
	// auditable is set if 02c leaves any property to prove, before --since narrows them.
	auditable bool
	// elsewhere is the open tasks of other shards.
	elsewhere []task.Task
	// properties and cases are by id.
	properties map[string]*record.Property
	cases      map[string]brief.Case
}

// kinds lists the kinds of tasks, in the order that they come up.
var kinds = []*task.Kind{extract.Kind, derive.Kind, resolve.Locate, audit.ProveKind, audit.SurveyKind, audit.ChallengeKind, review.Kind}

// KindNames names the kinds of tasks.
func KindNames() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}

// casesPerTask is the most findings that one challenge or review takes.
const casesPerTask = 8

// phases lists those that can be planned.
func (s *session) phases() []record.Phase {
	return slices.DeleteFunc(slices.Clone(record.Phases[1:]), func(p record.Phase) bool { return p.ReadsCode() && s.target == nil })
}

// forget drops the plans of a phase and of those after it.
func (s *session) forget(from record.Phase) {
	for phase := range s.plans {
		if phase >= from {
			delete(s.plans, phase)
		}
	}
}

// plan says where a phase stands, given the ledger.
func (s *session) plan(phase record.Phase) task.Plan {
	if plan, made := s.plans[phase]; made || phase.ReadsCode() && s.target == nil {
		return plan
	}
	if s.plans == nil {
		s.setUp()
	}
	room := s.model(phase).Room()
	switch phase {
	case record.Extract:
		s.plans[phase] = extract.Plan(s.spec, s.ledger, room)
	case record.Derive:
		plan := derive.Plan(s.spec, s.scope, s.plan(record.Extract).Done.Behaviours, s.ledger, room)
		plan.Done.Properties = slices.Concat(plan.Done.Properties, s.expert, s.siblings)
		s.plans[phase] = plan
	case record.Resolve:
		s.plans[phase] = s.planResolve(room)
	case record.Audit, record.Review:
		s.plans[record.Audit], s.plans[record.Review] = s.planVerdicts()
	}
	return s.plans[phase]
}

func (s *session) setUp() {
	s.plans, s.cases = map[record.Phase]task.Plan{}, map[string]brief.Case{}
	if s.target != nil {
		s.resolver = resolve.New(s.target.Index, s.spec.Specification, s.scope)
		s.auditor = audit.New(s.target, s.spec, audit.Options{Room: s.model(record.Audit).Room(), Passes: s.Effort.passes(), Changes: s.changes})
		s.reviewer = review.New(s.target, s.spec, s.changes, s.model(record.Review).Room())
	}
}

func (s *session) planResolve(room int) task.Plan {
	properties := s.plan(record.Derive).Done.Properties
	own := len(properties) - len(s.siblings)
	options := resolve.Options{
		MinSeverity: s.MinSeverity, Room: room,
		AskModel: s.Effort != Quick && !s.auditor.Small() && s.model(record.Resolve).Runtime != agent.None,
	}
	plan := s.resolver.Plan(properties[:own], s.ledger, options)
	// Properties from other targets arrive late, and must not hold up the rest.
	options.AskModel = false
	plan.Merge(s.resolver.Plan(properties[own:], s.ledger, options))
	s.auditable = slices.ContainsFunc(plan.Done.Resolutions, audited)
	if s.changes != nil {
		s.narrowToChange(plan.Done.Resolutions)
	}
	return plan
}

// planVerdicts plans 03 and 04, which run side by side.
func (s *session) planVerdicts() (audits, reviews task.Plan) {
	properties := s.plan(record.Derive).Done.Properties
	s.properties = make(map[string]*record.Property, len(properties))
	var all, subjects []audit.Subject
	for i, resolution := range s.plan(record.Resolve).Done.Resolutions {
		s.properties[resolution.PropertyID] = &properties[i]
		all = append(all, audit.Subject{Property: &properties[i], Locations: resolution.CodeScope.Locations})
		if audited(resolution) {
			subjects = append(subjects, all[i])
		}
	}
	s.elsewhere = nil
	var constants task.Plan
	for _, item := range s.resolver.Constants() {
		touched := s.changes == nil || slices.ContainsFunc(item.Candidates[0].Citations, func(c record.Citation) bool { return s.changed(c.File) })
		if touched && item.Property.Severity.Rank() >= s.MinSeverity.Rank() {
			constants.Done.Audits = append(constants.Done.Audits, item)
		}
	}
	for i, unit := range slices.Concat([]task.Plan{constants}, s.auditor.Prove(subjects, s.ledger), s.auditor.Survey(all, s.ledger)) {
		challenges, unitReviews := s.planFindings(unit.Done.Audits)
		unit.Merge(challenges)
		if !s.Shard.owns(i) {
			s.elsewhere = append(append(s.elsewhere, unit.Open...), unitReviews.Open...)
			unit.Open, unitReviews.Open = nil, nil
		}
		audits.Merge(unit)
		reviews.Merge(unitReviews)
	}
	return audits, reviews
}

// planFindings plans what follows from audit items. The findings of one answer stay together.
func (s *session) planFindings(items []record.AuditItem) (challenges, reviews task.Plan) {
	var answers []string
	byAnswer := map[string][]brief.Case{}
	for _, item := range items {
		answer := item.Task + item.Author
		if !slices.Contains(answers, answer) {
			answers = append(answers, answer)
		}
		for _, candidate := range item.Candidates {
			s.cases[candidate.ID] = brief.Case{Candidate: candidate, Property: s.property(item), Author: item.Author}
			byAnswer[answer] = append(byAnswer[answer], s.cases[candidate.ID])
		}
	}
	for _, answer := range answers {
		for batch := range slices.Chunk(byAnswer[answer], casesPerTask) {
			batchChallenges, batchReviews := s.planCases(batch)
			challenges.Merge(batchChallenges)
			reviews.Merge(batchReviews)
		}
	}
	withdrawn := map[string]bool{}
	for _, challenge := range challenges.Done.Challenges {
		withdrawn[challenge.FindingID] = challenge.Withdrawn
	}
	for _, item := range items {
		if s.asks(record.Review) && !slices.ContainsFunc(item.Candidates, func(c record.Candidate) bool { return !withdrawn[c.ID] }) {
			reviews.Done.Reviews = append(reviews.Done.Reviews, review.PassThrough(s.property(item)))
		}
	}
	return challenges, reviews
}

// planCases plans the challenge of cases, and the review of those that have survived theirs.
func (s *session) planCases(cases []brief.Case) (challenges, reviews task.Plan) {
	challenges = s.auditor.Challenge(cases, s.ledger)
	var standing []brief.Case
	for _, challenge := range challenges.Done.Challenges {
		if !challenge.Withdrawn {
			c := s.cases[challenge.FindingID]
			c.Opinion = challenge.Reason
			standing = append(standing, c)
		}
	}
	return challenges, s.reviewer.Plan(standing, s.ledger)
}

// followUps lists the tasks that an answer's records make possible, without planning everything anew.
func (s *session) followUps(records record.Records) []task.Task {
	challenges, reviews := s.planFindings(records.Audits)
	if len(records.Challenges) > 0 {
		var cases []brief.Case
		for _, challenge := range records.Challenges {
			cases = append(cases, s.cases[challenge.FindingID])
		}
		challenges, reviews = s.planCases(cases)
	}
	return append(challenges.Open, reviews.Open...)
}

func (s *session) property(item record.AuditItem) record.Property {
	if item.Property != nil {
		return *item.Property
	}
	return *s.properties[item.PropertyID]
}
