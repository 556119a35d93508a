package ocl

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// The ends of a composition.
const (
	wholeEnd = iota
	partEnd
)

// containmentSteps gives the end at which each operation that follows compositions starts.
var containmentSteps = map[string]int{"oclContainer": partEnd, "eContainer": partEnd, "oclContents": wholeEnd, "eContents": wholeEnd}

func (c *Checker) hasContainment(of model.Type, name string) bool {
	_, known := containmentSteps[name]
	return known && c.Dialect == model.OCL && (of == model.Any || model.Conforms(of, model.Element))
}

// containment spells out `oclContainer()` or `oclContents()` as navigations along each composition that the object can be in.
func (c *Checker) containment(from expr.Expr, a *Access, at source.Span) expr.Expr {
	if len(a.Arguments) > 0 {
		return c.fail(at, "`%s` takes no arguments", a.Name.Text)
	}
	start := containmentSteps[a.Name.Text]
	roles := c.compositions(from.Type(), start)
	return c.hold(from, at, func(object expr.Expr) expr.Expr {
		elements := model.CollectionOf(model.Set, model.Element)
		none := &expr.Collection{Node: node(at, elements), Kind: model.Set}
		steps := &expr.Collection{Node: node(at, model.CollectionOf(model.Set, elements)), Kind: model.Set}
		// The test makes the result invalid for an undefined object, even where no composition applies.
		if len(roles) == 0 {
			defined := &expr.TypeTest{Node: node(at, model.Boolean), Op: expr.IsKindOf, Source: object, Target: model.Any}
			steps.Items = append(steps.Items, expr.Item{First: &expr.If{Node: none.Node, Condition: defined, Then: none, Else: none}})
		}
		for _, role := range roles {
			steps.Items = append(steps.Items, expr.Item{First: step(object, role, none, a.atPre())})
		}
		found := apply(at, elements, expr.Flatten, steps)
		if start == wholeEnd {
			return found
		}
		return c.hold(found, at, func(wholes expr.Expr) expr.Expr {
			return &expr.If{
				Node: node(at, model.Element), Condition: apply(at, model.Boolean, expr.IsEmpty, wholes),
				Then: null(at), Else: apply(at, model.Element, expr.Single, wholes),
			}
		})
	})
}

// step is the set that a role leads to from an object, or none if the object is not of the role's class.
func step(object expr.Expr, role *model.Role, none expr.Expr, pre bool) expr.Expr {
	at, near := none.Span(), role.Association.Ends[role.From].Class()
	navigation := &expr.Navigate{Node: node(at, model.CollectionOf(model.Set, role.Target())), Source: object, Role: role, Pre: pre}
	if model.Conforms(object.Type(), near) {
		return navigation
	}
	navigation.Source = &expr.TypeTest{Node: node(object.Span(), near), Op: expr.AsType, Source: object, Target: near}
	fits := &expr.TypeTest{Node: node(at, model.Boolean), Op: expr.IsKindOf, Source: object, Target: near}
	return &expr.If{Node: node(at, none.Type()), Condition: fits, Then: navigation, Else: none}
}

// compositions lists the roles along compositions that an object of a type may have at one end.
func (c *Checker) compositions(of model.Type, start int) []*model.Role {
	var possible map[*model.Class]bool
	if class, ok := of.(*model.Class); ok {
		possible = map[*model.Class]bool{}
		for _, descendant := range class.Family() {
			for _, ancestor := range descendant.Lineage() {
				possible[ancestor] = true
			}
		}
	}
	var roles []*model.Role
	for _, a := range c.Model.Associations {
		if a.Kind != model.Composition || len(a.Ends) != 2 || a.Computed() || a.Ends[0].Class() == nil || a.Ends[1].Class() == nil {
			continue
		}
		near := a.Ends[start].Class()
		if possible != nil && !possible[near] {
			continue
		}
		role := &model.Role{Name: a.Ends[1-start].Name, Association: a, From: start, To: 1 - start}
		if i := slices.IndexFunc(near.OwnRoles(), func(own *model.Role) bool { return *own == *role }); i >= 0 {
			role = near.OwnRoles()[i]
		}
		roles = append(roles, role)
	}
	return roles
}
