package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"umlls/analysis/analyzers/partial"
	"umlls/analysis/diagram"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/metamodel"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// partials is a `.mavo` file.
type partials struct {
	*mavo.File
	dialect model.Dialect
	// builtIn says that the metamodel is UML's, of which the file has only the part that it names.
	builtIn bool
	// deferred holds a *forbidding for the message of each counterexample whose repair waits until it is asked for.
	deferred sync.Map
}

// DefaultScope is how many objects of each class the search for a counterexample adds to a refinement rule.
const DefaultScope = 4

func (s *study) readPartials(p *pass) {
	f := &partials{}
	f.File = mavo.Read(s.file, func(uri string, at source.Span) *model.Model {
		if f.builtIn = metamodel.IsURI(uri); f.builtIn {
			return metamodel.New().Linked(mavo.Words(s.file), false)
		}
		loaded := s.metamodel(p, uri, at)
		if loaded == nil {
			return nil
		}
		f.dialect = loaded.dialect()
		return loaded.model
	}, &s.report)
	s.partials = f
	for _, claim := range f.Refinements {
		if !claim.Broken {
			s.addRef2(claim, partial.Ref2(claim), nil)
		}
	}
	for _, rule := range f.Rules {
		if !rule.Broken {
			s.addRef2(&rule.Refinement, partial.TRef2(rule), rule)
		}
	}
	s.solve = func(ctx context.Context, options SolveOptions) ([]Verdict, []source.Diagnostic) {
		run := &partialRun{partials: f, options: options, verdicts: slices.Clone(s.verdicts), outcomes: map[*uncertain.Model]partial.Outcome{}}
		run.all(ctx)
		slices.SortStableFunc(run.verdicts, func(a, b Verdict) int { return cmp.Or(a.At.Start-b.At.Start, strings.Compare(a.Kind, b.Kind)) })
		return run.verdicts, run.diagnostics
	}
}

// addRef2 reports the faults of a refinement, which is that of a rule unless rule is nil.
func (s *study) addRef2(claim *uncertain.Refinement, faults []partial.Fault, rule *uncertain.Rule) {
	verdict := Verdict{Kind: "ref2", Subject: claim.Name, At: claim.At, Verdict: "pass", Proved: true}
	for i, fault := range faults {
		verdict.Verdict = "fail"
		d := source.Errorf(claim.At, source.Refinement, "%s does not reduce uncertainty (Ref2): %s", claim.Name, fault.Words)
		d.Subject, d.Cause = claim.Name, partial.Names(fault.Atoms)
		for _, atom := range fault.Atoms {
			side := claim.To
			if slices.Contains(claim.From.Atoms, atom) {
				side = claim.From
			}
			d.Related = append(d.Related, source.Related{Span: atom.At, Message: fmt.Sprintf("%s is [%s] in `%s`", atom.Name, atom.Marks.Letters(false), side.Name), Blamed: true})
		}
		if i < mostRepairedFaults {
			d.Fixes = s.partials.ref2Fixes(claim, rule, fault, len(faults))
		}
		s.report.Add(d)
	}
	s.verdicts = append(s.verdicts, verdict)
}

// partialRun is the solver's work on one file.
type partialRun struct {
	*partials
	options     SolveOptions
	outcomes    map[*uncertain.Model]partial.Outcome
	verdicts    []Verdict
	diagnostics []source.Diagnostic
}

var errFaultyMetamodel = errors.New("the metamodel has an error")

func (r *partialRun) all(ctx context.Context) {
	timed := func(work func(context.Context)) {
		limited, cancel := context.WithTimeout(ctx, r.options.timeout())
		defer cancel()
		work(limited)
	}
	for _, m := range r.Models {
		if !m.Broken {
			timed(func(ctx context.Context) { r.consistency(ctx, m) })
		}
	}
	for _, claim := range r.Refinements {
		if !claim.Broken {
			r.ref1(claim)
		}
	}
	apart := make([]partialRun, len(r.Rules))
	parallel.Each(len(r.Rules), func(i int) {
		if apart[i] = (partialRun{partials: r.partials, options: r.options}); !r.Rules[i].Broken {
			timed(func(ctx context.Context) { apart[i].tref1(ctx, r.Rules[i]) })
		}
	})
	for _, run := range apart {
		r.verdicts, r.diagnostics = append(r.verdicts, run.verdicts...), append(r.diagnostics, run.diagnostics...)
	}
}

func (o SolveOptions) explain(reason error) string {
	if errors.Is(reason, context.DeadlineExceeded) {
		return o.timedOut()
	}
	return reason.Error()
}

func (r *partialRun) unknown(kind string, of model.Named, reason error, question string) {
	verdict := Verdict{Kind: kind, Subject: of.Name, At: of.At, Verdict: "unknown", Reason: r.options.explain(reason)}
	if r.verdicts = append(r.verdicts, verdict); question != "" && !r.Metamodel.Faulty {
		message := fmt.Sprintf("it is unknown whether %s %s, because %s", of.Name, question, verdict.Reason)
		r.diagnostics = append(r.diagnostics, undecided(of.At, of.Name, message))
	}
}

// hintTime keeps the hints of a large model from holding back the verdicts.
func (r *partialRun) hintTime() time.Duration {
	if r.options.Hasty {
		return time.Second
	}
	return r.options.fixTime()
}

