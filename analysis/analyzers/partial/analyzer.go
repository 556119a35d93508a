package partial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"umlls/analysis/check"
	"umlls/analysis/diagram"
	"umlls/analysis/engine/constraint"
	"umlls/analysis/project"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// Analyzer checks partial models, their refinements and their rules.
var Analyzer = &check.Analyzer{Quick: analyzeQuickly, Solve: analyze}

// partials is a file of partial models, with the project in which its fixes are tried.
type partials struct {
	*notation.PartialModels
	project *project.Project
}

func analyzeQuickly(r project.Reader, subject notation.Subject) *check.Result {
	file, ok := subject.(*notation.PartialModels)
	if !ok {
		return nil
	}
	f, result := &partials{file, r.Project()}, &check.Result{}
	for _, claim := range f.Refinements {
		if !claim.Broken {
			f.addRef2(r, result, claim, Ref2(claim), nil)
		}
	}
	for _, rule := range f.Rules {
		if !rule.Broken {
			f.addRef2(r, result, &rule.Refinement, TRef2(rule), rule)
		}
	}
	return result
}

func analyze(p *check.Pass, subject notation.Subject) *check.Result {
	file, ok := subject.(*notation.PartialModels)
	if !ok {
		return nil
	}
	run := &partialRun{partials: &partials{file, p.Project}, options: p.Options, outcomes: map[*uncertain.Model]Outcome{}}
	run.all(p)
	// Ref2's are given again, to stand beside Ref1's.
	result := &check.Result{Answers: slices.Clone(p.Quick.Answers), Diagnostics: run.diagnostics}
	for _, verdict := range run.verdicts {
		result.Answers = append(result.Answers, check.Answer{Verdict: verdict})
	}
	slices.SortStableFunc(result.Answers, func(a, b check.Answer) int {
		return cmp.Or(a.At.Start-b.At.Start, strings.Compare(a.Kind, b.Kind))
	})
	result.MoreFixes = func(ctx context.Context, d source.Diagnostic) ([]source.Fix, bool) {
		for _, repair := range run.deferred {
			if repair.finding == check.IdentityOf(d) {
				return repair.fixes(ctx), true
			}
		}
		return nil, false
	}
	return result
}

// addRef2 reports the faults of a refinement, which is that of a rule unless rule is nil.
func (f *partials) addRef2(ctx context.Context, to *check.Result, claim *uncertain.Refinement, faults []Fault, rule *uncertain.Rule) {
	verdict := check.Verdict{Kind: "ref2", Subject: claim.Name, At: claim.At, Verdict: "pass", Proved: true}
	for i, fault := range faults {
		verdict.Verdict = "fail"
		d := source.Errorf(claim.At, source.Refinement, "%s does not reduce uncertainty (Ref2): %s", claim.Name, fault.Words)
		d.Subject, d.Cause = claim.Name, Names(fault.Atoms)
		for _, atom := range fault.Atoms {
			side := claim.To
			if slices.Contains(claim.From.Atoms, atom) {
				side = claim.From
			}
			d.Related = append(d.Related, source.Related{
				Span:    atom.At,
				Message: fmt.Sprintf("%s is [%s] in `%s`", atom.Name, atom.Marks.Letters(false), side.Name),
				Blamed:  true,
			})
		}
		if i < mostRepairedFaults {
			d.Fixes = f.ref2Fixes(ctx, claim, rule, fault, len(faults))
		}
		to.Diagnostics = append(to.Diagnostics, d)
	}
	to.Answers = append(to.Answers, check.Answer{Verdict: verdict})
}

// partialRun is the solver's work on one file.
type partialRun struct {
	*partials
	options     check.Options
	outcomes    map[*uncertain.Model]Outcome
	verdicts    []check.Verdict
	diagnostics []source.Diagnostic
	// deferred holds the repairs that wait until they are asked for.
	deferred []*forbidding
}

var errFaultyMetamodel = errors.New("the metamodel has an error")

func (r *partialRun) all(ctx context.Context) {
	timed := func(work func(context.Context)) {
		limited, cancel := r.options.Limit(ctx)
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
		apart[i] = partialRun{partials: r.partials, options: r.options}
		if !r.Rules[i].Broken {
			timed(func(ctx context.Context) { apart[i].tref1(ctx, r.Rules[i]) })
		}
	})
	for _, run := range apart {
		r.verdicts = append(r.verdicts, run.verdicts...)
		r.diagnostics = append(r.diagnostics, run.diagnostics...)
		r.deferred = append(r.deferred, run.deferred...)
	}
}

func (r *partialRun) unknown(kind string, of model.Named, reason error, question string) {
	verdict := check.Verdict{Kind: kind, Subject: of.Name, At: of.At, Verdict: "unknown", Reason: r.options.Explain(reason)}
	r.verdicts = append(r.verdicts, verdict)
	if question != "" && !r.Metamodel.Faulty {
		message := fmt.Sprintf("it is unknown whether %s %s, because %s", of.Name, question, verdict.Reason)
		r.diagnostics = append(r.diagnostics, check.Undecided(of.At, of.Name, message))
	}
}

