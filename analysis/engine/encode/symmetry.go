package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// manyAlike is the number of atoms of one class from which their order is fixed.
const manyAlike = 6

// SortAtoms says that the atoms of a class, which are alike, come in the order of their first partners in one of some associations.
// Every state of a closed scope can be renamed to that order, so none is lost. Without it, showing that 15 rowers are too
// few for two boats of 8 takes each way to seat them. The first atom of each class is left out, for a caller to single out.
func (e *Encoder) SortAtoms(associations []*model.Association) {
	if e.Scope.Open || e.Scope.Full {
		return
	}
	// sortedBy holds the end whose atoms give each class its order.
	sortedBy := map[*model.Class]*model.Property{}
	var follows func(class, other *model.Class) bool
	follows = func(class, other *model.Class) bool {
		by := sortedBy[class]
		leadsThere := func(partner *model.Class) bool { return follows(partner, other) }
		return class == other || by != nil && slices.ContainsFunc(e.kinds.ownClasses(by), leadsThere)
	}
	// An end that holds one object orders best.
	for _, single := range []bool{true, false} {
		for _, a := range associations {
			for _, far := range a.Ends {
				if len(a.Ends) != 2 || !a.Simple() || (far.Multiplicity.Upper() == 1) != single {
					continue
				}
				for _, class := range e.kinds.ownClasses(far.Opposite()) {
					atoms := e.kinds.ownAtoms(class)
					leadsBack := func(partner *model.Class) bool { return follows(partner, class) }
					circular := slices.ContainsFunc(e.kinds.ownClasses(far), leadsBack)
					if sortedBy[class] == nil && len(atoms) >= manyAlike && !circular && !e.Scope.InNameOrder[class] {
						sortedBy[class] = far
						e.sortByPartner(atoms[1:], far)
					}
				}
			}
		}
	}
}

func (e *Encoder) sortByPartner(atoms []int, far *model.Property) {
	partners := e.Could(far.Class())
	// before[j] says that the atom before has one of the partners up to j.
	var before []smt.Bool
	for _, atom := range atoms {
		upTo := make([]smt.Bool, len(partners))
		some := smt.False
		for j, partner := range partners {
			some = e.Or(some, e.Initial.Stored(Pair(far.Opposite(), atom, partner)))
			upTo[j] = some
			if before != nil {
				e.Assume(e.Implies(some, before[j]))
			}
		}
		before = upTo
	}
}
