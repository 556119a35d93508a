package consistency

import (
	"hash/maphash"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// colouring gives each object of a state, by its ID, a number that depends on no name.
type colouring []uint64

var colourSeed = maphash.MakeSeed()

func blend[T comparable](colour uint64, with T) uint64 {
	return maphash.Comparable(colourSeed, [2]uint64{colour, maphash.Comparable(colourSeed, with)})
}

// blendAll blends in some colours, whose order may not count.
func blendAll(colour uint64, others []uint64, ordered bool) uint64 {
	if !ordered {
		slices.Sort(others)
	}
	for _, other := range others {
		colour = blend(colour, other)
	}
	return colour
}

func (c colouring) ofValue(v value.Value) uint64 {
	switch v := v.(type) {
	case *value.Object:
		return c[v.ID]
	case *value.Collection:
		return blendAll(1, c.ofValues(v.Members), v.Kind.Ordered())
	case *value.Record:
		return blendAll(blend(2, v.Class), c.ofValues(v.Values), true)
	}
	return blend(3, value.Format(v))
}

func (c colouring) ofValues(values []value.Value) (colours []uint64) {
	for _, v := range values {
		colours = append(colours, c.ofValue(v))
	}
	return colours
}

func (c colouring) ofLink(link *state.Link) (colour uint64) {
	for i, object := range link.Objects {
		colour = blendAll(blend(colour, c[object.ID]), c.ofValues(link.QualifiersAt(i)), true)
	}
	if link.Object != nil {
		colour = blend(colour, c[link.Object.ID])
	}
	return colour
}

// ofObject blends an object's colour with those of all that it holds.
func (c colouring) ofObject(s *state.State, object *value.Object) uint64 {
	var held []uint64
	for _, attribute := range object.Class.AllAttributes() {
		held = append(held, blend(c.ofValue(s.Value(object, attribute)), attribute))
	}
	for _, cell := range s.Cells(object) {
		var links []uint64
		for _, link := range cell.Links {
			links = append(links, c.ofLink(link))
		}
		end := cell.Property
		if links != nil {
			ordered := slices.ContainsFunc(end.Association.Ends, func(far *model.Property) bool { return far != end && far.Ordered })
			held = append(held, blendAll(blend(0, end), links, ordered))
		}
	}
	if link := s.LinkOf(object); link != nil {
		held = append(held, c.ofLink(link))
	}
	return blendAll(blend(c[object.ID], object.Class), held, false)
}

func (c colouring) sorted() []uint64 { return slices.Sorted(slices.Values(c)) }

// refined recolours the objects until that tells no more of them apart.
func (c colouring) refined(s *state.State) colouring {
	for {
		next := make(colouring, len(c))
		for _, object := range s.Objects() {
			next[object.ID] = c.ofObject(s, object)
		}
		if len(slices.Compact(next.sorted())) == len(slices.Compact(c.sorted())) {
			return next
		}
		c = next
	}
}

func (c colouring) singlingOut(object int) colouring {
	c = slices.Clone(c)
	c[object] = blend(c[object], true)
	return c
}

// shown is the states that a search has given, none of which is another under other names.
type shown struct {
	states  []*state.State
	colours []colouring
	steps   int
}

// maxPairings bounds the objects that are recoloured to compare two states. Past it they count as the same.
const maxPairings = 1_000_000

// add keeps a state unless it has that one already. No object of the state may have been destroyed.
func (all *shown) add(s *state.State) {
	colours := make(colouring, len(s.Objects())).refined(s)
	for i, earlier := range all.states {
		all.steps = 0
		if all.pair(s, earlier, colours, all.colours[i]) {
			return
		}
	}
	all.states, all.colours = append(all.states, s), append(all.colours, colours)
}

// pair reports whether the objects of two states can be paired off, each with one of its colour, so that all links and values agree.
func (all *shown) pair(a, b *state.State, ofA, ofB colouring) bool {
	colours := ofA.sorted()
	if !slices.Equal(colours, ofB.sorted()) {
		return false
	}
	all.steps += len(colours)
	for i := 1; i < len(colours) && all.steps < maxPairings; i++ {
		if colours[i] != colours[i-1] {
			continue
		}
		chosen := ofA.singlingOut(slices.Index(ofA, colours[i])).refined(a)
		for partner, colour := range ofB {
			if colour == colours[i] && all.pair(a, b, chosen, ofB.singlingOut(partner).refined(b)) {
				return true
			}
		}
		return false
	}
	return true
}
