package uncertain

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Pair maps one atom to another.
type Pair struct{ From, To *Atom }

// Refinement is a claim that one partial model is more certain than another.
type Refinement struct {
	model.Named
	From, To *Model
	Pairs    []Pair
	// Broken marks an error in its text, or in that of a side.
	Broken bool
}

// SymbolKind implements model.Declaration.
func (*Refinement) SymbolKind() source.Kind { return source.KindRule }

// Signature is the declaration in one line.
func (r *Refinement) Signature() string { return "refinement " + r.Name }

// Twins lists the pairs of objects that have the same name.
func (r *Refinement) Twins() []Pair {
	return slices.DeleteFunc(slices.Clone(r.Pairs), func(p Pair) bool { return p.From.IsLink() || p.From.Name != p.To.Name })
}

// Images lists the atoms that one maps to.
func (r *Refinement) Images(from *Atom) (images []*Atom) {
	for _, pair := range r.Pairs {
		if pair.From == from {
			images = append(images, pair.To)
		}
	}
	return images
}

// Origins lists the atoms that map to one.
func (r *Refinement) Origins(to *Atom) (origins []*Atom) {
	for _, pair := range r.Pairs {
		if pair.To == to {
			origins = append(origins, pair.From)
		}
	}
	return origins
}

// Map adds a pair, unless it is there.
func (r *Refinement) Map(from, to *Atom) {
	if pair := (Pair{from, to}); !slices.Contains(r.Pairs, pair) {
		r.Pairs = append(r.Pairs, pair)
	}
}

// Complete maps the objects of the same name, and then each link to those between the images of its ends.
func (r *Refinement) Complete() {
	for _, object := range r.From.Objects() {
		if namesake := r.To.Object(object.Name); namesake != nil {
			r.Map(object, namesake)
		}
	}
	before, after := parallel(r.From), parallel(r.To)
	for _, link := range r.From.Links() {
		for _, other := range r.To.Atoms {
			follows := other.Association == link.Association &&
				slices.EqualFunc(link.Ends, other.Ends, func(from, to *Atom) bool { return slices.Contains(r.Pairs, Pair{from, to}) })
			// Parallel links that are as many on both sides pair off in order.
			mine, theirs := before[link.Name], after[other.Name]
			if follows && (len(mine) != len(theirs) || slices.Index(mine, link) == slices.Index(theirs, other)) {
				r.Map(link, other)
			}
		}
	}
}

func parallel(m *Model) map[string][]*Atom {
	groups := map[string][]*Atom{}
	for _, link := range m.Links() {
		groups[link.Name] = append(groups[link.Name], link)
	}
	return groups
}

// Rule rewrites a part of any partial model.
type Rule struct {
	Refinement
	// Forbids are patterns that must not be there. One holds every object that its links name, those of From included.
	Forbids []*Model
	// ToAt is the word `to`, before which a further pattern would go.
	ToAt source.Span
}

// Signature is the declaration in one line.
func (r *Rule) Signature() string { return "refine " + r.Name }

// Donor is the atom whose marks a `?` of an atom of To keeps, or nil.
func (r *Rule) Donor(to *Atom) *Atom { return closest(to, r.Origins(to)) }

// Heir is the object that takes over the links which the rule does not mention, or nil. Then there must be none.
func (r *Rule) Heir(from *Atom) *Atom { return closest(from, r.Images(from)) }

func closest(to *Atom, among []*Atom) *Atom {
	for _, atom := range among {
		if len(among) == 1 || atom.Name == to.Name {
			return atom
		}
	}
	return nil
}
