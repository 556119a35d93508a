package index

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/source"
)

// Namesakes lists the entity and the declarations that must have the same name as it: the versions of an operation,
// a class's constructors, the parameters that give a data type's attributes, and atoms that map to each other by name.
func (x Index) Namesakes(e Entity) []Entity {
	// A class does not know the subclasses that other files give it, so each declaration is asked about those above it.
	ties := map[Key][]Entity{}
	asked := map[source.Symbol]bool{}
	for reference := range x.references(nil) {
		_, mapsAtoms := reference.Symbol.(interface{ Twins() []uncertain.Pair })
		if !mapsAtoms && reference.Span.Text() != e.Name || asked[reference.Symbol] {
			continue
		}
		asked[reference.Symbol] = true
		for _, pair := range tiesOf(EntityOf(reference.Symbol).Core) {
			if a, b := EntityOf(pair[0]), EntityOf(pair[1]); a.Name == e.Name && b.Name == e.Name {
				ties[a.Key] = append(ties[a.Key], b)
				ties[b.Key] = append(ties[b.Key], a)
			}
		}
	}
	all := []Entity{e}
	for i := 0; i < len(all); i++ {
		for _, other := range ties[all[i].Key] {
			if !slices.ContainsFunc(all, func(known Entity) bool { return known.Key == other.Key }) {
				all = append(all, other)
			}
		}
	}
	return all
}

// tiesOf lists pairs that belong together if their names are the same.
func tiesOf(d model.Declaration) (pairs [][2]source.Symbol) {
	switch d := d.(type) {
	case *model.Operation:
		if d.Owner == nil {
			return nil
		}
		pairs = append(pairs, [2]source.Symbol{d, d.Owner})
		for _, general := range d.Owner.OperationsNamed(d.Name) {
			if general.VersionIn(d.Owner) == d {
				pairs = append(pairs, [2]source.Symbol{d, general})
			}
		}
	case *model.Property:
		if d.Owner == nil {
			return nil
		}
		for _, class := range d.Owner.Family() {
			for i, made := 0, class.Constructor(); made != nil && i < len(made.Parameters); i++ {
				pairs = append(pairs, [2]source.Symbol{d, made.Parameters[i]})
			}
		}
	case interface{ Twins() []uncertain.Pair }:
		for _, pair := range d.Twins() {
			pairs = append(pairs, [2]source.Symbol{pair.From, pair.To})
		}
	}
	return pairs
}
