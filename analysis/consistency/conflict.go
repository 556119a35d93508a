package consistency

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/bounds"
	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// conflict is a minimal set of constraints that no state meets together with a goal.
type conflict struct {
	members constraints
	dead    []*model.Class
	// within is the most objects that were tried, or nil for a proof.
	within map[*model.Class]int
	// candidates lists the smallest sets of invariants without which the first dead class has an object.
	candidates []constraints
	// counted is set if the counts alone show it.
	counted *bounds.Conflict
}

func (c *conflict) proved() bool { return c.within == nil }

// conflictOf completes a core that a query found. within is nil if it has been proved.
func (s *search) conflictOf(q *query, g goal, core constraints, within map[*model.Class]int) *conflict {
	found := &conflict{members: slices.Clone(core), within: within}
	if g.class != nil {
		found.dead = s.deadUnder(q, g, found)
		found.candidates = s.candidates(q, g)
	}
	found.members = append(found.members, s.generalizations(g, core)...)
	constraint.Sort(found.members)
	return found
}

// deadUnder lists the classes that a conflict is proved to rule out or, if it has no proof, the one that it was found for.
func (s *search) deadUnder(q *query, g goal, found *conflict) []*model.Class {
	dead := []*model.Class{g.class}
	for _, class := range footprintOf(s.constraints).Classes {
		if len(dead) > maxProofAtoms || !found.proved() {
			break
		}
		if class != g.class && slices.Contains(footprintOf(found.members).Classes, class) && q.selectors.Check(s.ctx, q.solver, found.members, q.Initial.Inhabited(class)) == smt.Unsat {
			if _, proved := prove(s.ctx, found.members, goal{class: class}); proved {
				dead = append(dead, class)
			}
		}
	}
	return dead
}

// candidates switches off k invariants, for k = 1, 2, 3, and lists each least choice that lets a goal be reached.
func (s *search) candidates(q *query, g goal) []constraints {
	var invariants constraints
	var soft []smt.Bool
	hard := []smt.Bool{q.Initial.Inhabited(g.class), q.exact}
	for i, c := range q.selectors.Constraints {
		if on := q.selectors.Switches[i]; c.Invariant != nil {
			invariants, soft = append(invariants, c), append(soft, on)
		} else {
			hard = append(hard, on)
		}
	}
	sets, _ := q.solver.CorrectionSets(s.ctx, soft, smt.CorrectionLimits{MaxSize: 3, MaxSets: 12}, hard...)
	var candidates []constraints
	for _, set := range sets {
		var removed constraints
		for _, i := range set {
			removed = append(removed, invariants[i])
		}
		candidates = append(candidates, removed)
	}
	slices.SortStableFunc(candidates, func(a, b constraints) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return slices.Compare(constraint.Names(a), constraint.Names(b))
	})
	return candidates
}

// generalizations finds those by which the classes of a core hand their constraints to each other, and that it needs.
// A subclass that the core does not mention simply goes with its superclass.
func (s *search) generalizations(g goal, core constraints) constraints {
	footprint := footprintOf(core, g)
	named := footprint.Classes
	if !slices.ContainsFunc(named, func(class *model.Class) bool {
		return slices.ContainsFunc(class.Lineage()[1:], func(a *model.Class) bool { return footprint.Has(a) })
	}) {
		return nil
	}
	heirs := func(selectors *constraint.Selectors) encode.Reach {
		return func(own, class *model.Class) smt.Bool {
			for _, nearest := range own.Lineage() {
				if footprint.Has(nearest) && nearest.Is(class) {
					return selectors.Inherits(nearest, class)
				}
			}
			return smt.True
		}
	}
	scope, err := s.sizes.scope(footprint)
	if err != nil {
		return nil
	}
	q, err := newQuery(s.ctx, scope, core, []goal{g}, heirs)
	if err != nil {
		return nil
	}
	for _, member := range core {
		q.solver.Assert(q.selectors.Of(member))
	}
	if q.solver.Assert(q.reached[g]); q.selectors.Check(s.ctx, q.solver, bounds.Without(q.selectors.Constraints, core)) != smt.Unsat {
		return nil
	}
	return q.minimalCore()
}

func classNames(classes []*model.Class) []string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.Name
	}
	return names
}

