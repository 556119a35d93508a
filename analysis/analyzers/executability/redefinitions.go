package executability

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"umlls/analysis/diagram"
	"umlls/lang/core/action"
	"umlls/lang/core/contract"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// A caller that knows only a superclass relies on that class's conditions, whichever version runs.

// CheckRedefinition warns where an operation demands more than one that it redefines, or where its contract promises less.
// A body is held to the postconditions that it inherits by its own verdict. The cache may be nil.
func CheckRedefinition(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache) (found []source.Diagnostic) {
	if op.Broken || op.HasBrokenCondition() || op.Owner == nil || op.Owner.Kind != model.PlainClass {
		return nil
	}
	for _, general := range redefinedBy(op) {
		r := redefinition{ctx, cache.rulebookOf(m), op, general}
		// One that only repeats a signature has the preconditions of the one above it.
		if len(general.Pre) == 0 && general.Body == nil && len(general.Post) == 0 && len(redefinedBy(general)) > 0 {
			continue
		}
		for _, pre := range op.Pre {
			found = append(found, r.demandsMore(pre)...)
		}
		if contract.Is(op) {
			found = append(found, r.promisesLess()...)
		}
		// Those further up would mostly show the same again.
		if len(found) > 0 {
			break
		}
	}
	return found
}

type redefinition struct {
	ctx         context.Context
	book        *rulebook
	op, general *model.Operation
}

// demandsMore looks for a start of the general operation that a precondition refuses.
func (r redefinition) demandsMore(pre *model.Condition) []source.Diagnostic {
	denied := *pre.Code
	denied.Expr = repair.Test(expr.NotEqual, pre.Code.Expr, repair.True)
	probe := *r.op
	probe.Pre = append(slices.Clip(r.general.Pre), &model.Condition{Named: pre.Named, Code: &denied})
	probe.Post, probe.Query = nil, nil
	probe.Body = &model.Body{Stmt: &action.Block{}, Dialect: denied.Dialect}
	a := analysisOf(r.ctx, r.book, newProgram(r.book, &probe, false))
	c := Constraint{Pre: pre, Operation: r.op}
	start, noRun := a.start()
	if noRun != nil {
		return nil
	} else if !start.found {
		return r.undecided(fmt.Sprintf("%s allows every call that %s does", c.Title(), r.general.FullName()), start)
	}
	run := a.plainStart()
	call := a.callInWords(run, nil)
	refusal := source.Diagnostic{Message: c.Title() + " does not hold"}
	example := &Counterexample{Before: describe(run.before), Call: call, Breaks: refusal.Message}
	example.Picture = diagram.Run(call, run.before, run.before, refusal).Start("Before", refusal.Message)
	d := r.warning(pre.Code.Expr.Span(), c, example, "But:")
	d.Message = fmt.Sprintf("%s demands more than %s, which it redefines: that allows %s, and %s refuses it",
		r.op.FullName(), r.general.FullName(), call, c.Title())
	return []source.Diagnostic{d}
}

// plainStart follows a start that was found, and gives one that is easier to read.
func (a *analysis) plainStart() *replay {
	run := a.started
	s := a.newSearch(nil)
	s.onlyStart = true
	anyRun := func(*replay) bool { return true }
	s.widen(s.smallSizes(0, allSmallSizes), func(p *closedProblem) (bool, error) {
		found, err := s.find(p, p.All(), anyRun)
		if found != nil {
			run = s.plainest(p, found, anyRun)
		}
		return found != nil, err
	})
	return run
}

// promisesLess looks for a valid outcome of the contract that a postcondition of the general operation rules out.
func (r redefinition) promisesLess() (found []source.Diagnostic) {
	p := newProgram(r.book, r.op, false)
	p.addPostconditions(r.general)
	a := analysisOf(r.ctx, r.book, p)
	isInherited := func(other *rule) bool { return other.Post != nil && other.Operation == r.general }
	own := slices.DeleteFunc(slices.Clone(a.affected), isInherited)
	for _, inherited := range a.affected {
		if !isInherited(inherited) {
			continue
		}
		run, searched := a.outcomeAgainst(own, inherited)
		if run != nil {
			example := a.counterexample(run, inherited, run.breaks(inherited, noAtom))
			d := r.warning(r.op.Post[0].Code.Expr.Span(), inherited.Constraint, example, "One outcome:")
			d.Message = fmt.Sprintf("%s promises less than %s, which it redefines: it allows an outcome of %s that breaks %s",
				r.op.FullName(), r.general.FullName(), example.Call, inherited.Title())
			found = append(found, d)
		} else if searched != nil {
			found = append(found, r.undecided(fmt.Sprintf("every outcome of %s meets %s", r.op.FullName(), inherited.Title()), *searched)...)
		}
	}
	return found
}

// outcomeAgainst gives an outcome that meets some rules and breaks another, or else how the search ended, or nothing after a proof.
func (a *analysis) outcomeAgainst(met []*rule, broken *rule) (run *replay, _ *outcome) {
	failed := a.prove(claim{assumed: a.world.rules.List, refuted: func(p *problem) smt.Bool {
		return p.perhaps(p.And(p.keeps(met...).May, p.keeps(broken).Must.Not()))
	}}, thoroughly)
	if failed.proved {
		return nil, nil
	}
	shows := func(run *replay) bool {
		isOther := func(d source.Diagnostic) bool {
			return !slices.ContainsFunc(broken.Operation.Post, func(post *model.Condition) bool {
				return d.Subject == Constraint{Post: post, Operation: broken.Operation}.Name()
			})
		}
		return run.breaks(broken, noAtom) != nil && !slices.ContainsFunc(run.faults, isOther)
	}
	s := a.newSearch(a.affected)
	searched := s.widen(s.smallSizes(0, allSmallSizes), func(p *closedProblem) (_ bool, err error) {
		run, err = s.find(p, p.All(p.keeps(met...), p.keeps(broken).Not()), shows)
		if run != nil {
			run = s.plainest(p, run, shows)
		}
		return run != nil, err
	})
	return run, &searched
}

func (r redefinition) warning(at source.Span, c Constraint, example *Counterexample, ending string) source.Diagnostic {
	d := Finding{Action: &action.Block{Node: action.Node{At: at}}, Constraint: c, Counterexample: example}.diagnostic(r.op, "", "Call:")
	d.Code = source.Redefinition
	d.Explanation[len(d.Explanation)-2].Text = ending
	if c.Pre != nil {
		d.Related = nil
	}
	return d.See(r.general.At, "%s is declared here", r.general.FullName())
}

func (r redefinition) undecided(question string, searched outcome) []source.Diagnostic {
	open := bounded(NoFaultWithinBounds, searched)
	why := cmp.Or(open.Reason, "that is proved only for states with "+source.UpTo(open.Bounds))
	message := fmt.Sprintf("it is unknown whether %s, because %s", question, why)
	note := source.Diagnostic{Span: r.op.At, Severity: source.Information, Code: source.Undecided, Subject: r.op.FullName(), Message: message}
	return []source.Diagnostic{note}
}
