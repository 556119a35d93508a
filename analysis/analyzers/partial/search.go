package partial

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/solver/smt"
)

// Outcome is what a search for a concretization came to: one, a Core, or a Reason.
type Outcome struct {
	Found *Concretization
	// Core, if set, says why there is none: at any size if Proved, and else within Bounds, which holds the most objects of each class.
	Core   *Core
	Proved bool
	Bounds map[string]int
	Reason error
	// width is the scope in which it was Found.
	width width
}

// width is the size of a closed scope. Each set has room for some members, and for some more for each link at it, and under INC
// there are some spare objects of each class. counts, where it is more, gives the room for a class.
type width struct {
	members, perLink, spare int
	counts                  encode.Counts
}

var usualWidths = []width{{members: 1}, {members: 2, spare: 1}, {2, 1, 2, nil}, {4, 1, 4, nil}, {8, 1, 8, nil}}

// smallWidths is how many of them go before the counts that the arithmetic demands.
const smallWidths = 3

// widths yields the scopes of a search. failed gives the open formula of the proof that was tried, or nil.
func (s Subject) widths(g goal, failed func() *query) iter.Seq[width] {
	return func(yield func(width) bool) {
		var demand encode.Demand
		for i, usual := range usualWidths {
			if q := failed(); i == smallWidths && q != nil {
				demand = q.Demand(q.ctx, q.solver, q.assumptions(g.in(q).May)...)
				for _, reading := range demand.Variants() {
					if len(demand.Short) > 0 && !yield(width{1, 1, 1, reading.Counts}) {
						return
					}
				}
			}
			if !yield(usual) {
				return
			}
		}
		base := encode.Counts{}
		for _, class := range s.lay(width{1, 1, 1, nil}, g.question).scope.Atoms {
			base[class] = 1
		}
		for counts := range demand.Doublings(base, footprint(s.Metamodel, g.question)) {
			beyondUsual := slices.Max(append(slices.Collect(maps.Values(counts)), 0)) > usualWidths[len(usualWidths)-1].members
			if beyondUsual && !yield(width{1, 1, 1, counts}) {
				return
			}
		}
	}
}

// Check looks for a concretization.
func (s Subject) Check(ctx context.Context) Outcome { return s.search(ctx, goal{}) }

// Ask looks for a concretization in which a question is true, and for one in which it is not.
func (s Subject) Ask(ctx context.Context, question *model.Code) (yes, no Outcome) {
	return s.search(ctx, goal{question, true}), s.search(ctx, goal{question, false})
}

func (s Subject) search(ctx context.Context, g goal) Outcome {
	if found := s.searchFewKinds(ctx, g); found != nil {
		return Outcome{Found: found, Proved: true}
	}
	var last Outcome
	var open *query
	costly := 0
	for w := range s.widths(g, func() *query { return open }) {
		q, err := s.newQuery(ctx, s.lay(w, g.question), g.question)
		now := Outcome{Reason: err}
		if err == nil {
			if w.counts != nil {
				q.solver.Limits.Conflicts = maxConflicts / 6
			}
			now = q.decide(g)
		}
		if now.Found != nil {
			now.width = w
			return now
		}
		if w.members == 1 && w.perLink == 0 {
			var core *Core
			core, open = s.refute(ctx, g)
			if core != nil {
				return Outcome{Core: core, Proved: true}
			}
		}
		tooHard := now.Core == nil && last.Core != nil && (err != nil || q.solver.Model() == nil) && ctx.Err() == nil
		switch {
		case now.Core != nil && s.finite(g.question):
			// A scope with no spare objects takes COMP for granted.
			now.Proved = true
			now.Bounds = nil
			now.Core.Complete = true
			return now
		case now.Core == nil && !tooHard:
			return now
		case now.Core != nil && total(now.Bounds) >= total(last.Bounds):
			last = now
		}
		if tooHard || w.counts != nil && q.solver.Conflicts() > maxConflicts/30 {
			costly++
		}
		if costly == 2 || err != nil {
			break
		}
	}
	return last
}

func total(bounds map[string]int) (objects int) {
	for _, count := range bounds {
		objects += count
	}
	return objects
}

// searchFewKinds tries only the first subclasses of an atom's class, where all of them may make the formula too large.
func (s Subject) searchFewKinds(ctx context.Context, g goal) *Concretization {
	if !slices.ContainsFunc(s.Objects(), func(a *uncertain.Atom) bool { return len(kinds(a.Class)) > maxKinds }) {
		return nil
	}
	few := func(class *model.Class) []*model.Class { return kinds(class)[:min(2, len(kinds(class)))] }
	q, err := s.newQuery(ctx, s.layAmong(few, width{members: 1, perLink: 1}, g.question), g.question)
	if err != nil {
		return nil
	}
	return q.decide(g).Found
}

