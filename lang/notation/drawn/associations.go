package drawn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// associate makes the associations. It gives, for each class, the ends that lead from it to a type with no objects.
func (l *lowerer) associate() map[*element][]End {
	attributes := map[*element][]End{}
	var named, unnamed []*model.Role
	var fields []*model.Association
	for _, r := range l.relations() {
		var elements []*element
		for _, end := range r.ends {
			elements = append(elements, l.find(end.Mention))
		}
		if slices.ContainsFunc(elements, func(e *element) bool { return e.class() == nil }) {
			for i, e := range elements {
				if far := elements[(i+1)%len(elements)]; len(elements) == 2 && e.class() != nil && far != nil && far.typ != nil {
					attributes[e] = append(attributes[e], r.ends[1-i])
				}
			}
			continue
		}
		if len(r.ends) > MaxNesting {
			l.Unread(r.at, "umlls reads no association of more than %d ends, so this one is not checked", MaxNesting)
			continue
		}
		a := l.association(r, elements)
		if a.Kind == model.Composition && r.ends[1].Tip == Arrow {
			fields = append(fields, a)
		}
		for _, role := range rolesOf(a) {
			if role.To != model.LinkObject && r.ends[role.To].Role.Name != "" || role.From == model.LinkObject {
				named = append(named, role)
			} else {
				unnamed = append(unnamed, role)
			}
		}
	}
	l.shareFields(fields)
	if l.Fenced {
		l.chooseWholes()
	}
	l.allowRings()
	for _, role := range named {
		startOf(role).AddRole(role)
	}
	// A name that somebody has written hides one that nobody has.
	for _, role := range slices.DeleteFunc(unnamed, func(role *model.Role) bool { return startOf(role).Roles(role.Name) != nil }) {
		startOf(role).AddRole(role)
	}
	return attributes
}

// rolesOf lists the ways along an association. OCL can take each, even where a diagram shows no arrow.
func rolesOf(a *model.Association) (roles []*model.Role) {
	for to, end := range a.Ends {
		for from := range a.Ends {
			if from != to {
				roles = append(roles, &model.Role{Name: end.Name, Association: a, From: from, To: to})
			}
		}
		if a.Class != nil {
			roles = append(roles, &model.Role{Name: end.Name, Association: a, From: model.LinkObject, To: to},
				&model.Role{Name: roleAfter(a.Name), Association: a, From: to, To: model.LinkObject})
		}
	}
	return roles
}

func startOf(role *model.Role) *model.Class {
	if role.From == model.LinkObject {
		return role.Association.Class
	}
	return role.Association.Ends[role.From].Class()
}

func roleAfter(class string) string { return source.Small(cmp.Or(AsName(class), class)) }

var wholeness = map[Tip]model.AssociationKind{HollowDiamond: model.Aggregation, FilledDiamond: model.Composition}

// association lowers a relation between classes. It puts the whole first, in the relation too.
func (l *lowerer) association(r *relation, elements []*element) *model.Association {
	a := &model.Association{Named: model.Named{Name: r.label.Name, At: r.label.At}}
	if a.Name == "" {
		a.At = r.at
	}
	var names []string
	for _, e := range elements {
		names = append(names, AsName(e.class().Name))
	}
	if len(r.ends) == 2 {
		a.Reversed = wholeness[r.ends[1].Tip] > wholeness[r.ends[0].Tip]
		if a.Reversed {
			slices.Reverse(r.ends)
			slices.Reverse(elements)
		}
		// With a diamond at each end, neither is the whole.
		if r.ends[0].Tip != r.ends[1].Tip {
			a.Kind = wholeness[r.ends[0].Tip]
		}
	}
	for i, end := range r.ends {
		a.Ends = append(a.Ends, l.end(a, end, elements[i]))
	}
	if len(r.ends) == 2 {
		shareValues(a, r.ends, elements)
	}
	l.attachClass(a, r.class)
	l.register(a, strings.Join(names, "_"))
	return a
}

func (l *lowerer) end(a *model.Association, written End, e *element) *model.Property {
	end := &model.Property{
		Named: written.Role, Type: e.typ, Association: a, Index: len(a.Ends), Multiplicity: l.multiplicity(written.Counts),
		Ordered: written.Ordered, NonUnique: written.NonUnique, Qualifiers: l.variables(written.Qualifiers, e.scope(), written.At, 0),
	}
	if end.Multiplicity == nil {
		end.Multiplicity = anyNumber
	}
	if end.Name == "" {
		end.Named = model.Named{Name: roleAfter(e.class().Name), At: written.At}
	} else {
		l.report.Refer(end.At, end)
	}
	editable(end, written.Counts)
	return end
}

// attachClass makes an association a class too, if that class can be one.
func (l *lowerer) attachClass(a *model.Association, mention *Mention) {
	if mention == nil {
		return
	}
	e := l.find(*mention)
	class := e.class()
	if class == nil {
		return
	}
	l.typeNamed(e, mention.Named)
	isTaken := func(other *model.Class) bool { return other.Association != nil }
	isEnd := func(end *model.Property) bool { return model.Overlap(end.Class(), class) }
	if len(class.Subs) > 0 || slices.ContainsFunc(class.Lineage(), isTaken) || slices.ContainsFunc(a.Ends, isEnd) {
		l.report.Add(source.Skipf(mention.At,
			"%s is checked as a plain class, because it has a subclass, or is an end or the class of an association already", class.Name))
		return
	}
	a.Class, class.Association = class, a
}

// register numbers a name that is taken, since a cause names an association by that alone.
func (l *lowerer) register(a *model.Association, standIn string) {
	known, label := l.model.AssociationsByName, a.Name
	stem := cmp.Or(label, standIn)
	a.Name = stem
	for known[a.Name] != nil && known[a.Name].Name == a.Name {
		l.repeats[stem]++
		a.Name = stem + "_" + strconv.Itoa(1+l.repeats[stem])
	}
	if a.Class != nil {
		a.Named = a.Class.Named
	} else if label != "" {
		l.report.Refer(a.At, a)
	}
	known[a.Name], l.model.Associations = a, append(l.model.Associations, a)
	// A script names an association by one word.
	for _, alias := range []string{AsName(a.Name), AsName(label), standIn} {
		if alias != "" && known[alias] == nil {
			known[alias] = a
		}
	}
}

// addEndAsAttribute serves a line to an enumeration or an opaque type, unless the box shows that attribute too.
func (l *lowerer) addEndAsAttribute(e *element, end End) {
	far := l.find(end.Mention)
	holdsIt := func(p *model.Property) bool { return model.MemberOf(p.Type) == far.typ }
	member := Member{Named: end.Role, Type: model.Named{Name: end.Name}, Counts: end.Counts, Ordered: end.Ordered, NonUnique: end.NonUnique}
	if member.Name == "" {
		if slices.ContainsFunc(e.class().AllAttributes(), holdsIt) {
			return
		}
		member.Named = model.Named{Name: roleAfter(far.boxes[0].title().Name), At: end.At}
	}
	l.addAttribute(e, member)
}