func (r *partialRun) consistency(ctx context.Context, m *uncertain.Model) {
	subject, outcome := partial.Subject{Metamodel: r.Metamodel, Model: m}, partial.Outcome{Reason: errFaultyMetamodel}
	if !r.Metamodel.Faulty {
		outcome = subject.Check(ctx)
	}
	r.outcomes[m] = outcome
	verdict := Verdict{Kind: "consistency", Subject: m.Name, At: m.At, Verdict: "consistent", Proved: outcome.Proved, Bounds: outcome.Bounds}
	switch {
	case outcome.Reason != nil:
		r.unknown(verdict.Kind, m.Named, outcome.Reason, "has a concretization")
		return
	case outcome.Found != nil:
		soon, cancel := context.WithTimeout(ctx, r.hintTime())
		defer cancel()
		for _, decided := range subject.Decided(soon) {
			r.diagnostics = append(r.diagnostics, r.decidedHint(m, decided))
		}
	default:
		if verdict.Verdict = "inconsistent"; !outcome.Proved {
			verdict.Verdict = "no-state-within-bounds"
		}
		d := r.refutation(m.Named, source.Contradiction, outcome, m.Name+" has")
		d.Cause, d.MarkRelated = append(d.Cause, constraint.Names(outcome.Core.Constraints)...), true
		r.diagnostics = append(r.diagnostics, d)
	}
	r.verdicts = append(r.verdicts, verdict)
}

const noProofOfNone = "no concretization of the result was found, but it is not proved that there is none"

func (r *partialRun) ref1(claim *uncertain.Refinement) {
	outcome := r.outcomes[claim.To]
	if outcome.Reason != nil {
		r.unknown("ref1", claim.Named, outcome.Reason, "")
		return
	}
	verdict := Verdict{Kind: "ref1", Subject: claim.Name, At: claim.At, Verdict: "pass", Proved: outcome.Proved, Bounds: outcome.Bounds}
	if outcome.Core != nil {
		verdict.Verdict = "fail"
		lead := fmt.Sprintf("%s decides too much (Ref1), since %s has", claim.Name, claim.To.Name)
		if !outcome.Proved {
			verdict.Verdict, verdict.Reason = "unknown", noProofOfNone
			lead = fmt.Sprintf("%s may decide too much (Ref1), since %s has", claim.Name, claim.To.Name)
		}
		r.diagnostics = append(r.diagnostics, r.refutation(claim.Named, source.Refinement, outcome, lead))
	}
	r.verdicts = append(r.verdicts, verdict)
}

func (r *partialRun) scope() int { return cmp.Or(r.options.Scope, DefaultScope) }

func (r *partialRun) tref1(ctx context.Context, rule *uncertain.Rule) {
	outcome := partial.RuleOutcome{Reason: errFaultyMetamodel}
	if !r.Metamodel.Faulty {
		outcome = partial.TRef1(ctx, r.Metamodel, rule, r.scope())
	}
	verdict := Verdict{Kind: "ref1", Subject: rule.Name, At: rule.At, Verdict: "pass", Bounds: outcome.Bounds, Scope: outcome.Scope}
	switch example := outcome.Counterexample; {
	case example != nil:
		verdict.Verdict, verdict.Proved, verdict.Bounds, verdict.Scope = "fail", example.Outcome.Proved, example.Outcome.Bounds, 0
		if !verdict.Proved {
			verdict.Verdict, verdict.Reason = "unknown", noProofOfNone
		}
		r.diagnostics = append(r.diagnostics, r.counterexample(ctx, rule, example))
	case outcome.Reason != nil:
		question := "keeps every model consistent"
		if outcome.Scope > 0 {
			question += fmt.Sprintf(" beyond scope %d", outcome.Scope)
		}
		r.unknown(verdict.Kind, rule.Named, outcome.Reason, question)
		return
	case outcome.Vacuous:
		message := fmt.Sprintf("%s passes Ref1 only because it applies to no consistent model up to scope %d; --scope widens the search", rule.Name, outcome.Scope)
		r.diagnostics = append(r.diagnostics, source.Diagnostic{Span: rule.At, Severity: source.Warning, Code: source.NeverApplies, Subject: rule.Name, Message: message})
	}
	r.verdicts = append(r.verdicts, verdict)
}

func (r *partialRun) counterexample(ctx context.Context, rule *uncertain.Rule, example *partial.Counterexample) source.Diagnostic {
	before, after, which := *example.Before, *example.After, "this model"
	if before.Name, after.Name = "Before", "After"; example.Smallest {
		which = "the smallest such model"
	}
	can, none := "can", "the result has none"
	if !example.Outcome.Proved {
		can, none = "may", "none was found for the result"
	}
	lead := fmt.Sprintf("%s %s make a consistent model inconsistent (Ref1): applied to `%s`, it leaves", rule.Name, can, r.OneLine(&before))
	d := r.refutation(rule.Named, source.Refinement, example.Outcome, lead)
	d.Related = corePlaces(partial.Core{Constraints: example.Outcome.Core.Constraints})
	d.Picture = diagram.Rewrite(rule.Name, &before, &after, d)
	for i := range d.Explanation {
		d.Explanation[i].Depth++
	}
	d.Explanation = append([]source.Step{{Code: r.OneLine(&before), Text: which + " has a concretization"}, {Code: r.OneLine(&after), Text: none}}, d.Explanation...)
	if repair := (&forbidding{partials: r.partials, rule: rule, example: example, scope: r.scope(), time: r.options.fixTime()}); r.options.Hasty {
		r.deferred.Store(d.Message, repair)
	} else {
		d.Fixes = repair.fixes(ctx)
		d.FixesTimedOut = repair.found.Load() == nil
	}
	return d
}
