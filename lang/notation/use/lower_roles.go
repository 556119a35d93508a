package use

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// relateAssociations resolves `subsets` and `redefines`.
func (u *unit) relateAssociations() {
	redefiners := map[*model.Property][]*model.Property{}
	var redefined []*model.Property
	for _, d := range u.associations {
		for i, written := range d.ends {
			for _, modifier := range written.Modifiers {
				if modifier.Relation == "" {
					continue
				}
				end := d.association.Ends[i]
				general, view := u.generalEnd(d.placed, end, modifier)
				switch {
				case general == nil:
				case modifier.Relation == "subsets":
					end.Subsets = append(end.Subsets, general)
					general.Association.Subsetters = model.AddView(general.Association.Subsetters, view)
				default:
					end.Redefined = append(end.Redefined, general)
					general.Association.Specials = model.AddView(general.Association.Specials, view)
					if redefiners[general] == nil {
						redefined = append(redefined, general)
					}
					redefiners[general] = append(redefiners[general], end)
				}
			}
		}
	}
	for _, general := range redefined {
		chainRedefinitions(redefiners[general])
	}
}

// chainRedefinitions relates the ends that redefine the same one. To a subclass, the inherited
// name already means its superclass's redefinition, so that is what it redefines.
func chainRedefinitions(ends []*model.Property) {
	for _, upper := range ends {
		for _, lower := range ends {
			view := model.Align(upper.Association, lower.Association, upper.Index, lower.Index)
			if view != nil && model.Align(lower.Association, upper.Association, lower.Index, upper.Index) == nil {
				upper.Association.Specials = model.AddView(upper.Association.Specials, view)
			}
		}
	}
}

// generalEnd finds the end that another subsets or redefines.
func (u *unit) generalEnd(d placed, end *model.Property, modifier endModifier) (*model.Property, *model.View) {
	name, a := ocl.NameOf(modifier.Target), end.Association
	from := a.Ends[(end.Index+1)%len(a.Ends)].Class()
	var misfit *model.Property
	for _, role := range from.Roles(name.Text) {
		if role.Association == a || role.From == model.LinkObject || role.To == model.LinkObject {
			continue
		}
		general := role.Association.Ends[role.To]
		if view := model.Align(role.Association, a, role.To, end.Index); view != nil {
			u.report.Refer(d.piece.Span(name.At), general)
			return general, view
		}
		misfit = general
	}
	switch {
	case misfit != nil:
		u.clash(d.piece.Span(name.At), misfit.At, "`%s` %s %s, so the classes of %s must be those of %s or their subclasses",
			end.Name, modifier.Relation, misfit.FullName(), a.Name, misfit.Association.Name)
	case !from.MayHaveMore():
		u.checker(d).Unknown(name, from.FeatureNames, "%s has no other role `%s`", from.Name, name.Text)
	}
	return nil, nil
}

// checkRoles finds two roles of one name that the same object could navigate.
func (u *unit) checkRoles() {
	classes, reported := u.model.Classes, map[source.Span]bool{}
	clashes := make([][][2]*model.Role, len(classes))
	parallel.Each(len(classes), func(i int) { clashes[i] = clashingRoles(classes[i]) })
	for i, pairs := range clashes {
		for _, pair := range pairs {
			u.reportRoles(classes[i], pair[0], pair[1], reported)
		}
	}
}

func clashingRoles(class *model.Class) (pairs [][2]*model.Role) {
	owners := class.Lineage()[:1]
	if len(class.Supers) > 1 {
		owners = class.Lineage()
	}
	for _, owner := range owners {
		for _, role := range owner.OwnRoles() {
			others := class.Roles(role.Name)
			// A pair is reported at the later of its roles, so each role needs only the first that it clashes with.
			if i := slices.IndexFunc(others, func(other *model.Role) bool { return rolesClash(role, other) }); i >= 0 {
				pairs = append(pairs, [2]*model.Role{role, others[i]})
			}
		}
	}
	return pairs
}

func rolesClash(a, b *model.Role) bool {
	if a.Association == b.Association {
		return a.To != b.To
	}
	return !a.Association.Generalises(b.Association) && !b.Association.Generalises(a.Association)
}

func (u *unit) reportRoles(class *model.Class, role, other *model.Role, reported map[source.Span]bool) {
	at, first := role.Symbol().Declared(), other.Symbol().Declared()
	if first.File == u.file && (at.File != u.file || at.Start < first.Start) {
		role, other, at, first = other, role, first, at
	}
	if at.File != u.file || reported[at] {
		return
	}
	reported[at] = true
	if role.Association == other.Association {
		u.clash(at, first, "two ends of %s have the role `%s`; give each its own, as in `role parent`", role.Association.Name, role.Name)
		return
	}
	u.clash(at, first, "%s already has a role `%s` through %s; give this end of %s another role name",
		class.Name, role.Name, other.Association.Name, role.Association.Name)
}