// decide searches a closed scope.
func (q *query) decide(g goal) Outcome {
	wanted := g.in(q)
	result := q.ask(q.exact, wanted.Must)
	if result == smt.Unsat && len(q.Approximations) > 0 {
		result = q.ask(wanted.May)
	}
	switch {
	case result == smt.Unknown:
		return Outcome{Reason: q.whyUnknown()}
	case result == smt.Sat:
		if c := q.witness(q.solver.Model()); c != nil && g.metBy(q, c) {
			return Outcome{Found: c, Proved: true}
		}
	case q.Narrowing() == nil:
		return Outcome{Core: new(q.core()), Bounds: tally(q.Scope.Atoms)}
	}
	return Outcome{Reason: q.whyInexact()}
}

func tally(classes []*model.Class) map[string]int {
	counts := map[string]int{}
	for _, class := range classes {
		counts[class.Name]++
	}
	return counts
}

// The size at which an attempt at a proof is given up.
const (
	maxRefinements = 6
	maxChosen      = 16
	proofConflicts = 2000
)

// refute tries to show that no concretization of any size meets a goal. The open scope has a slot
// for a member of each atom, and for each end of a link of each link atom, so every concretization has an image.
// If it fails, it gives the tightest formula that has a solution, or nil.
func (s Subject) refute(ctx context.Context, g goal) (core *Core, last *query) {
	l := s.lay(width{members: 1, perLink: 1}, g.question)
	l.scope.Open = true
	for range maxRefinements {
		q, err := s.newQuery(ctx, l, g.question)
		if err != nil {
			break
		}
		q.solver.Limits.Conflicts = proofConflicts
		result := q.ask(g.in(q).May)
		if result == smt.Unsat && q.Narrowing() == nil {
			return new(q.core()), nil
		}
		if result != smt.Sat {
			break
		}
		last = q
		if !q.Refine(q.solver.Model(), len(l.owners)+maxChosen) {
			break
		}
	}
	return nil, last
}

// Find gives up to count different concretizations, small ones first, in which a condition, if any, is true.
// If it gives fewer, the error says why.
func (s Subject) Find(ctx context.Context, count int, where *model.Code) ([]*Concretization, error) {
	g := goal{where, true}
	first := s.search(ctx, g)
	switch {
	case first.Reason != nil:
		return nil, first.Reason
	case first.Core != nil && first.Proved:
		return nil, errors.New("it is proved that there is none")
	case first.Core != nil:
		return nil, errors.New("there is none within the bounds of the search")
	}
	var found []*Concretization
	seen := map[string]bool{}
	widths := usualWidths
	if first.width.counts != nil {
		widths = []width{first.width}
	}
	for _, w := range widths {
		q, err := s.newQuery(ctx, s.lay(w, where), where)
		if err != nil {
			return found, err
		}
		exhaustive := s.finite(where) && len(q.Approximations) == 0
		for result := q.ask(g.in(q).May); result != smt.Unsat; result = q.ask(g.in(q).May) {
			if result == smt.Unknown {
				return found, q.whyUnknown()
			}
			solution := q.solver.Model()
			c := q.witness(solution)
			q.Assume(q.otherShape(solution))
			if c == nil || !g.metBy(q, c) {
				exhaustive = false
			} else if !seen[shapeOf(c)] {
				seen[shapeOf(c)] = true
				found = append(found, c)
				if len(found) == count {
					return found, nil
				}
			}
		}
		if exhaustive {
			return found, errors.New("it is proved that any other differs only in its values")
		}
	}
	return found, errors.New("within the bounds of the search, any other differs only in its values")
}

// otherShape says when the objects or the links are not those of a solution.
func (q *query) otherShape(solution *smt.Model) smt.Bool {
	var ways []smt.Bool
	flip := func(fact smt.Bool) { ways = append(ways, q.Xor(fact, constant(solution.Bool(fact)))) }
	for _, thing := range q.things {
		flip(thing)
	}
	return q.Or(ways...)
}

func shapeOf(c *Concretization) string {
	var parts []string
	for _, object := range c.State.Objects() {
		parts = append(parts, object.Signature())
	}
	for _, link := range c.State.AllLinks() {
		part := link.Association.Name
		for _, end := range link.Objects {
			part += " " + end.Name
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}
