package bounds

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
)

// longRing gives the conflict of some rules that clash, if they are a long ring of plain associations between unrelated classes.
//
// Round the ring each class needs more objects of itself, so none has any. Without one association the rest is a path,
// along which some counts always fit. So the ring is minimal, and needs no inquiry, which would take quadratic time.
func longRing(clash []*rule) *Conflict {
	// The ring must do without the rules that only ask for some objects.
	clash = slices.DeleteFunc(slices.Clone(clash), func(r *rule) bool { return len(r.terms) == 1 })
	if len(clash) <= maxShrunkAgain {
		return nil
	}
	var members constraint.Set[constraint.Constraint]
	var classes constraint.Set[*model.Class]
	for _, r := range clash {
		step, isRatio := r.ratio()
		if !isRatio || len(r.when) > 0 || len(r.members) != 1 {
			return nil
		}
		a := r.members[0].Association
		if a == nil || a.Kind != model.PlainAssociation || a.Class != nil {
			return nil
		}
		members.Add(r.members...)
		classes.Add(step.from)
	}
	related := func(class *model.Class) bool { return slices.ContainsFunc(class.Lineage()[1:], classes.Has) }
	sameNumber := len(members.List) == len(clash) && len(classes.List) == len(clash) && len(mentioned(clash)) == len(clash)
	if !sameNumber || slices.ContainsFunc(classes.List, related) || chain(clash) == "" {
		return nil
	}
	conflict := &Conflict{Members: members.List, Dead: classes.List}
	constraint.Sort(conflict.Members)
	conflict.explain(clash)
	return conflict
}
