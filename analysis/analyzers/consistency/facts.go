package consistency

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// fact is one thing that a given state says, and that its completion must keep.
type fact struct {
	text string
	at   source.Span
	// objects lists those that it speaks of.
	objects []*value.Object
	// holds is nil if it only says that they exist. What it cannot express it leaves open, for the evaluator to decide.
	holds func(e *encode.Encoder, atoms map[*value.Object]int) encode.Truth
}

// isGiven reports whether a state says anything of an attribute, if only that it is null.
func isGiven(s *state.State, object *value.Object, attribute *model.Property) bool {
	return s.Cell(object, attribute).Property != nil
}

// factsOf lists the objects, the links, the values that some constraints read, and the machines' states.
func factsOf(s *state.State, read *constraint.Footprint) (facts []*fact) {
	for _, object := range s.Objects() {
		text := fmt.Sprintf("%s is %s", object.Name, source.WithArticle(object.Class))
		facts = append(facts, &fact{text: text, at: object.At, objects: []*value.Object{object}})
	}
	for _, link := range s.AllLinks() {
		facts = append(facts, linkFact(link))
	}
	for _, object := range s.Objects() {
		for _, attribute := range object.Class.AllAttributes() {
			if read.Has(attribute) && isGiven(s, object, attribute) {
				facts = append(facts, valueFact(s, object, attribute))
			}
		}
		for _, current := range s.MachineStates(object) {
			if current.Invariant != nil {
				facts = append(facts, stateFact(object, current))
			}
		}
	}
	return facts
}

func linkFact(link *state.Link) *fact {
	f := &fact{text: link.ObjectNames() + " is in " + link.Association.FullName(), at: link.At, objects: link.Objects}
	if link.Object != nil {
		f.objects = append(slices.Clip(f.objects), link.Object)
	}
	f.holds = func(e *encode.Encoder, atoms map[*value.Object]int) encode.Truth {
		t := encode.Tuple{Association: link.Association}
		if len(link.Objects) > len(t.Atoms) {
			return encode.Certainly(smt.True)
		}
		tied := smt.True
		for i, object := range link.Objects {
			t.Atoms[i] = int32(atoms[object])
			if link.Object != nil {
				tied = e.And(tied, e.Initial.LinkEnd(atoms[link.Object], i).Is(atoms[object]))
			}
		}
		return encode.Certainly(e.And(tied, e.Initial.Stored(t)))
	}
	return f
}

func valueFact(s *state.State, object *value.Object, attribute *model.Property) *fact {
	held := s.Living(s.Value(object, attribute))
	f := &fact{text: object.Name + "." + attribute.Name + " is " + value.Brief(held), at: s.Cell(object, attribute).At}
	if attribute.Init != nil && f.at == attribute.Init.Expr.Span() {
		f.text, f.at = f.text+" by default", object.At
	}
	f.objects = []*value.Object{object}
	Mapped(held, func(o *value.Object) *value.Object {
		f.objects = append(f.objects, o)
		return o
	}, sameType)
	f.holds = func(e *encode.Encoder, atoms map[*value.Object]int) encode.Truth {
		if wanted, expressed := constantOf(e, held, atoms); expressed {
			return e.Values.Truth(e.Values.Equal(e.Initial.Get(atoms[object], attribute), wanted))
		}
		return encode.Certainly(smt.True)
	}
	return f
}

func sameType(t model.Type) model.Type { return t }

func constantOf(e *encode.Encoder, v value.Value, atoms map[*value.Object]int) (constant encode.Value, expressed bool) {
	switch v := v.(type) {
	case *value.Object:
		return encode.Atom(atoms[v]), true
	case *value.Collection:
		list := &encode.List{Kind: v.Kind}
		for _, member := range v.Members {
			if constant, expressed = constantOf(e, member, atoms); !expressed {
				return constant, false
			}
			list.Members = append(list.Members, encode.Member{When: smt.True, Value: constant})
		}
		return encode.Value{Sort: encode.CollectionSort, List: list}, true
	}
	return e.Values.Constant(v)
}

func stateFact(object *value.Object, current *model.State) *fact {
	holds := func(e *encode.Encoder, atoms map[*value.Object]int) encode.Truth {
		return invariantOf(e, current, atoms[object])
	}
	return &fact{object.Name + " is in the state " + current.Name, object.At, []*value.Object{object}, holds}
}

