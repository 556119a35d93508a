package consistency

import (
	"cmp"
	"fmt"
	"slices"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/source"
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
	// argued is the reason, if it takes an argument.
	argued string
}

func (c *conflict) proved() bool { return c.within == nil }

// rulesOut reports whether a class is among the dead, or a subclass of one.
func (c *conflict) rulesOut(class *model.Class) bool { return slices.ContainsFunc(c.dead, class.Is) }

func classNames(classes []*model.Class) []string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.Name
	}
	return names
}

func boundsByName(within map[*model.Class]int) map[string]int {
	bounds := map[string]int{}
	for class, count := range within {
		bounds[class.Name] = count
	}
	return bounds
}

func scopeInWords(within map[*model.Class]int) string { return source.UpTo(boundsByName(within)) }

func (c *checker) describe(found *conflict) source.Diagnostic {
	names := constraint.Titles(found.members)
	dead := c.counts.DeadThrough(found.dead)
	inOrder := func(a, b *model.Class) int { return a.At.Start - b.At.Start }
	slices.SortStableFunc(dead[:len(found.dead)], inOrder)
	slices.SortStableFunc(dead[len(found.dead):], inOrder)
	d := source.Diagnostic{Span: found.dead[0].At, Code: source.Contradiction, Subject: c.model.Name, MarkRelated: true}
	d.Cause = constraint.Names(found.members)
	d.CauseTitles = names
	// It stands on the member that was written last, which is the likeliest to be new.
	if spent := bounds.Spent(found.members); len(spent) > 0 {
		d.Span = spent[len(spent)-1].At()
	}
	clash := source.List(names, "and", 6) + " contradict each other"
	if len(names) == 1 {
		clash = names[0] + " cannot be met"
	}
	victims := source.List(classNames(dead), "and", 6)
	switch {
	case len(names) == 0:
		d.Message = fmt.Sprintf("%s, so %s can never have an object (proved)", found.reason(), victims)
	case found.counted != nil || found.argued != "":
		d.Message = fmt.Sprintf("%s: %s; so %s can never have an object (proved for any number of objects)", clash, found.reason(), victims)
	case found.proved():
		d.Message = fmt.Sprintf("%s, so %s can never have an object (proved for any number of objects)", clash, victims)
	default:
		d.Severity = source.Warning
		d.Message = fmt.Sprintf("no state with %s has an object of %s and meets %s; a larger one may (not proved either way)",
			scopeInWords(found.within), source.List(classNames(found.dead), "or", 6), source.List(names, "and", 6))
	}
	if c.ctx.Err() != nil {
		d.Message += "; the time ran out, so its cause may be longer than it need be, and its candidates fewer"
		d.FixesTimedOut = found.counted != nil
	}
	for _, member := range found.members {
		if member.At() != d.Span {
			d.Related = append(d.Related, source.Related{Span: member.At(), Message: member.Title() + " takes part in it", Blamed: true})
		}
	}
	d.Explanation = found.explanation(dead, c.ctx.Err() == nil)
	d.Fixes = found.fixes()
	for _, candidate := range found.candidates {
		d.Candidates = append(d.Candidates, constraint.Names(candidate))
	}
	return d
}

func (c *conflict) reason() string {
	if c.counted == nil {
		return cmp.Or(c.argued, "its attributes or links can have no values")
	}
	return c.counted.Reason
}

func (c *conflict) explanation(dead []*model.Class, minimal bool) []source.Step {
	var steps []source.Step
	if c.counted != nil {
		steps = slices.Clone(c.counted.Steps)
	} else {
		for _, member := range c.members {
			steps = append(steps, member.Demand())
		}
	}
	if c.argued != "" {
		steps = append(steps, source.Step{Text: c.argued})
	}
	if len(c.members) > 1 && minimal && c.proved() {
		steps = append(steps, source.Step{Text: "without any one of these, this conflict is gone"})
	}
	if len(c.candidates) > 0 && len(c.members) > 1 {
		steps = append(steps, source.Step{Text: c.dead[0].Name + " can have an object if you give up any one of:"})
		for _, candidate := range c.candidates {
			steps = append(steps, source.Step{Depth: 1, Text: source.List(constraint.Titles(candidate), "and", 3)})
		}
	}
	if !c.proved() {
		return append(steps, source.Step{Text: "no object found for: " + source.List(classNames(dead), "and", 40)})
	}
	return append(steps, source.Step{Text: "ruled out: " + source.List(classNames(dead), "and", 40)})
}

// isOfMultiplicities reports whether the counts show the conflict, and no invariant takes part. They then give its fixes too.
func (c *conflict) isOfMultiplicities() bool {
	isInvariant := func(member constraint.Constraint) bool { return member.Invariant != nil }
	return c.counted != nil && !slices.ContainsFunc(c.members, isInvariant)
}

func (c *conflict) fixes() (fixes []source.Fix) {
	if !c.isOfMultiplicities() {
		return nil
	}
	for _, repair := range c.counted.Repairs {
		if fix := multiplicityFix(repair.End, repair.To); fix.Edits != nil {
			fix.Preferred = fixes == nil
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
