package consistency

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// draft is the makings of a state.
type draft struct {
	objects map[*model.Class]int
	// In each sketch, an object's ID is its place among the direct instances of its class.
	sketches []*encode.Sketch
	// plain lists associations whose links are laid evenly, with no solver.
	plain []*model.Association
}

// numbered gives each object of a sketch its place within its class.
func numbered(sketch *encode.Sketch) *encode.Sketch {
	next := map[*model.Class]int{}
	for _, object := range slices.SortedFunc(slices.Values(sketch.Objects), func(a, b *value.Object) int { return a.ID - b.ID }) {
		object.ID = next[object.Class]
		next[object.Class]++
	}
	return sketch
}

func draftOf(sketch *encode.Sketch) *draft {
	d := &draft{objects: map[*model.Class]int{}, sketches: []*encode.Sketch{numbered(sketch)}}
	for _, object := range sketch.Objects {
		d.objects[object.Class]++
	}
	return d
}

// hasNegative reports whether an attribute is a negative number, which a reader stumbles over unless the model asks for it.
func (d *draft) hasNegative() bool {
	negative := func(v encode.SketchValue) bool {
		n, isNumber := value.AsFloat(v.Value)
		return isNumber && n < 0
	}
	return slices.ContainsFunc(d.sketches, func(sketch *encode.Sketch) bool { return slices.ContainsFunc(sketch.Values, negative) })
}

// hasClassesOf reports whether a draft has an object of each class that another has one of.
func (d *draft) hasClassesOf(other *draft) bool {
	for class, count := range other.objects {
		if count > 0 && d.objects[class] == 0 {
			return false
		}
	}
	return true
}

// The size past which a state is not built.
const (
	maxWitnessObjects = 500_000
	maxWitnessLinks   = 2_000_000
)

type builder struct {
	*state.State
	made  map[*model.Class][]*value.Object
	links int
	// No script can make an object of an association class without its link, so the evaluator does not look for one.
	linkObjects, linked int
}

// build makes one state of some drafts, or gives nil if it would be too large or ill-formed. If ranked, names sort as the sketches ask.
func build(classes []*model.Class, drafts []*draft, ranked bool) *state.State {
	b := &builder{State: state.New(), made: map[*model.Class][]*value.Object{}}
	prefixes := map[[2]any]string{}
	total := 0
	for _, d := range drafts {
		for _, sketch := range d.sketches {
			for _, object := range sketch.Objects {
				if key := [2]any{object.Class, object.ID}; ranked && sketch.Ranked && prefixes[key] == "" {
					prefixes[key] = fmt.Sprintf("o%05d_", len(prefixes)+1)
				}
			}
		}
	}
	for _, class := range classes {
		for _, d := range drafts {
			total += d.objects[class]
			if total > maxWitnessObjects {
				return nil
			}
			for i := range d.objects[class] {
				b.create(class, prefixes[[2]any{class, i}], i)
			}
		}
	}
	for _, d := range drafts {
		for _, sketch := range d.sketches {
			b.copy(sketch)
		}
		if !b.layAll(d.plain) {
			return nil
		}
	}
	if b.linked != b.linkObjects {
		return nil
	}
	return b.State
}

func objectName(class *model.Class, prefix string, number int) string {
	stem := prefix + strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && (r < '0' || r > '9') {
			return '_'
		}
		return r
	}, cmp.Or(source.Small(class.Name), "object"))
	if '0' <= stem[0] && stem[0] <= '9' {
		stem = "o" + stem
	}
	if last := stem[len(stem)-1]; '0' <= last && last <= '9' {
		stem += "_"
	}
	return stem + strconv.Itoa(number)
}

func (b *builder) create(class *model.Class, prefix string, index int) {
	name := objectName(class, prefix, index+1)
	for b.Named(name) != nil {
		name += "_"
	}
	object := b.Create(class, name, class.At)
	b.made[class] = append(b.made[class], object)
	if class.Association != nil {
		b.linkObjects++
	}
	for _, attribute := range class.AllAttributes() {
		if v := plainValue(attribute.Type); v != nil && attribute.Derive == nil {
			b.Set(object, attribute, nearestIn(attribute.Range, v), source.Span{})
		}
	}
}

// nearestIn moves a plain value into a range that lacks 0.
func nearestIn(allowed *model.Range, plain value.Value) value.Value {
	if allowed.Holds(new(big.Int)) {
		return plain
	}
	return value.Integer(cmp.Or(allowed.Least, allowed.Most))
}