func invariantOf(e *encode.Encoder, s *model.State, atom int) encode.Truth {
	return e.Values.Truth(e.OCL.Run(s.Invariant, e.Initial, fmt.Sprintf("%p@%d", s, atom), encode.Atom(atom)))
}

// keeping is the goal of a state with some facts of a given one.
func keeping(m *model.Model, given *state.State, facts []*fact) *Goal {
	var objects constraint.Set[*value.Object]
	for _, f := range facts {
		objects.Add(f.objects...)
	}
	g := &Goal{Reads: &constraint.Footprint{}, given: true}
	for _, object := range objects.List {
		g.Atoms = append(g.Atoms, object.Class)
		g.Reads.AddClass(object.Class)
		for _, cell := range given.Cells(object) {
			if members, isCollection := cell.Value.(*value.Collection); isCollection {
				g.values = max(g.values, len(members.Members))
			}
		}
	}
	g.Reads.Add(machineReads(m))
	g.Truth = func(e *encode.Encoder) encode.Truth {
		atoms := atomsFor(e.Scope, objects.List)
		var parts []encode.Truth
		for _, object := range objects.List {
			parts = append(parts, encode.Certainly(e.Initial.Is(atoms[object], nil)))
		}
		for _, f := range facts {
			if f.holds != nil {
				parts = append(parts, f.holds(e, atoms))
			}
		}
		if !e.Scope.Open {
			parts = append(parts, newcomers(e, m, given, atoms)...)
		}
		return e.All(parts...)
	}
	return g
}

func machineReads(m *model.Model) *constraint.Footprint {
	reads := &constraint.Footprint{}
	for _, invariant := range m.StateInvariants() {
		reads.AddCode(invariant.Code)
	}
	return reads
}

// atomsFor gives some objects the first atoms of their classes.
func atomsFor(scope *encode.Scope, objects []*value.Object) map[*value.Object]int {
	atoms, next := map[*value.Object]int{}, map[*model.Class]int{}
	for _, object := range objects {
		from := next[object.Class]
		atoms[object] = from + slices.Index(scope.Atoms[from:], object.Class)
		next[object.Class] = atoms[object] + 1
	}
	return atoms
}

// newcomers says what further commands can add: objects in their machines' first states, and links at the end of a list.
func newcomers(e *encode.Encoder, m *model.Model, given *state.State, atoms map[*value.Object]int) (parts []encode.Truth) {
	objects := make([]*value.Object, len(e.Scope.Atoms))
	for object, atom := range atoms {
		objects[atom] = object
	}
	for atom, object := range objects {
		if object != nil {
			parts = append(parts, inGivenOrder(e, given, objects, atom)...)
			continue
		}
		for _, invariant := range m.StateInvariants() {
			if s := invariant.State; e.Scope.Atoms[atom].Is(invariant.Class) && slices.Contains(s.Machine.Starts(), s) {
				parts = append(parts, e.When(e.Initial.Is(atom, nil), invariantOf(e, s, atom)))
			}
		}
	}
	return parts
}

// inGivenOrder says that an atom's given partners at each ordered end keep their order, and come before any other.
func inGivenOrder(e *encode.Encoder, given *state.State, objects []*value.Object, atom int) (parts []encode.Truth) {
	for _, cell := range given.Cells(objects[atom]) {
		near := cell.Property
		if len(cell.Links) == 0 || !near.Association.SimpleBinary() || !near.Opposite().Ordered || near.Association.Repeats() {
			continue
		}
		partners := e.Initial.Partners(atom, near)
		places := make([]int, len(partners.Members))
		for i, member := range partners.Members {
			partner := objects[member.Value.Options[0].Index]
			places[i] = slices.IndexFunc(cell.Links, func(link *state.Link) bool { return link.Objects[1-near.Index] == partner })
		}
		for i, first := range places {
			for j, second := range places {
				if first >= 0 && (second < 0 || first < second) {
					parts = append(parts, encode.Certainly(e.Implies(partners.Members[j].When, partners.Before(i, j))))
				}
			}
		}
	}
	return parts
}
