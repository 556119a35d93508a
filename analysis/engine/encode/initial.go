package encode

import (
	"fmt"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// variables holds those of the initial state. Each is made when first asked for,
// so a formula holds only the slice of the model that it reads.
type variables struct {
	exists []smt.Bool
	// slots holds attributes, and for a link object what stands at each end.
	slots      map[Slot]Value
	slotOrder  []Slot
	links      map[Tuple]smt.Bool
	linkOrder  []Tuple
	keys       map[Tuple][][]Value
	linkRanks  map[Tuple]smt.Num
	detours    map[detour]smt.Bool
	tiedToLink map[*model.Association]bool

	outside      map[*model.Class]smt.Num
	outsideOrder []*model.Class
	// outsideAt and linkObjectsAt count an atom's partners and link objects outside, by the end at which it stands.
	outsideAt     map[Slot]smt.Num
	linkObjectsAt map[Slot]smt.Num

	mixed        map[kind]smt.Bool
	mixedOutside map[*model.Class]smt.Num
	// detachedKinds and detachedOutside say which objects count for an ancestor though a generalization is off.
	detachedKinds   map[kind]smt.Bool
	detachedOutside map[*model.Class]smt.Num
}

func newVariables(f *Formula, scope *Scope) variables {
	v := variables{
		slots:      map[Slot]Value{},
		links:      map[Tuple]smt.Bool{},
		keys:       map[Tuple][][]Value{},
		tiedToLink: map[*model.Association]bool{},
		outside:    map[*model.Class]smt.Num{},
		outsideAt:  map[Slot]smt.Num{},
	}
	last := map[*model.Class]smt.Bool{}
	for atom, class := range scope.Atoms {
		if scope.unborn[atom] || scope.Empty {
			v.exists = append(v.exists, smt.False)
			continue
		}
		exists := smt.True
		if !scope.Full {
			exists = f.NewBool()
		}
		// The atoms of a class are alike, so the first ones may as well be the ones in use.
		if earlier, ok := last[class]; ok && !scope.Open {
			f.Assume(f.Implies(exists, earlier))
		}
		v.exists = append(v.exists, exists)
		last[class] = exists
	}
	return v
}

// Outside counts the objects of a class that are no atoms.
func (e *Encoder) Outside(class *model.Class) smt.Num {
	if !e.Scope.Open || e.Scope.Empty {
		return zero
	}
	counts := []smt.Num{e.outsideMixed(class)}
	for _, own := range constraint.Concrete(class) {
		if _, known := e.outside[own]; !known {
			e.outside[own] = e.counts.fresh()
			e.outsideOrder = append(e.outsideOrder, own)
		}
		counts = append(counts, e.outside[own])
	}
	return e.Add(counts...)
}

// outsidePartners counts the objects outside that an atom at an end of a binary association is linked to.
func (e *Encoder) outsidePartners(atom int, near *model.Property) smt.Num {
	slot := Slot{atom, near}
	count, known := e.outsideAt[slot]
	if !known && e.Scope.Open {
		far := near.Opposite()
		if far.Repeats() {
			count = e.counts.fresh()
			e.Assume(e.Implies(e.positive(count), e.positive(e.Outside(far.Class()))))
		} else {
			count = e.counts.someOf(e.Outside(far.Class()))
		}
		e.Assume(e.Implies(e.positive(count), e.Initial.Is(atom, near.Class())))
		e.outsideAt[slot] = count
	}
	return count
}

func (e *Encoder) initialSlot(slot Slot) Value {
	v, known := e.slots[slot]
	if known {
		return v
	}
	property := slot.Property
	key := fmt.Sprintf("%d.%p", slot.Atom, property)
	v = e.Initial.fresh(property.Type, e.Scope.Values+lowerBound(property.Multiplicity), property.At, key, 0)
	if property.ManyValued() && property.Association == nil {
		v = e.Values.WithoutNulls(v)
	}
	e.slots[slot] = v
	e.slotOrder = append(e.slotOrder, slot)
	return v
}

// maxValues is the greatest lower bound for which an attribute gets its values.
const maxValues = 1000

func lowerBound(m model.Multiplicity) int {
	if m == nil {
		return 0
	}
	// Fewer members would not do, and telling so many apart would use up the terms anyway.
	if m.Lower() > maxValues {
		panic(abandoned{ErrTooLarge})
	}
	return m.Lower()
}

// initialLink says when the initial state stores a link.
func (e *Encoder) initialLink(t Tuple) smt.Bool {
	link, known := e.links[t]
	if known {
		return link
	}
	e.Spend(2)
	link = constant(t.Association.Class == nil || !t.Association.Class.Abstract)
	for i, end := range t.Association.Ends {
		link = e.And(link, e.Initial.Is(int(t.Atoms[i]), end.Class()))
	}
	if t.Copy > 0 {
		link = e.initialCopy(t)
	} else if t.Association.Repeats() && !FollowsRepeats(t.Association) {
		e.noteRepeats(t.Association)
	}
	if link != smt.False {
		variable := e.NewBool()
		e.Assume(e.Implies(variable, link))
		link = variable
	}
	e.links[t] = link
	e.linkOrder = append(e.linkOrder, t)
	return link
}

// key is the qualifier values of a link at an end. An encoded pair of objects has only one link.
func (e *Encoder) key(t Tuple, end int) []Value {
	if e.keys[t] == nil {
		what := "several qualified links between the same two objects of " + t.Association.Name
		e.note(Approximation{At: t.Association.At, What: what, Narrows: !e.Scope.Open})
		keys := make([][]Value, len(t.Association.Ends))
		for i, at := range t.Association.Ends {
			for _, qualifier := range at.Qualifiers {
				keys[i] = append(keys[i], e.Initial.fresh(qualifier.Type, 1, qualifier.At, "", 0))
			}
		}
		e.keys[t] = keys
	}
	return e.keys[t][end]
}
