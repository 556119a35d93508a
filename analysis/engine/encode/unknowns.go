package encode

import (
	"fmt"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// maxEnds is the most ends that an encoded association can have.
const maxEnds = 6

// Tuple is one atom for each end of an association.
type Tuple struct {
	Association *model.Association
	Atoms       [maxEnds]int32
	// Copy tells apart the links between the same objects, where an association repeats. Each needs the one before it.
	Copy int32
}

// Slot is a property of an atom.
type Slot struct {
	Atom     int
	Property *model.Property
}

// unknowns holds the variables of the initial state. Each is made when first asked for,
// so a formula holds only the slice of the model that it reads.
type unknowns struct {
	exists []smt.Bool
	// slots holds attributes, and for a link object what stands at each end.
	slots      map[Slot]Value
	slotOrder  []Slot
	links      map[Tuple]smt.Bool
	linkOrder  []Tuple
	keys       map[Tuple][][]Value
	linkRanks  map[Tuple]smt.Num
	atomRanks  map[int]smt.Num
	outside    map[*model.Class]smt.Num
	outsideAt  map[Slot]smt.Num // by the end at which the atom stands
	tiedToLink map[*model.Association]bool

	outsideOrder []*model.Class
	// passing and sums hold what iterators come to on objects outside.
	passing      map[aggregate]smt.Num
	sums         map[aggregate]Value
	alternatives map[smt.Num]alternative
	identities   map[any]int
	roundings    map[smt.Num]smt.Num
	names        map[smt.Num]smt.Num
	// linkObjectsAt counts the link objects outside that an atom has, by the end at which it stands.
	linkObjectsAt map[Slot]smt.Num

	mixins       map[*model.Class][]*model.Class
	mixed        map[kind]smt.Bool
	mixedOutside map[*model.Class]smt.Num
	// strayKinds and strayOutside say which objects count for an ancestor though a generalization is off.
	strayKinds   map[kind]smt.Bool
	strayOutside map[*model.Class]smt.Num
}

func newUnknowns(e *Encoder) unknowns {
	u := unknowns{
		slots: map[Slot]Value{}, links: map[Tuple]smt.Bool{}, keys: map[Tuple][][]Value{},
		linkRanks: map[Tuple]smt.Num{}, atomRanks: map[int]smt.Num{},
		outside: map[*model.Class]smt.Num{}, outsideAt: map[Slot]smt.Num{}, tiedToLink: map[*model.Association]bool{},
	}
	last := map[*model.Class]smt.Bool{}
	for atom, class := range e.Scope.Atoms {
		if e.Scope.unborn[atom] {
			u.exists = append(u.exists, smt.False)
			continue
		}
		exists := smt.True
		if !e.Scope.Full {
			exists = e.NewBool()
		}
		// The atoms of a class are alike, so the first ones may as well be the ones in use.
		if earlier, ok := last[class]; ok && !e.Scope.Open {
			e.Assume(e.Implies(exists, earlier))
		}
		u.exists = append(u.exists, exists)
		last[class] = exists
	}
	return u
}

// Outside counts the objects of a class that are no atoms.
func (e *Encoder) Outside(class *model.Class) smt.Num {
	if !e.Scope.Open {
		return zero
	}
	counts := []smt.Num{e.outsideMixed(class)}
	for _, own := range constraint.Concrete(class) {
		if _, known := e.outside[own]; !known {
			e.outside[own] = e.beyond()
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
			count = e.beyond()
			e.Assume(e.Implies(e.positive(count), e.positive(e.Outside(far.Class()))))
		} else {
			count = e.someOf(e.Outside(far.Class()))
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
	v = e.fresh(property.Type, e.Scope.Values+lowerBound(property.Multiplicity), property.At, key, 0)
	if property.ManyValued() && property.Association == nil {
		v = e.WithoutNulls(v)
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

// WithoutNulls assumes that a fresh collection and its members are defined.
func (e *Encoder) WithoutNulls(v Value) Value {
	e.Assume(v.Null.Not())
	v.Null = smt.False
	if v.List != nil {
		for _, member := range v.Members {
			e.Assume(e.And(member.When, member.Value.Null).Not())
		}
	}
	return v
}

// Fresh makes an arbitrary value of a type, null included, with room for so many members if it is a
// collection. Its objects are those of the initial state. The key names it from one refinement to the next.
func (e *Encoder) Fresh(t model.Type, members int, at source.Span, key string) Value {
	return e.fresh(t, members, at, key, 0)
}

// maxRecordDepth cuts off a data type that holds itself.
const maxRecordDepth = 4

func (e *Encoder) fresh(t model.Type, members int, at source.Span, key string, depth int) Value {
	e.spend(4)
	v := Value{Null: e.NewBool()}
	switch t := t.(type) {
	case *model.Enum:
		v.Sort = EnumSort
		v.Of = t
		for i := range t.Literals {
			v.Options = append(v.Options, Option{i, e.NewBool()})
		}
		e.exactlyOne(v, smt.False)
	case *model.Collection:
		return e.freshCollection(v, t, members, at, key, depth)
	case *model.Tuple:
		v.Sort = RecordSort
		v.Names = t.Names
		for i, part := range t.Types {
			v.Parts = append(v.Parts, e.fresh(part, e.Scope.Values, at, subKey(key, t.Names[i]), depth+1))
		}
	case *model.Class:
		if t.Kind == model.PlainClass {
			return e.freshObject(v, t, key)
		}
		return e.freshRecord(v, t, at, key, depth)
	default:
		return e.freshPrimitive(v, t, at)
	}
	return v
}

func subKey(key string, step any) string {
	if key == "" {
		return ""
	}
	return fmt.Sprint(key, "/", step)
}

func (e *Encoder) freshPrimitive(v Value, t model.Type, at source.Span) Value {
	switch t {
	case model.Boolean:
		v.Sort = BoolSort
		v.Bool = e.NewBool()
	case model.Integer:
		v.Sort = NumberSort
		v.Num = e.NewInt()
	case model.Real:
		v.Sort = NumberSort
		v.Num = e.NewReal()
	case model.String:
		v.Sort = StringSort
		v.Text = e.freshText()
	case model.Void:
		return null
	default:
		// It is a whole number, null, or something that has no encoding.
		e.note(Approximation{At: at, What: "every value of the type " + t.String()})
		v.Sort = NumberSort
		v.Num = e.NewInt()
		v.Unknown = e.NewBool()
		e.Assume(e.Le(zero, v.Num))
	}
	return v
}

// exactlyOne assumes that a value is null, or one of its options, or something else.
func (e *Encoder) exactlyOne(v Value, other smt.Bool) {
	ways := []smt.Bool{v.Null, other}
	for _, option := range v.Options {
		ways = append(ways, option.When)
	}
	e.Assume(e.AtMost(1, ways...), e.Or(ways...))
}

func (e *Encoder) freshObject(v Value, class *model.Class, key string) Value {
	v.Sort = ObjectSort
	v.Unknown = e.maybe(e.positive(e.Outside(class)))
	for _, atom := range e.Could(class) {
		if !e.Scope.unborn[atom] {
			v.Options = append(v.Options, Option{atom, e.maybe(e.Initial.Is(atom, class))})
		}
	}
	e.exactlyOne(v, v.Unknown)
	var candidates []candidate
	for _, option := range v.Options {
		candidates = append(candidates, candidate{option.Index, Certainly(option.When)})
	}
	e.choose(key, class, 1, smt.True, v.Unknown, candidates)
	return v
}

func (e *Encoder) freshCollection(v Value, t *model.Collection, members int, at source.Span, key string, depth int) Value {
	class, ofObjects := t.Member.(*model.Class)
	ofObjects = ofObjects && class.Kind == model.PlainClass
	v.Sort = CollectionSort
	v.List = &List{Kind: t.Kind}
	switch {
	case t.Kind == model.AnyKind:
		v.Kind = model.Bag
		v.Unknown = e.NewBool()
		e.note(Approximation{At: at, What: "a collection of any kind"})
	case ofObjects && t.Kind == model.Set:
		v.Extra = e.someOf(e.Outside(class))
		for _, atom := range e.Could(class) {
			v.Members = append(v.Members, Member{e.maybe(e.Initial.Is(atom, class)), Atom(atom)})
		}
		v.Members = append(v.Members, Member{e.NewBool(), null})
		e.choose(key, class, 1, smt.True, e.positive(v.Extra), candidatesIn(v.Members[:len(v.Members)-1]))
		return v
	}
	list := &List{Kind: v.Kind}
	present := smt.True
	for i := range members {
		present = e.maybe(present)
		list.Members = append(list.Members, Member{present, e.fresh(t.Member, 2, at, subKey(key, i), depth+1)})
	}
	// Further members of such a collection could be atoms, which Extra cannot say.
	more := e.beyond()
	if ofObjects {
		v.Unknown = e.Or(v.Unknown, e.positive(more))
	} else {
		list.Extra = more
	}
	collection := e.gather(list)
	collection.Null = v.Null
	collection.Unknown = e.Or(v.Unknown, collection.Unknown)
	return collection
}

func (e *Encoder) freshRecord(v Value, class *model.Class, at source.Span, key string, depth int) Value {
	constructor := class.Constructor()
	if len(class.Subs) > 0 || depth >= maxRecordDepth || constructor != nil && len(constructor.Passes) > 0 {
		e.note(Approximation{At: at, What: "every value of the data type " + class.Name})
		v.Unknown = e.NewBool()
	}
	if class.Abstract || depth >= maxRecordDepth {
		e.Assume(e.Or(v.Null, v.Unknown))
		return v
	}
	v.Sort = RecordSort
	v.Of = class
	add := func(name string, t model.Type, multiplicity model.Multiplicity) {
		part := e.fresh(t, e.Scope.Values+lowerBound(multiplicity), at, subKey(key, name), depth+1)
		if multiplicity != nil {
			e.Assume(e.Or(v.Null, e.Counted(part, multiplicity).May))
		}
		v.Names = append(v.Names, name)
		v.Parts = append(v.Parts, part)
	}
	if constructor == nil {
		for _, attribute := range class.AllAttributes() {
			add(attribute.Name, attribute.Type, attribute.Multiplicity)
		}
		return v
	}
	for _, parameter := range constructor.Parameters {
		add(parameter.Name, parameter.Type, parameter.Multiplicity)
	}
	// No state holds a value that its constructor would have refused.
	self := v
	self.Null = smt.False
	for _, pre := range constructor.Pre {
		e.Assume(e.Or(v.Null, e.Truth(e.Run(pre.Code, e.Initial, "", append([]Value{self}, v.Parts...)...)).May))
	}
	return v
}

// initialLink says when the initial state stores a link.
func (e *Encoder) initialLink(t Tuple) smt.Bool {
	link, known := e.links[t]
	if known {
		return link
	}
	e.spend(2)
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
		e.note(Approximation{At: t.Association.At, What: "several qualified links between the same two objects of " + t.Association.Name, Narrows: !e.Scope.Open})
		keys := make([][]Value, len(t.Association.Ends))
		for i, at := range t.Association.Ends {
			for _, qualifier := range at.Qualifiers {
				keys[i] = append(keys[i], e.fresh(qualifier.Type, 1, qualifier.At, "", 0))
			}
		}
		e.keys[t] = keys
	}
	return e.keys[t][end]
}

func rankOf[K comparable](e *Encoder, ranks map[K]smt.Num, thing K) smt.Num {
	if _, known := ranks[thing]; !known {
		ranks[thing] = e.NewInt()
	}
	return ranks[thing]
}

// ranked says when the first of two things comes before the second. first breaks a tie.
func (e *Encoder) ranked(a, b smt.Num, first bool) smt.Bool {
	if first {
		return e.Le(a, b)
	}
	return e.Lt(a, b)
}
