package executability

import (
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/solver/smt"
)

// effort limits a proof: how often its scope is refined, and how large that and its formula get.
type effort struct{ rounds, atoms, terms int }

var (
	quickly    = effort{rounds: 3, atoms: 10, terms: 60_000}
	thoroughly = effort{rounds: 7, atoms: 24, terms: 400_000}
)

// claim is something to prove of every run from a state of any size.
type claim struct {
	slice   *slice
	assumed []*rule
	// witnesses are the classes of the objects that a refutation would be about. Each gets atoms set aside.
	witnesses []*model.Class
	// inductive, if set, is a rule to prove of each round of a loop.
	inductive *rule
	// refuted says when a run refutes the claim.
	refuted func(*problem) smt.Bool
}

// prove refines an open scope until no run refutes a claim, and reports whether it got there.
func (a *analysis) prove(c claim, limit effort) bool {
	scope := &encode.Scope{Open: true, Values: 2, Characters: a.characters, Mixins: a.book.mixins, Terms: limit.terms + 500*len(a.program.steps)}
	op, classes := a.program.op, slices.Clip(c.witnesses)
	if op.Owner != nil && c.slice.needsInput(0) {
		classes = append(classes, model.ObjectClass(op.Owner))
	}
	for i, parameter := range op.Parameters {
		if class := model.ObjectClass(parameter.Type); class != nil && c.slice.needsInput(1+i) {
			classes = append(classes, class)
		}
	}
	for _, class := range classes {
		if class != nil {
			scope.Atoms = append(scope.Atoms, encode.Hosts(class, scope.Mixins)...)
		}
	}
	seeded := len(scope.Atoms)
	for range limit.rounds {
		e, before := encode.New(a.ctx, scope), len(scope.Atoms)
		var found *smt.Model
		var unsolved error
		err := e.Try(func() {
			p := a.newProblem(e, c, seeded)
			p.allSubjects = c.witnesses == nil
			if refuted := c.refuted(p); refuted != smt.False {
				p.assume(c.assumed)
				found, unsolved = p.check(refuted)
			}
		})
		if err != nil || unsolved != nil || e.Narrowing() != nil {
			return false
		}
		if limit.atoms += len(scope.Atoms) - before; found == nil {
			return true
		}
		if !e.Refine(found, seeded+limit.atoms) {
			break
		}
	}
	return false
}

// claimOn starts a claim about a rule, on the slice that the rule needs and with the rules that read the same things.
func (a *analysis) claimOn(r *rule, also action.Stmt) claim {
	c := claim{slice: a.program.sliceFor(r.reads, also)}
	var assumed constraint.Set[*rule]
	if r.Post == nil && a.world.rules.Has(r) {
		assumed.Add(r)
	}
	for _, read := range c.slice.needs.List {
		assumed.Add(a.readers[read]...)
	}
	c.assumed = assumed.List
	return c
}

// provesKept tries to prove that no run breaks a rule.
func (a *analysis) provesKept(r *rule, limit effort) bool {
	if r.Parts != nil && !a.book.locallyChecked(r.Parts, a.program) {
		return false
	}
	c := a.claimOn(r, nil)
	if limit == thoroughly {
		c = claim{assumed: a.world.rules.List}
	}
	c.witnesses = r.subjects
	c.refuted = func(p *problem) smt.Bool {
		if p.manyUpdates() && len(p.log) > maxUpdatesAtOnce {
			p.assume(c.assumed)
			p.addLemmas(r)
		}
		return p.perhaps(p.keeps(r).Must.Not())
	}
	if proved := a.prove(c, limit); proved || limit == quickly || r.Post != nil {
		return proved
	}
	c.slice, c.inductive = a.program.sliceFor(r.reads, nil), r
	return a.program.hasLoop(c.slice) && a.prove(c, limit)
}

// provesAlways tries to prove that every run in which an action has an effect breaks a rule.
func (a *analysis) provesAlways(r *rule, s action.Stmt) bool {
	c := a.claimOn(r, s)
	if _, isCall := s.(*action.Call); isCall || r.Post != nil {
		// Whether these have an effect can depend on writes that the rule does not read.
		c.slice = nil
	}
	c.refuted = func(p *problem) smt.Bool { return p.perhaps(p.And(p.acts(s), p.keeps(r).May)) }
	return a.prove(c, quickly)
}

// provesNoGoodChange tries to prove that every run that changes the state breaks one of some rules.
func (a *analysis) provesNoGoodChange(rules []*rule) bool {
	refuted := func(p *problem) smt.Bool { return p.perhaps(p.And(p.changed().May, p.keeps(rules...).May)) }
	return a.prove(claim{assumed: a.world.rules.List, refuted: refuted}, thoroughly)
}

// locallyChecked reports whether the atoms of an open scope show every way in which a new link of an association
// can break the rules of whole and part. They do not if it can close a circle, which may pass through objects outside.
func (b *rulebook) locallyChecked(a *model.Association, p *program) bool {
	var below constraint.Set[*model.Class]
	below.Add(encode.Hierarchy(a.Ends[1].Class())...)
	for known := 0; known < len(below.List); {
		known = len(below.List)
		for _, other := range b.wholes {
			if below.Has(other.Ends[0].Class()) {
				below.Add(encode.Hierarchy(other.Ends[1].Class())...)
			}
		}
	}
	shares := func(other *model.Association) bool {
		return !other.Simple() || len(other.Subsetters) > 0 || slices.ContainsFunc(other.Ends, func(end *model.Property) bool { return end.Subsets != nil || end.Redefined != nil })
	}
	return (!below.Has(a.Ends[0].Class()) || p.addsOnlyNewParts()) && !slices.ContainsFunc(b.wholes, shares)
}
