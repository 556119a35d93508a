package tables

import (
	"cmp"
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// CertainViolation is a constraint that a graph rule leaves broken at every match.
type CertainViolation struct {
	Rule Rule
	// At is the update to blame, and Forbidden the pattern, if any, that rules out the good matches.
	At, Forbidden source.Span
	// Why says what the state is like afterwards.
	Why string
}

// CertainViolations lists what a graph rule's patterns alone show it to break: the updates that it lacks (Tables 8.6
// and 8.8 of the thesis), and the patterns that keep it from every match with room for its updates (Table 8.9).
func (t *Table) CertainViolations(r *graph.Rule) []CertainViolation {
	// Removing a link or a link object takes the other with it, which the patterns do not show.
	hasClass := func(a *model.Association) bool { return a.Class != nil }
	hidden := len(r.Delete)+len(r.Unlink) > 0 && slices.ContainsFunc(t.model.Associations, hasClass)
	if hidden || t.model.Faulty || t.classifies || r.Broken || r.Unknown != "" || r.Overlapping || r.Displacing || len(r.Each) > 0 {
		return nil
	}
	o := outcome{r, r.Survivors()}
	var violations []CertainViolation
	add := func(d CertainViolation) {
		// With no update to blame, the rule has no match at all.
		same := func(other CertainViolation) bool { return other.At == d.At && other.Rule.Name() == d.Rule.Name() }
		if d.At.Known() && !slices.ContainsFunc(violations, same) {
			violations = append(violations, d)
		}
	}
	for _, v := range o.survivors {
		for _, rule := range t.rules {
			if !graph.ClassOf(v).Is(rule.Context) {
				continue
			}
			add(o.miscount(v, rule))
			if rule.Kind == Referential {
				add(o.outsideSuperset(v, rule))
			}
		}
		for _, invariant := range t.model.Invariants {
			if graph.ClassOf(v).Is(invariant.Class) {
				add(o.breaksXor(v, invariant))
			}
		}
	}
	return violations
}

func (o outcome) miscount(v *model.Variable, rule Rule) CertainViolation {
	var t tally
	var has func(string) string
	var class *model.Class
	switch rule.Kind {
	case MinObjects, MaxObjects:
		class = rule.Classes[0]
		t = o.objects(class)
		has = func(count string) string { return "the state has " + count }
	case MinLinks, MaxLinks:
		if rule.Property.Association.Repeats() {
			return CertainViolation{}
		}
		class = rule.Property.Class()
		t = o.partners(v, rule.Property)
		has = func(count string) string { return "`" + v.Name + "." + rule.Property.Name + "` has " + count }
	default:
		return CertainViolation{}
	}
	switch lower := rule.Kind == MinObjects || rule.Kind == MinLinks; {
	case lower && t.most < rule.Bound:
		count := "no " + class.Name
		if t.most > 0 {
			count = "at most " + source.Count(t.most, "object") + " of " + class.Name
		}
		return CertainViolation{rule, t.loss, t.cap, fmt.Sprintf("%s, but needs at least %d", has(count), rule.Bound)}
	case !lower && t.least > rule.Bound:
		least := "at least " + source.Count(t.least, "object") + " of " + class.Name
		why := fmt.Sprintf("%s, but may have at most %d", has(least), rule.Bound)
		return CertainViolation{Rule: rule, At: t.gain, Why: why}
	}
	return CertainViolation{}
}

// outsideSuperset looks for a link with v at the rule's end that the end which it subsets lacks.
func (o outcome) outsideSuperset(v *model.Variable, rule Rule) CertainViolation {
	end := rule.Property
	for _, general := range end.Subsets {
		if !storesPairs(end.Association) || !storesPairs(general.Association) {
			continue
		}
		for _, owner := range o.survivors {
			own, needed := graph.LinkTo(owner, end, v), graph.LinkTo(owner, general, v)
			there, lacking := o.link(own), o.link(needed)
			if there.least == 1 && lacking.most == 0 {
				why := fmt.Sprintf("`%s` is there without `%s`", own, needed)
				return CertainViolation{rule, cmp.Or(there.gain, lacking.loss), lacking.cap, why}
			}
		}
	}
	return CertainViolation{}
}

// storesPairs reports whether an association has just the links that are put into it, at most one between two objects.
func storesPairs(a *model.Association) bool {
	qualified := func(end *model.Property) bool { return len(end.Qualifiers) > 0 }
	return a != nil && len(a.Ends) == 2 && a.Simple() && !a.Repeats() && !slices.ContainsFunc(a.Ends, qualified)
}

// breaksXor looks, in an invariant that asks for links at just one of two ends, for links at both or at neither.
func (o outcome) breaksXor(v *model.Variable, invariant *model.Invariant) CertainViolation {
	if invariant.Code.Broken || invariant.Existential || len(invariant.Code.Inputs) != 1 {
		return CertainViolation{}
	}
	for _, part := range (claim{invariant.Code.Expr, true}).parts(true) {
		sides := repair.Operands(part.Expr, expr.Xor)
		if sides == nil || !part.holds {
			continue
		}
		first := filledEnd(sides[0], invariant.Code.Inputs[0])
		second := filledEnd(sides[1], invariant.Code.Inputs[0])
		if first == nil || second == nil || first.Association.Repeats() || second.Association.Repeats() {
			continue
		}
		rule := Rule{Invariant: invariant, Context: invariant.Class}
		a := o.partners(v, first)
		b := o.partners(v, second)
		switch names := []any{v.Name, first.Name, second.Name}; {
		case a.least > 0 && b.least > 0:
			why := fmt.Sprintf("both `%[1]s.%[2]s` and `%[1]s.%[3]s` have an object, but just one of them must", names...)
			return CertainViolation{Rule: rule, At: cmp.Or(a.gain, b.gain), Why: why}
		case a.most == 0 && b.most == 0:
			why := fmt.Sprintf("neither `%[1]s.%[2]s` nor `%[1]s.%[3]s` has an object, but one of them must", names...)
			return CertainViolation{rule, cmp.Or(a.loss, b.loss), cmp.Or(a.cap, b.cap), why}
		}
	}
	return CertainViolation{}
}

// filledEnd reads a condition as "this end has some object", and gives the end.
func filledEnd(e expr.Expr, self *model.Variable) *model.Property {
	parts := claim{e, true}.parts(true)
	if things, lower, upper := parts[0].counted(); len(parts) == 1 && lower == 1 && upper == model.Many {
		return endOf(things, self)
	}
	return nil
}
