package partial

import (
	"context"
	"errors"
	"slices"
	"strings"

	"umlls/lang/model"
	"umlls/lang/uncertain"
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
}

// widths are the closed scopes of a search, in the terms of lay.
var widths = []width{{1, 0, 0}, {2, 0, 1}, {2, 1, 2}, {4, 1, 4}, {8, 1, 8}}

type width struct{ members, perLink, spare int }

// widest is the greatest number in a question that a search makes room for.
const widest = 40

// widthsFor adds a scope with room past the greatest number in a question, which may be a count of objects.
func widthsFor(question *model.Code) []width {
	usual, room := widths[len(widths)-1].members, 1+greatestNumber(widest, question)
	if room <= usual {
		return widths
	}
	return append(slices.Clip(widths), width{room, 1, room})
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
	for step, width := range widthsFor(g.question) {
		q, err := s.newQuery(ctx, s.lay(width.members, width.perLink, width.spare, g.question), g.question)
		now := Outcome{Reason: err}
		if err == nil {
			now = q.decide(g)
		}
		if now.Found != nil {
			return now
		}
		if step == 0 {
			if core := s.refute(ctx, g); core != nil {
				return Outcome{Core: core, Proved: true}
			}
		}
		switch {
		case now.Core != nil && s.finite(g.question):
			// A scope with no spare objects takes COMP for granted.
			now.Proved, now.Bounds, now.Core.Complete = true, nil, true
			return now
		case now.Core == nil && last.Core != nil && (err != nil || q.solver.Model() == nil) && ctx.Err() == nil:
			return last
		case now.Core == nil:
			return now
		}
		last = now
	}
	return last
}

// searchFewKinds tries only the first subclasses of an atom's class, where all of them may make the formula too large.
func (s Subject) searchFewKinds(ctx context.Context, g goal) *Concretization {
	if !slices.ContainsFunc(s.Objects(), func(a *uncertain.Atom) bool { return len(kinds(a.Class)) > maxKinds }) {
		return nil
	}
	few := func(class *model.Class) []*model.Class { return kinds(class)[:min(2, len(kinds(class)))] }
	q, err := s.newQuery(ctx, s.layAmong(few, 1, 1, 0, g.question), g.question)
	if err != nil {
		return nil
	}
	return q.decide(g).Found
}

// decide searches a closed scope.
func (q *query) decide(g goal) Outcome {
	wanted := g.in(q)
	result := q.ask(q.exact, wanted.Must)
	if result == smt.Unsat && len(q.Gaps) > 0 {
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
	maxRefinements = 4
	maxChosen      = 16
	proofConflicts = 2000
)

// refute tries to show that no concretization of any size meets a goal. The open scope has a slot
// for a member of each atom, and for each end of a link of each link atom, so every concretization has an image.
func (s Subject) refute(ctx context.Context, g goal) *Core {
	l := s.lay(1, 1, 0, g.question)
	l.scope.Open = true
	for range maxRefinements {
		q, err := s.newQuery(ctx, l, g.question)
		if err != nil {
			break
		}
		q.solver.Limits.Conflicts = proofConflicts
		result := q.ask(g.in(q).May)
		if result == smt.Unsat && q.Narrowing() == nil {
			return new(q.core())
		}
		if result != smt.Sat || !q.Refine(q.solver.Model(), len(l.owners)+maxChosen) {
			break
		}
	}
	return nil
}

// Find gives up to count different concretizations, small ones first, in which a condition, if any, is true. If it gives fewer, the error says why.
func (s Subject) Find(ctx context.Context, count int, where *model.Code) ([]*Concretization, error) {
	g := goal{where, true}
	switch first := s.search(ctx, g); {
	case first.Reason != nil:
		return nil, first.Reason
	case first.Core != nil && first.Proved:
		return nil, errors.New("it is proved that there is none")
	case first.Core != nil:
		return nil, errors.New("there is none within the bounds of the search")
	}
	var found []*Concretization
	seen := map[string]bool{}
	for _, width := range widthsFor(where) {
		q, err := s.newQuery(ctx, s.lay(width.members, width.perLink, width.spare, where), where)
		if err != nil {
			return found, err
		}
		exhaustive := s.finite(where) && len(q.Gaps) == 0
		for result := q.ask(g.in(q).May); result != smt.Unsat; result = q.ask(g.in(q).May) {
			if result == smt.Unknown {
				return found, q.whyUnknown()
			}
			solution := q.solver.Model()
			c := q.witness(solution)
			if q.Assume(q.otherShape(solution)); c == nil || !g.metBy(q, c) {
				exhaustive = false
			} else if !seen[shapeOf(c)] {
				if seen[shapeOf(c)], found = true, append(found, c); len(found) == count {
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
