package executability

import (
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Left to itself, the solver goes through a long row of conditional updates path by path. Facts about
// single updates spare it that. Each is proved before it is used, so none can change an answer.

// maxUpdatesAtOnce is the most updates that the solver takes on without help.
const maxUpdatesAtOnce = 6

// updates reports whether a step sets a number from its old value.
func (s *step) updates() bool {
	set, ok := s.stmt.(*action.Set)
	return ok && model.IsNumber(set.Property.Type) && slices.Contains(s.reads, thing(set.Property))
}

func (r *run) manyUpdates() bool { return r.program.updates > maxUpdatesAtOnce }

// addLemmas helps the solver with a rule, for as long as it needs help.
func (p *problem) addLemmas(r *rule) {
	if r.Post != nil || r.OnTheWay || len(p.log) <= maxUpdatesAtOnce {
		return
	}
	p.makeSolver()
	p.solver.Limits.Conflicts = lemmaConflicts
	defer func() { p.solver.Limits.Conflicts = p.budget }()
	if _, err := p.check(p.perhaps(p.keeps(r).Must.Not())); err != nil {
		p.addSteps(r)
	}
}

// lemmaConflicts is the solver's budget for one lemma.
const lemmaConflicts = 100

// nameUpdate puts a variable in place of the step that an update has just made, if its guard
// alone gives that step's sign. Otherwise the variable stands for the number that it has left.
func (r *run) nameUpdate(s *action.Set, w *write) {
	for _, option := range w.objects[0].Options {
		was := w.before.Get(option.Index, s.Property)
		is := r.state.Get(option.Index, s.Property)
		if _, known := r.Const(is.Num); known || was.Sort != encode.NumberSort || is.Sort != encode.NumberSort {
			continue
		}
		named := r.NewReal()
		if s.Property.Type != model.Real {
			named = r.NewInt()
		}
		step := r.Sub(is.Num, was.Num)
		var none smt.Num
		switch {
		case r.evident(r.Le(none, step)):
			r.Assume(r.Eq(named, step), r.Le(none, named))
			is.Num = r.Add(was.Num, named)
		case r.evident(r.Le(step, none)):
			r.Assume(r.Eq(named, step), r.Le(named, none))
			is.Num = r.Add(was.Num, named)
		default:
			r.Assume(r.Eq(named, is.Num))
			is.Num = named
		}
		r.state = r.state.Set(r.state.Name+"'", smt.True, encode.Atom(option.Index), s.Property, is)
	}
}

// evident reports whether a formula is soon seen to hold, with nothing assumed.
func (r *run) evident(f smt.Bool) bool {
	alone := smt.NewSolver(r.Builder)
	alone.Limits = smt.Limits{Conflicts: lemmaConflicts, IntegerSteps: 1000, Refinements: 1}
	return alone.Check(r.ctx, f.Not()) == smt.Unsat
}

// addSteps notes, write by write, that a rule is still met.
func (p *problem) addSteps(r *rule) {
	misses := 0
	for _, w := range p.log {
		var ways []smt.Bool
		for _, atom := range p.subjectsOf(r) {
			ways = append(ways, p.breaks(r, w.after, atom).May)
		}
		broken := p.And(p.failed.Not(), p.Or(ways...))
		if found, err := p.check(broken); found == nil && err == nil {
			p.Assume(broken.Not())
			misses = 0
			continue
		}
		misses++
		if misses > maxUpdatesAtOnce {
			return
		}
	}
}