// scopeInWords writes "up to 9 A and 9 B".
func scopeInWords(within map[*model.Class]int) string {
	var parts []string
	for class, count := range within {
		parts = append(parts, fmt.Sprintf("%s\x00%d %[1]s", class.Name, count))
	}
	slices.Sort(parts)
	for i, part := range parts {
		_, parts[i], _ = strings.Cut(part, "\x00")
	}
	return "up to " + source.List(parts, "and", 5)
}

func (c *checker) describe(found *conflict) source.Diagnostic {
	names := constraint.Names(found.members)
	dead := c.counts.DeadThrough(found.dead)
	inOrder := func(a, b *model.Class) int { return a.At.Start - b.At.Start }
	slices.SortStableFunc(dead[:len(found.dead)], inOrder)
	slices.SortStableFunc(dead[len(found.dead):], inOrder)
	d := source.Diagnostic{Span: found.dead[0].At, Code: source.Contradiction, Subject: c.model.Name, Cause: names, MarkRelated: true}
	// It stands on the member that was written last, which is the likeliest to be new.
	if spent := bounds.Spent(found.members); len(spent) > 0 {
		d.Span = spent[len(spent)-1].At()
	}
	clash, where := source.List(names, "and", 6)+" contradict each other", "every"
	if len(names) == 1 {
		clash, where = names[0]+" cannot be met", "any"
	}
	victims := source.List(classNames(dead), "and", 6)
	switch {
	case len(names) == 0:
		d.Message = fmt.Sprintf("%s, so %s can never have an object (proved)", found.reason(), victims)
	case found.counted != nil:
		d.Message = fmt.Sprintf("%s: %s; so %s can never have an object (proved for any number of objects)", clash, found.reason(), victims)
	case found.proved():
		d.Message = fmt.Sprintf("%s, so %s can never have an object (proved for any number of objects)", clash, victims)
	default:
		d.Severity = source.Warning
		d.Message = fmt.Sprintf("%s in %s state with %s, so %s can have no object there (not proved for larger states)", clash, where, scopeInWords(found.within), victims)
	}
	for _, member := range found.members {
		if member.At() != d.Span {
			d.Related = append(d.Related, source.Related{Span: member.At(), Message: member.Name() + " takes part in it", Blamed: true})
		}
	}
	d.Explanation, d.Fixes = found.explanation(dead), found.fixes()
	for _, candidate := range found.candidates {
		d.Candidates = append(d.Candidates, constraint.Names(candidate))
	}
	return d
}

func (c *conflict) reason() string {
	if c.counted == nil {
		return "its attributes or links can have no values"
	}
	return c.counted.Reason
}

func (c *conflict) explanation(dead []*model.Class) []source.Step {
	var steps []source.Step
	if c.counted != nil {
		steps = slices.Clone(c.counted.Steps)
	} else {
		for _, member := range c.members {
			steps = append(steps, member.Demand())
		}
	}
	if len(c.members) > 1 {
		steps = append(steps, source.Step{Text: "without any one of these, this conflict is gone"})
	}
	if len(c.candidates) > 0 && len(c.members) > 1 {
		steps = append(steps, source.Step{Text: c.dead[0].Name + " can have an object if you give up any one of:"})
		for _, candidate := range c.candidates {
			steps = append(steps, source.Step{Depth: 1, Text: source.List(constraint.Names(candidate), "and", 3)})
		}
	}
	return append(steps, source.Step{Text: "ruled out: " + source.List(classNames(dead), "and", 40)})
}

func (c *conflict) fixes() []source.Fix {
	if c.counted == nil {
		return nil
	}
	var fixes []source.Fix
	for _, repair := range c.counted.Repairs {
		at, text := repair.End.MultiplicityAt, repair.To.String()
		if at.Start == at.End {
			text = "[" + text + "]"
		}
		edits := []source.Edit{{Span: at, Text: text}}
		if repair.End.SetMultiplicity != nil {
			if edits = repair.End.SetMultiplicity(repair.To); edits == nil {
				continue
			}
		}
		fixes = append(fixes, source.Fix{
			Title:     fmt.Sprintf("Change the multiplicity of %s from %s to %s", repair.End.FullName(), repair.End.Multiplicity, repair.To),
			Preferred: fixes == nil,
			Edits:     edits,
		})
	}
	return fixes
}
