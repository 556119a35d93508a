package encode

import (
	"cmp"
	"math/big"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// Sketch is the part of an initial state that a formula speaks of. Its objects have only their class's name: the ID of each is its atom.
type Sketch struct {
	// Objects are in the order that their names must have, if Ranked.
	Objects []*value.Object
	Ranked  bool
	Values  []SketchValue
	// Links are in the order in which they must be inserted.
	Links []SketchLink
}

// SketchValue is the value of an attribute.
type SketchValue struct {
	Object    *value.Object
	Attribute *model.Property
	Value     value.Value
}

// SketchLink is a link.
type SketchLink struct {
	Association *model.Association
	Objects     []*value.Object
	Qualifiers  [][]value.Value
	Object      *value.Object
}

// Decoder reads values off a model of a closed formula.
type Decoder struct {
	*Encoder
	// floats rounds each Real to the float that the state would hold.
	floats  bool
	found   *smt.Model
	objects []*value.Object
	// madeUp holds the text that each string has been given of which only the identity counts.
	madeUp map[string]string
}

// Decoder makes a decoder.
func (e *Encoder) Decoder(found *smt.Model) *Decoder {
	d := &Decoder{Encoder: e, found: found, madeUp: map[string]string{}}
	for atom, class := range e.Scope.Atoms {
		d.objects = append(d.objects, &value.Object{ID: atom, Name: class.Name, Class: class})
		d.floats = d.floats || class.Floats
	}
	return d
}

func (d *Decoder) rank(n smt.Num) *big.Rat { return d.found.Num(n) }

// Sketch reads the initial state.
func (d *Decoder) Sketch() *Sketch {
	sketch := &Sketch{Ranked: len(d.Values.atomRanks)+len(d.Scope.InNameOrder) > 0}
	for atom, object := range d.objects {
		if d.found.Bool(d.exists[atom]) {
			sketch.Objects = append(sketch.Objects, object)
		}
	}
	if sketch.Ranked {
		slices.SortStableFunc(sketch.Objects, func(a, b *value.Object) int {
			return d.rank(d.Values.atomRanks[a.ID]).Cmp(d.rank(d.Values.atomRanks[b.ID]))
		})
	}
	linkObjects := map[Tuple]*value.Object{}
	for _, slot := range d.slotOrder {
		object := d.objects[slot.Atom]
		property := slot.Property
		switch {
		case !d.found.Bool(d.exists[slot.Atom]), d.machines.isCurrent[property]:
		case property.Association == nil:
			sketch.Values = append(sketch.Values, SketchValue{object, property, d.Value(d.slots[slot], property.Type)})
		case property.Index == 0:
			linkObjects[d.tupleOf(slot.Atom, property.Association)] = object
		}
	}
	present := slices.DeleteFunc(slices.Clone(d.linkOrder), func(t Tuple) bool { return !d.found.Bool(d.links[t]) })
	slices.SortStableFunc(present, func(a, b Tuple) int {
		byRank := 0
		if len(d.linkRanks) > 0 {
			byRank = d.rank(d.linkRanks[a]).Cmp(d.rank(d.linkRanks[b]))
		}
		byName := cmp.Compare(a.Association.Name, b.Association.Name)
		return cmp.Or(byRank, byName, slices.Compare(a.Atoms[:], b.Atoms[:]), cmp.Compare(a.Copy, b.Copy))
	})
	for _, t := range present {
		sketch.Links = append(sketch.Links, d.link(t, linkObjects[t]))
	}
	return sketch
}

func (d *Decoder) tupleOf(linkObject int, a *model.Association) Tuple {
	t := Tuple{Association: a}
	for i, end := range a.Ends[:min(len(a.Ends), maxEnds)] {
		t.Atoms[i] = int32(d.option(d.slots[Slot{linkObject, end}]))
	}
	return t
}

func (d *Decoder) link(t Tuple, object *value.Object) SketchLink {
	link := SketchLink{Association: t.Association, Object: object}
	for i, end := range t.Association.Ends {
		link.Objects = append(link.Objects, d.objects[t.Atoms[i]])
		if len(end.Qualifiers) > 0 && link.Qualifiers == nil {
			link.Qualifiers = make([][]value.Value, len(t.Association.Ends))
		}
		for k, qualifier := range end.Qualifiers {
			var key value.Value
			if keys := d.keys[t]; keys != nil {
				key = d.Value(keys[i][k], qualifier.Type)
			}
			link.Qualifiers[i] = append(link.Qualifiers[i], key)
		}
	}
	return link
}

func (d *Decoder) option(v Value) int {
	for _, option := range v.Options {
		if d.found.Bool(option.When) {
			return option.Index
		}
	}
	return -1
}

// Value reads a value that Fresh made for a type.
func (d *Decoder) Value(v Value, of model.Type) value.Value {
	if d.found.Bool(v.Null) {
		return nil
	}
	switch v.Sort {
	case BoolSort:
		return value.Bool(d.found.Bool(v.Bool))
	case NumberSort:
		n := d.found.Num(v.Num)
		if of != model.Real {
			return value.Integer(n.Num())
		}
		if d.floats {
			return value.Exactly(n).Float()
		}
		return value.Exactly(n)
	case StringSort:
		return value.String(d.texts.decode(d.found, v.Text, d.madeUp))
	case CollectionSort:
		var members []value.Value
		for _, member := range v.Members {
			if d.found.Bool(member.When) {
				members = append(members, d.Value(member.Value, model.MemberOf(of)))
			}
		}
		return value.Collect(v.Kind, members)
	case RecordSort:
		return d.record(v, of)
	}
	switch index := d.option(v); {
	case index < 0:
		return nil
	case v.Sort == EnumSort:
		return value.Enum{Literal: v.Of.(*model.Enum).Literals[index]}
	default:
		return d.objects[index]
	}
}

func (d *Decoder) record(v Value, of model.Type) value.Value {
	class, _ := of.(*model.Class)
	parts := make([]value.Value, len(v.Parts))
	for i, name := range v.Names {
		if class != nil {
			parts[i] = d.Value(v.Parts[i], class.Attribute(name).Type)
		} else {
			parts[i] = d.Value(v.Parts[i], of.(*model.Tuple).Part(name))
		}
	}
	return value.NewRecord(class, v.Names, parts)
}

// Differs says when the initial state is not the one that the decoder reads.
func (d *Decoder) Differs() smt.Bool {
	var ways []smt.Bool
	flipped := func(f smt.Bool) smt.Bool { return d.Xor(f, constant(d.found.Bool(f))) }
	for _, f := range d.exists {
		ways = append(ways, flipped(f))
	}
	for _, t := range d.linkOrder {
		ways = append(ways, flipped(d.links[t]))
	}
	for _, slot := range d.slotOrder {
		v := d.slots[slot]
		if !readsBack(slot.Property.Type) {
			continue
		}
		if now, ok := d.Values.Constant(d.Value(v, slot.Property.Type)); ok {
			ways = append(ways, d.And(d.exists[slot.Atom], d.Values.Equal(v, now).Bool.Not()))
		}
	}
	return d.Or(ways...)
}

// readsBack reports whether a decoded value encodes to what it was read from. A string is made up, and a Real is rounded.
func readsBack(t model.Type) bool {
	switch t := t.(type) {
	case *model.Collection:
		return readsBack(model.MemberOf(t))
	case *model.Tuple:
		return false
	case *model.Class:
		return t.Kind != model.DataType
	}
	return t != model.String && t != model.Real
}

// Outline lists numbers that two states share if they differ only in their objects' names:
// how many objects each class has, and how many links each association.
func (e *Encoder) Outline(classes []*model.Class, associations []*model.Association) []smt.Num {
	var counts []smt.Num
	for _, class := range classes {
		counts = append(counts, e.Values.Size(e.Initial.Extent(class).List))
	}
	for _, a := range associations {
		var links []smt.Bool
		for t := range e.Tuples(a, nil, 0) {
			if !a.Computed() {
				links = append(links, e.Initial.Stored(t))
			}
		}
		counts = append(counts, e.Count(links...))
	}
	return counts
}

// Tally lists more such numbers: how many objects hold null for an attribute, true, and each literal.
func (e *Encoder) Tally(attribute *model.Property) []smt.Num {
	holders := make([][]smt.Bool, 2)
	for _, atom := range e.Could(attribute.Owner) {
		v := e.Initial.Get(atom, attribute)
		holds := []smt.Bool{v.Null}
		if v.Sort == BoolSort {
			holds = append(holds, e.And(v.Null.Not(), v.Bool))
		}
		for _, option := range v.Options {
			holds = append(holds, option.When)
		}
		for i, when := range holds {
			if i == len(holders) {
				holders = append(holders, nil)
			}
			holders[i] = append(holders[i], e.And(e.exists[atom], when))
		}
	}
	counts := make([]smt.Num, len(holders))
	for i, some := range holders {
		counts[i] = e.Count(some...)
	}
	return counts
}

// Mixins lists the classes that an atom has besides its own.
func (d *Decoder) Mixins(atom int) []*model.Class {
	return slices.DeleteFunc(slices.Clone(d.kinds.mixinsOf(d.Scope.Atoms[atom])), func(mixin *model.Class) bool {
		return !d.found.Bool(d.mixed[kind{atom, mixin}])
	})
}
