package partial

import (
	"fmt"
	"iter"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// strategy is a way to turn a concretization from before a rule is applied into a labelled state for after. It speaks only
// of the rule's atoms, so one serves many extensions. Any is sound, because succeeds checks all that a concretization must meet.
type strategy struct {
	// still keeps the state as it is.
	still bool
	// gathered has a bit for each object of To that becomes one new object, where the others keep their members.
	gathered uint
	// reset gives a gathered object the values below, and not those of its first member.
	reset  bool
	values map[*uncertain.Atom]map[*model.Property]value.Value
	// thin keeps one link of each P link atom.
	thin bool
	// trimmed loses its links that have no atom. bare loses all such links and objects.
	trimmed *model.Association
	bare    bool
	// local trims only at the rule's objects, and there every association if trimmed is nil.
	local bool
	// leaves keeps the members of a gathered object in the state, with their links that have no atom.
	leaves bool
	// member, from 1, says which member of a set stays when it becomes one object, or lends its values if the set is gathered.
	member int
}

func (s strategy) key() string {
	return fmt.Sprintf("%v %v %v %v %p %v %v %v %v %v",
		s.still, s.gathered, s.reset, s.thin, s.trimmed, s.bare, s.local, s.leaves, s.member, s.values)
}

// maxStrategies is how many are tried on one candidate.
const maxStrategies = 120

// strategies yields the simplest first. Values come from a concretization that is known to do for one extension.
func (x *extensions) strategies(values map[*uncertain.Atom]map[*model.Property]value.Value) iter.Seq[strategy] {
	objects := x.rule.To.Objects()
	var must, optional []uint
	var narrowed uint
	for i, object := range objects {
		if x.narrows(object) {
			narrowed |= 1 << i
		}
		origins := x.rule.Origins(object)
		if origins == nil {
			must = append(must, 1<<i)
		} else {
			optional = append(optional, 1<<i)
		}
	}
	masks := []uint{0}
	for _, bit := range must {
		masks[0] |= bit
	}
	for _, bit := range optional {
		for _, mask := range masks[:min(len(masks), maxStrategies)] {
			masks = append(masks, mask|bit)
		}
	}
	trims := []strategy{{}}
	if x.open != smt.False {
		for _, a := range x.site.meta.Associations {
			if !slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return len(x.Could(end.Class())) == 0 }) {
				trims = append(trims, strategy{trimmed: a, local: true}, strategy{trimmed: a})
			}
		}
		trims = append(trims, strategy{local: true}, strategy{leaves: true}, strategy{bare: true})
	}
	return func(yield func(strategy) bool) {
		if must == nil && !yield(strategy{still: true}) {
			return
		}
		rebuilds := x.rebuildable() && len(x.homes) == len(objects)
		var all []strategy
		for member := 1; member <= setRoom && narrowed != 0; member++ {
			if must == nil {
				all = append(all, strategy{still: true, member: member})
			}
			if rebuilds {
				all = append(all, strategy{gathered: masks[0], thin: true, member: member, values: values})
				all = append(all, strategy{gathered: masks[0] | narrowed, thin: true, member: member, values: values})
			}
		}
		for _, variant := range []struct{ reset, thin bool }{{false, true}, {true, true}, {false, false}} {
			for _, mask := range masks {
				for _, s := range trims {
					s.gathered = mask
					s.reset = variant.reset
					s.thin = variant.thin
					s.values = values
					if rebuilds && len(all) < maxStrategies {
						all = append(all, s)
					}
				}
			}
		}
		slices.Values(all)(yield)
	}
}

// narrows reports whether an object of To is one that may have been a set.
func (x *extensions) narrows(to *uncertain.Atom) bool {
	maybeSet := func(origin *uncertain.Atom) bool { return origin.Marks[uncertain.Set] != uncertain.Strict }
	return to.Marks[uncertain.Set] == uncertain.Strict && slices.ContainsFunc(x.rule.Origins(to), maybeSet)
}

// rebuildable reports whether objects can be moved without leaving a value or a link object behind that points at them.
func (x *extensions) rebuildable() bool {
	held := &constraint.Footprint{}
	for _, attribute := range constraint.FootprintOf(constraint.Of(x.site.meta)...).Attributes {
		held.AddType(attribute.Type)
	}
	unlinkable := func(a *model.Association) bool { return !a.Computed() && !uncertain.Linkable(a) }
	return held.Classes == nil && !slices.ContainsFunc(x.site.meta.Associations, unlinkable)
}
