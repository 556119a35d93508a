package ocl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// rolesNamed finds the roles of a name. The way back along a one-way reference is named after the class
// that it leads to, with a capital or without, and counts only where no declared role has the name.
func rolesNamed(class *model.Class, name string) []*model.Role {
	roles := class.Roles(name)
	if roles == nil && class.Package != nil {
		for _, owner := range class.Lineage() {
			for _, role := range owner.OwnRoles() {
				if isImplicit(role) && sameButForInitial(role.Target().Name, name) {
					roles = append(roles, role)
				}
			}
		}
	}
	if len(roles) < 2 || !slices.ContainsFunc(roles, isImplicit) {
		return roles
	}
	if declared := slices.DeleteFunc(slices.Clone(roles), isImplicit); len(declared) > 0 {
		return declared
	}
	return roles
}

func isImplicit(role *model.Role) bool {
	return role.From != model.LinkObject && role.To != model.LinkObject && role.Association.Ends[role.To].Implicit
}

func sameButForInitial(a, b string) bool {
	_, size := utf8.DecodeRuneInString(a)
	return len(a) == len(b) && a[size:] == b[size:] && strings.EqualFold(a, b)
}

func (c *Checker) navigate(from expr.Expr, roles []*model.Role, a *Access, at source.Span) expr.Expr {
	role, keys := c.chooseRole(roles, a, at)
	if role == nil {
		return bad(at)
	}
	c.Report.Refer(c.Piece.Span(a.Name.At), role.Symbol())
	navigation := &expr.Navigate{Source: from, Role: role, Pre: a.atPre()}
	if len(keys) > 0 {
		qualifiers := role.Qualifiers()
		if len(keys) > 1 || len(keys[0]) != len(qualifiers) {
			return c.fail(at, "`%s` takes %s, but is given %d", role.Name, source.Count(len(qualifiers), "qualifier"), len(keys[0]))
		}
		for i, key := range keys[0] {
			navigation.Qualifiers = append(navigation.Qualifiers, c.Expect(key, qualifiers[i].Type, "the qualifier `"+qualifiers[i].Name+"`"))
		}
	}
	navigation.Node = node(at, RoleType(role, from.Type().(*model.Class), len(keys) > 0))
	return navigation
}

// RoleType is the type of a navigation from an object of a class.
func RoleType(role *model.Role, from *model.Class, qualified bool) model.Type {
	if kind, single := role.Shape(qualified); !single {
		return model.CollectionOf(kind, narrowestTarget(role, from))
	}
	return narrowestTarget(role, from)
}

// narrowestTarget is the class at a role's far end, as redefined for objects of the class from.
func narrowestTarget(role *model.Role, from *model.Class) *model.Class {
	target := role.Target()
	if len(role.Association.Specials) == 0 || role.From == model.LinkObject || role.To == model.LinkObject {
		return target
	}
	for _, view := range role.Association.Sources() {
		start, end := view.Association.Ends[view.Ends[role.From]], view.Association.Ends[view.Ends[role.To]]
		if end.Redefined != nil && from.Is(start.Class()) && end.Class().Is(target) {
			target = end.Class()
		}
	}
	return target
}

// chooseRole picks among the roles of one name, by a role name in brackets if there is one.
// It returns the brackets that are left, which hold qualifiers.
func (c *Checker) chooseRole(roles []*model.Role, a *Access, at source.Span) (*model.Role, [][]Expr) {
	association := roles[0].Association
	leadsElsewhere := func(r *model.Role) bool { return r.Association != association || r.To != roles[0].To }
	if i := slices.IndexFunc(roles, leadsElsewhere); i >= 0 && c.Model.RolesMayClash {
		c.fail(at, "`%s` is ambiguous, because it names an end of %s and another of %s; give one of them a role of its own",
			a.Name.Text, association.Name, roles[i].Association.Name)
		return nil, nil
	}
	if !isImplicit(roles[0]) {
		roles = slices.DeleteFunc(slices.Clone(roles), func(r *model.Role) bool { return r.Association != association })
	}
	// USE names the end at which the navigation starts, and the standard the far one.
	naming := func(r *model.Role) string {
		if r.From == model.LinkObject {
			return ""
		}
		if isImplicit(r) {
			return r.Association.Ends[r.From].Name
		}
		if c.Dialect == model.OCL && len(association.Ends) == 2 {
			return association.Ends[1-r.From].Name
		}
		return association.Ends[r.From].Name
	}
	if len(a.Brackets) > 0 && len(a.Brackets[0]) == 1 {
		if named, ok := a.Brackets[0][0].(*Access); ok && named.Source == nil && named.Plain() {
			for _, role := range roles {
				if naming(role) == named.Name.Text {
					ends := role.Association.Ends
					c.Report.Refer(c.Piece.Span(named.Name.At), ends[slices.IndexFunc(ends, func(end *model.Property) bool {
						return end.Name == named.Name.Text
					})])
					return role, a.Brackets[1:]
				}
			}
		}
	}
	// A class's own way back hides one that it inherits.
	start := func(r *model.Role) model.Type { return r.Association.Ends[r.From].Type }
	if len(roles) == 1 || roles[0].From == model.LinkObject || isImplicit(roles[0]) && narrows(start(roles[0]), start(roles[1])) {
		return roles[0], a.Brackets
	}
	var choices []string
	for _, role := range roles {
		choices = append(choices, "`"+role.Name+"["+naming(role)+"]`")
	}
	if isImplicit(roles[0]) {
		c.fail(at, "%s has several references to this class, so `%s` is ambiguous; write %s",
			roles[0].Target().Name, a.Name.Text, source.List(choices, "or", 4))
		return nil, nil
	}
	c.fail(at, "the class stands at several ends of %s, so `%s` is ambiguous; write %s",
		association.Name, a.Name.Text, source.List(choices, "or", 4))
	return nil, nil
}
