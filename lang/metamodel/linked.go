package metamodel

import (
	"umlls/lang/model"
)

// Linked gives the metamodel's classes with their plain attributes, and with an association for each feature of
// the given names that holds elements. A feature that only gathers the values of others has none, and neither has a query.
func (u *UML) Linked(names map[string]bool) *model.Model {
	m, copies := model.New(u.Name, u.At), map[*model.Class]*model.Class{}
	m.Enums, m.Packages = u.Enums, u.Packages
	for _, class := range u.Classes {
		copies[class] = &model.Class{Named: class.Named, Package: class.Package, Abstract: class.Abstract}
		m.Classes = append(m.Classes, copies[class])
	}
	for name, t := range u.Types {
		if m.Types[name] = t; copies[u.Class(name)] != nil {
			m.Types[name] = copies[u.Class(name)]
		}
	}
	// settled holds the features that others fill, or that have their association.
	settled := map[*Feature]bool{}
	for _, class := range u.Classes {
		for _, super := range class.Supers {
			own, general := copies[class], copies[super.Class]
			own.Supers, general.Subs = append(own.Supers, model.Generalization{Class: general}), append(general.Subs, own)
		}
	}
	for _, f := range u.features {
		for _, superset := range f.Supersets {
			settled[superset], settled[superset.Inverse] = true, true
		}
	}
	for _, class := range m.Classes {
		class.Seal()
	}
	for _, class := range u.Classes {
		for _, attribute := range class.Attributes {
			if f := u.features[attribute]; f != nil && !f.holdsElements() && f.Member != model.UnlimitedNatural {
				own := *attribute
				own.Owner, own.Multiplicity = copies[class], nil
				own.Owner.Attributes = append(own.Owner.Attributes, &own)
			}
		}
	}
	// A feature that knows its opposite goes first, so that the two make one association.
	for _, paired := range []bool{true, false} {
		for _, class := range u.Classes {
			for _, attribute := range class.Attributes {
				f := u.features[attribute]
				if f != nil && f.holdsElements() && !settled[f] && paired == (f.Inverse != nil) && (names[f.Name] || paired && names[f.Inverse.Name]) {
					m.Associations = append(m.Associations, f.association(copies))
					settled[f], settled[f.Inverse] = true, true
				}
			}
		}
	}
	return m
}

func (f *Feature) holdsElements() bool {
	_, holds := f.Member.(*model.Class)
	return holds
}

func (f *Feature) association(copies map[*model.Class]*model.Class) *model.Association {
	a := &model.Association{Named: model.Named{Name: f.FullName()}}
	holder, member := copies[f.Owner], copies[f.Member.(*model.Class)]
	back := &model.Property{Named: model.Named{Name: f.Owner.Name}, Type: holder, Owner: member, Multiplicity: many, Association: a, Implicit: f.Inverse == nil}
	a.Ends = []*model.Property{back, {Named: f.Named, Type: member, Owner: holder, Multiplicity: f.Multiplicity, Association: a, Index: 1}}
	holder.AddRole(&model.Role{Name: f.Name, Association: a, From: 0, To: 1})
	if f.Owns {
		a.Kind, back.Multiplicity = model.Composition, optional
	}
	if f.Inverse != nil {
		back.Name, back.Multiplicity = f.Inverse.Name, f.Inverse.Multiplicity
		member.AddRole(&model.Role{Name: back.Name, Association: a, From: 1, To: 0})
	}
	return a
}