// plainValue is what an attribute gets that no constraint reads.
func plainValue(of model.Type) value.Value {
	if enum, ok := of.(*model.Enum); ok && len(enum.Literals) > 0 {
		return value.Enum{Literal: enum.Literals[0]}
	}
	switch of {
	case model.Boolean:
		return value.False
	case model.Integer:
		return value.Int(0)
	case model.Real:
		return value.Real(0)
	case model.String:
		return value.String("text")
	}
	return nil
}

func (b *builder) object(sketched *value.Object) *value.Object {
	if sketched == nil {
		return nil
	}
	return b.made[sketched.Class][sketched.ID]
}

// Mapped gives a value with each object, literal and data type replaced.
func Mapped(v value.Value, object func(*value.Object) *value.Object, named func(model.Type) model.Type) value.Value {
	each := func(parts []value.Value) []value.Value {
		replaced := make([]value.Value, len(parts))
		for i, part := range parts {
			replaced[i] = Mapped(part, object, named)
		}
		return replaced
	}
	switch v := v.(type) {
	case *value.Object:
		return object(v)
	case value.Enum:
		return value.Enum{Literal: named(v.Enum).(*model.Enum).Literal(v.Name)}
	case *value.Collection:
		// The members of a set are sorted once the objects have names.
		return value.Collect(v.Kind, each(v.Members))
	case *value.Record:
		class := v.Class
		if class != nil {
			class = named(class).(*model.Class)
		}
		return value.NewRecord(class, v.Names, each(v.Values))
	}
	return v
}

func mappedLink(link encode.SketchLink, object func(*value.Object) *value.Object, named func(model.Type) model.Type) encode.SketchLink {
	moved := encode.SketchLink{Association: link.Association, Object: object(link.Object)}
	for i, end := range link.Objects {
		moved.Objects = append(moved.Objects, object(end))
		if link.Qualifiers != nil {
			var key []value.Value
			for _, part := range link.Qualifiers[i] {
				key = append(key, Mapped(part, object, named))
			}
			moved.Qualifiers = append(moved.Qualifiers, key)
		}
	}
	return moved
}

func (b *builder) copy(sketch *encode.Sketch) {
	for _, v := range sketch.Values {
		b.Set(b.object(v.Object), v.Attribute, Mapped(v.Value, b.object, sameType), source.Span{})
	}
	for _, sketched := range sketch.Links {
		link := mappedLink(sketched, b.object, sameType)
		if link.Object != nil {
			b.linked++
		}
		b.Insert(&state.Link{Association: link.Association, Objects: link.Objects, Qualifiers: link.Qualifiers, Object: link.Object})
	}
}

// layAll gives each association as few links as its lower bounds ask. One side takes them in
// blocks and the other in turn, so both share them evenly and no pair comes twice.
func (b *builder) layAll(associations []*model.Association) bool {
	for _, a := range associations {
		first := b.Extent(a.Ends[0].Class()).Members
		second := b.Extent(a.Ends[1].Class()).Members
		count := max(len(first)*a.Ends[1].Multiplicity.Lower(), len(second)*a.Ends[0].Multiplicity.Lower())
		b.links += count
		if b.links > maxWitnessLinks || count > len(first)*len(second) {
			return false
		}
		for k := range count {
			ends := []*value.Object{first[k*len(first)/count].(*value.Object), second[k%len(second)].(*value.Object)}
			b.Insert(&state.Link{Association: a, Objects: ends})
		}
	}
	return true
}

// witness builds a state and has the evaluator check it against a model. It gives nil unless that finds nothing.
func (c *checker) witness(against *model.Model, drafts ...*draft) *state.State {
	isRanked := func(d *draft) bool {
		return slices.ContainsFunc(d.sketches, func(s *encode.Sketch) bool { return s.Ranked })
	}
	for _, ranked := range []bool{false, true} {
		if ranked && !slices.ContainsFunc(drafts, isRanked) {
			break
		}
		built := build(against.Classes, drafts, ranked)
		if built == nil {
			break
		}
		if result, err := validate.Check(c.ctx, validate.Job{Model: against, State: built}); err == nil && len(result.Diagnostics) == 0 {
			return built
		}
	}
	return nil
}

// replays reports whether a draft is a valid state of an island.
func (c *checker) replays(place *island, d *draft) bool {
	part := &model.Model{Classes: place.classes, Associations: slices.Clone(place.idle)}
	for _, member := range place.binding {
		if member.Association != nil {
			part.Associations = append(part.Associations, member.Association)
		} else if member.Invariant != nil {
			part.Invariants = append(part.Invariants, member.Invariant)
		}
	}
	return c.witness(part, d) != nil
}