// hintTime keeps the hints of a large model from holding back the verdicts.
func (r *partialRun) hintTime() time.Duration {
	if r.options.DeferFixes {
		return time.Second
	}
	return r.options.FixTime()
}

func (r *partialRun) consistency(ctx context.Context, m *uncertain.Model) {
	subject, outcome := Subject{Metamodel: r.Metamodel, Model: m}, Outcome{Reason: errFaultyMetamodel}
	if !r.Metamodel.Faulty {
		outcome = subject.Check(ctx)
	}
	r.outcomes[m] = outcome
	verdict := check.Verdict{
		Kind:    "consistency",
		Subject: m.Name,
		At:      m.At,
		Verdict: "consistent",
		Proved:  outcome.Proved,
		Bounds:  outcome.Bounds,
	}
	switch {
	case outcome.Reason != nil:
		r.unknown(verdict.Kind, m.Named, outcome.Reason, "has a concretization")
		return
	case outcome.Found != nil:
		soon, cancel := context.WithTimeout(ctx, r.hintTime())
		defer cancel()
		for _, decided := range subject.Decided(soon) {
			r.diagnostics = append(r.diagnostics, r.decidedHint(ctx, m, decided))
		}
	default:
		verdict.Verdict = "inconsistent"
		if !outcome.Proved {
			verdict.Verdict = "no-state-within-bounds"
		}
		d := Refutation(r.Writer, m.Named, source.Contradiction, outcome, m.Name+" has")
		d.Cause = append(d.Cause, constraint.Names(outcome.Core.Constraints)...)
		d.MarkRelated = true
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
	verdict := check.Verdict{Kind: "ref1", Subject: claim.Name, At: claim.At, Verdict: "pass", Proved: outcome.Proved, Bounds: outcome.Bounds}
	if outcome.Core != nil {
		verdict.Verdict = "fail"
		lead := fmt.Sprintf("%s decides too much (Ref1), since %s has", claim.Name, claim.To.Name)
		if !outcome.Proved {
			verdict.Verdict, verdict.Reason = "unknown", noProofOfNone
			lead = fmt.Sprintf("%s may decide too much (Ref1), since %s has", claim.Name, claim.To.Name)
		}
		r.diagnostics = append(r.diagnostics, Refutation(r.Writer, claim.Named, source.Refinement, outcome, lead))
	}
	r.verdicts = append(r.verdicts, verdict)
}

func (r *partialRun) scope() int { return cmp.Or(r.options.Scope, check.DefaultScope) }

func (r *partialRun) tref1(ctx context.Context, rule *uncertain.Rule) {
	outcome := RuleOutcome{Reason: errFaultyMetamodel}
	if !r.Metamodel.Faulty {
		outcome = TRef1(ctx, r.Metamodel, rule, r.scope())
	}
	verdict := check.Verdict{Kind: "ref1", Subject: rule.Name, At: rule.At, Verdict: "pass", Bounds: outcome.Bounds, Scope: outcome.Scope}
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
		message := fmt.Sprintf("%s passes Ref1 only because it applies to no consistent model up to scope %d; --scope widens the search",
			rule.Name, outcome.Scope)
		r.diagnostics = append(r.diagnostics, source.Diagnostic{
			Span: rule.At, Severity: source.Warning, Code: source.NeverApplies, Subject: rule.Name, Message: message,
		})
	}
	r.verdicts = append(r.verdicts, verdict)
}

func (r *partialRun) counterexample(ctx context.Context, rule *uncertain.Rule, example *Counterexample) source.Diagnostic {
	before, after, which := *example.Before, *example.After, "this model"
	before.Name, after.Name = "Before", "After"
	if example.Smallest {
		which = "the smallest such model"
	}
	can, none := "can", "the result has none"
	if !example.Outcome.Proved {
		can, none = "may", "none was found for the result"
	}
	lead := fmt.Sprintf("%s %s make a consistent model inconsistent (Ref1): applied to `%s`, it leaves",
		rule.Name, can, r.Writer.OneLine(&before))
	d := Refutation(r.Writer, rule.Named, source.Refinement, example.Outcome, lead)
	d.Related = corePlaces(Core{Constraints: example.Outcome.Core.Constraints})
	d.Picture = diagram.Rewrite(rule.Name, &before, &after, d)
	for i := range d.Explanation {
		d.Explanation[i].Depth++
	}
	d.Explanation = append([]source.Step{{Code: r.Writer.OneLine(&before), Text: which + " has a concretization"},
		{Code: r.Writer.OneLine(&after), Text: none}}, d.Explanation...)
	repair := &forbidding{
		partials: r.partials, finding: check.IdentityOf(d), rule: rule, example: example, scope: r.scope(), time: r.options.FixTime(),
	}
	if r.options.DeferFixes {
		r.deferred = append(r.deferred, repair)
	} else {
		d.Fixes = repair.fixes(ctx)
		d.FixesTimedOut = repair.found.Load() == nil
	}
	return d
}
