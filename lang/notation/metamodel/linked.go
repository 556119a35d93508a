package metamodel

import (
	"maps"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

// Linked gives the part of the metamodel that some names speak of, with an association for each named feature that holds elements.
// A feature that only gathers the values of others has none, and neither has a query.
//
// Unless everyClass is set, the other metaclasses have no objects.
// No constraint asks for an object, so none of them is needed for a valid state.
func (u *UML) Linked(names map[string]bool, everyClass bool) *model.Model {
	names = maps.Clone(names)
	names["Class"] = true
	names["memberEnd"] = names["memberEnd"] || names["ownedEnd"] || names["owningAssociation"]
	m := model.New(u.Name, u.At)
	copies := map[*model.Class]*model.Class{}
	m.Enums = u.Enums
	m.Packages = u.Packages
	for _, class := range u.Classes {
		namesIt := func(c *model.Class) bool { return names[c.Name] && (c == class || c.Abstract && class.Is(c)) }
		meant := everyClass || slices.ContainsFunc(u.Classes, namesIt)
		copies[class] = &model.Class{Named: class.Named, Package: class.Package, Abstract: class.Abstract || !meant}
		m.Classes = append(m.Classes, copies[class])
	}
	for name, t := range u.Types {
		m.Types[name] = t
		if copies[u.Class(name)] != nil {
			m.Types[name] = copies[u.Class(name)]
		}
	}
	for _, class := range u.Classes {
		for _, super := range class.Supers {
			own, general := copies[class], copies[super.Class]
			own.Supers = append(own.Supers, model.Generalization{Class: general})
			general.Subs = append(general.Subs, own)
		}
	}
	for _, class := range u.Classes {
		copies[class].Seal()
		for _, attribute := range class.Attributes {
			if f := u.features[attribute]; f != nil && !f.holdsElements() {
				own := *attribute
				own.Owner = copies[class]
				own.Multiplicity = nil
				if f.Member == model.UnlimitedNatural {
					own.Type = model.Integer
				}
				own.Owner.Attributes = append(own.Owner.Attributes, &own)
			}
		}
	}
	m.Associations = u.associations(names, copies)
	constrain(m, names)
	return m
}

// storedSupersets are the features that others fill, but that a model may fill itself too.
var storedSupersets = []string{"memberEnd", "client", "supplier", "classifier"}

func (u *UML) associations(names map[string]bool, copies map[*model.Class]*model.Class) (all []*model.Association) {
	// settled holds the features that others fill, or that have their association.
	settled := map[*Feature]bool{}
	for _, f := range u.features {
		for _, superset := range f.Supersets {
			if !slices.Contains(storedSupersets, superset.Name) {
				settled[superset], settled[superset.Inverse] = true, true
			}
		}
	}
	// A feature that knows its opposite goes first, so that the two make one association.
	for _, paired := range []bool{true, false} {
		for _, class := range u.Classes {
			for _, attribute := range class.Attributes {
				f := u.features[attribute]
				if f == nil || !f.holdsElements() || settled[f] || paired != (f.Inverse != nil) {
					continue
				}
				named := names[f.Name] || paired && names[f.Inverse.Name]
				if named && hasObjects(copies[class]) && hasObjects(copies[f.Member.(*model.Class)]) {
					all = append(all, f.association(copies))
					settled[f], settled[f.Inverse] = true, true
				}
			}
		}
	}
	return all
}

func hasObjects(class *model.Class) bool {
	return slices.ContainsFunc(class.Family(), func(c *model.Class) bool { return !c.Abstract })
}

// wellFormedness holds UML's rules for class diagrams. One counts if the names include a word of each of its groups.
var wellFormedness = []struct {
	class, name, text string
	needs             [][]string
}{
	{
		class: "Generalization", name: "noInheritanceCycle",
		text:  "self->closure(g | g.general->excluding(null).generalization)->forAll(g | g.general = null or g.general <> specific)",
		needs: [][]string{{"Generalization"}, {"generalization", "specific"}, {"general"}},
	},
	{
		class: "Class", name: "uniqueAttributeNames",
		text:  "ownedAttribute->forAll(a, b | a = b or a.name = null or a.name <> b.name)",
		needs: [][]string{{"Property"}, {"ownedAttribute", "class"}, {"name"}},
	},
	{
		class: "MultiplicityElement", name: "boundsInOrder",
		text:  "lower = null or upper = null or upper = -1 or lower <= upper",
		needs: [][]string{{"lower"}, {"upper"}},
	},
	{
		class: "Association", name: "ownedEndsAreMembers",
		text:  "memberEnd->includesAll(ownedEnd)",
		needs: [][]string{{"Association"}, {"Property"}, {"ownedEnd", "owningAssociation"}},
	},
	{
		class: "Association", name: "oneWhole",
		text:  "memberEnd->select(e | e.aggregation = AggregationKind::shared or e.aggregation = AggregationKind::composite)->size() <= 1",
		needs: [][]string{{"Association"}, {"Property"}, {"memberEnd", "association"}, {"aggregation"}},
	},
}

// linkedPath is where the constraints of a linked metamodel are said to lie.
const linkedPath = "built-in/well-formedness.ocl"

func constrain(m *model.Model, names map[string]bool) {
	var rules []document.Embedded
	unnamed := func(group []string) bool {
		return !slices.ContainsFunc(group, func(word string) bool { return names[word] })
	}
	for _, rule := range wellFormedness {
		if !slices.ContainsFunc(rule.needs, unnamed) {
			text := source.NewFile(linkedPath, rule.text)
			class := m.Types[rule.class].(*model.Class)
			rules = append(rules, document.Embedded{Name: rule.name, At: text.Span(0, 0), Text: text, Class: class})
		}
	}
	var report source.Report
	document.Declare(nil, m, &report).CheckEmbedded(rules)
	if report.Failures > 0 {
		panic("a rule of the linked metamodel has an error: " + report.Diagnostics[0].Message)
	}
}

func (f *Feature) holdsElements() bool {
	_, holds := f.Member.(*model.Class)
	return holds
}

func (f *Feature) association(copies map[*model.Class]*model.Class) *model.Association {
	a := &model.Association{Named: model.Named{Name: f.FullName()}}
	holder, member := copies[f.Owner], copies[f.Member.(*model.Class)]
	back := &model.Property{
		Named:        model.Named{Name: f.Owner.Name},
		Type:         holder,
		Owner:        member,
		Multiplicity: many,
		Association:  a,
		Implicit:     f.Inverse == nil,
	}
	a.Ends = []*model.Property{back, {Named: f.Named, Type: member, Owner: holder, Multiplicity: f.Multiplicity, Association: a, Index: 1}}
	holder.AddRole(a.Ends[1].Role())
	if f.Owns {
		a.Kind = model.Composition
		back.Multiplicity = optional
	}
	if f.Inverse != nil {
		back.Name = f.Inverse.Name
		back.Multiplicity = f.Inverse.Multiplicity
		member.AddRole(back.Role())
	}
	return a
}
