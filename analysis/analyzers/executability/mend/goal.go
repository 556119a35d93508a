package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// goal is the condition on the present state under which a rule will hold wherever the effects touch it.
func (p *prediction) goal(rule tables.Rule) expr.Expr {
	var parts, seen []expr.Expr
	for _, e := range p.effects {
		part := p.specialGoal(e, rule)
		if part == nil {
			part = repair.True
			for _, objects := range subjects(e.Stmt, rule) {
				if !among(seen, objects) && !p.startsAtFresh(objects) {
					seen = append(seen, objects)
					part = and(part, p.holdsFor(objects, rule))
				}
			}
		}
		for _, loop := range e.loops {
			if expr.Uses(part, loop.member) {
				part = loop.forAll(part)
			}
		}
		parts = append(parts, part)
	}
	return and(parts...)
}

// startsAtFresh reports whether a path starts at a new object. That has no partners yet, and each link that it gets has its own subjects.
func (p *prediction) startsAtFresh(objects expr.Expr) bool {
	return !p.isFresh(objects) && mentions(objects, p.isFresh)
}

// specialGoal gives nil unless a rule has no condition to put the effects into, or a plainer one for an action.
func (p *prediction) specialGoal(e effect, rule tables.Rule) expr.Expr {
	if destroy, ok := e.Stmt.(*action.Destroy); ok && rule.Binds() && !p.isFresh(destroy.Object) {
		if !mayBeSame(destroy.Object.Type(), rule.Property.Type) {
			return repair.True
		}
		dependents := repair.Members(repair.Get(destroy.Object, rule.Property.Opposite()))
		return implication(e.when, p.all(dependents, nil, func(object expr.Expr) expr.Expr { return p.meets(object, rule) }))
	}
	switch link, links := e.Stmt.(*action.Link); {
	case rule.Kind == tables.Symmetric:
		// A condition under which one link keeps it would forbid nearly every call.
		return unknown(model.Boolean)
	case rule.Kind != tables.Acyclic && rule.Kind != tables.OneWhole && rule.Kind != tables.Asymmetric:
		return nil
	case !links || link.Remove:
	case rule.Kind == tables.OneWhole && link.Association.Kind == model.Composition:
		wholes := p.total(p.partners(link.Ends[1].Object, rule.Property), nil, one)
		most := 0
		if link.Association == rule.Property.Association {
			most = 1
		}
		return implication(e.when, compare(expr.LessOrEqual, wholes, repair.Integer(most)))
	case rule.Kind == tables.Asymmetric && link.Association == rule.Property.Association:
		from, to := link.Ends[1-rule.Property.Index].Object, link.Ends[rule.Property.Index].Object
		return implication(e.when, not(p.includes(p.partners(to, rule.Property), from)))
	case rule.Kind == tables.Acyclic && link.Association == rule.Property.Association:
		return implication(e.when, noWayBack(link, rule.Property))
	}
	return repair.True
}

// noWayBack says that a new link closes no circle.
func noWayBack(link *action.Link, end *model.Property) expr.Expr {
	from := link.Ends[1-end.Index].Object
	to := link.Ends[end.Index].Object
	each := repair.NewVariable("each", end.Type)
	reached := repair.Quantify(expr.Closure, repair.Get(to, end), each, repair.Get(repair.Read(each), end)).(*expr.Loop)
	reached.Of = model.CollectionOf(model.Set, end.Type)
	return and(compare(expr.NotEqual, to, from), repair.Test(expr.Excludes, reached, from))
}

// subjects lists the objects, and collections of them, for which an action may change whether a rule holds.
func subjects(s action.Stmt, rule tables.Rule) []expr.Expr {
	if isGlobal(rule) {
		return []expr.Expr{repair.Self(rule.Context)}
	}
	own := tables.ObjectOf(s)
	_, destroys := s.(*action.Destroy)
	var found []expr.Expr
	add := func(objects expr.Expr) {
		if !among(found, objects) && (!destroys || objects != own) {
			found = append(found, objects)
		}
	}
	switch s := s.(type) {
	case *action.Create:
		if s.Class.Is(rule.Context) {
			add(own)
		}
	case *action.Classify:
		belongs := gains(s, rule.Context) || model.Conforms(own.Type(), rule.Context)
		if rule.Kind == tables.Referential || !loses(s, rule.Context) && belongs {
			add(own)
		}
	}
	self := repair.Self(rule.Context)
	condition := rule.Condition(self)
	if condition == nil && rule.Invariant != nil {
		condition = rule.Invariant.Code.Expr
	}
	if condition != nil && rule.Kind != tables.Referential {
		trace(condition, map[any]route{0: {known: true}}, 0, func(read expr.Expr, from route) {
			for _, object := range writtenAt(s, read) {
				if is(object, nil) {
					add(repair.Instances(rule.Context))
				} else {
					add(from.back(object, rule.Context))
				}
			}
		})
	}
	return found
}

// writtenAt lists the objects, and collections of them, of which an action changes what an expression reads.
func writtenAt(s action.Stmt, read expr.Expr) []expr.Expr {
	switch read := read.(type) {
	case *expr.Attribute:
		if set, ok := s.(*action.Set); ok && set.Property == read.Property {
			return []expr.Expr{set.Object}
		}
	case *expr.AllInstances:
		if _, sets := s.(*action.Set); !sets && tables.ObjectOf(s) != nil {
			return []expr.Expr{repair.Null}
		}
	case *expr.Navigate:
		role := read.Role
		if len(role.Association.Ends) != 2 || role.From == model.LinkObject || role.To == model.LinkObject {
			return nil
		}
		start, far := role.Association.Ends[role.From], role.Association.Ends[role.To]
		switch s := s.(type) {
		case *action.Link:
			if s.Association == role.Association {
				return []expr.Expr{s.Ends[role.From].Object}
			}
		case *action.Destroy:
			if model.Conforms(s.Object.Type(), far.Type) || model.Conforms(far.Type, s.Object.Type()) {
				return []expr.Expr{repair.Get(s.Object, start)}
			}
		case *action.ClearLinks:
			var objects []expr.Expr
			if slices.Contains(s.Ends, start) {
				objects = append(objects, s.Object)
			}
			if slices.Contains(s.Ends, far) {
				objects = append(objects, repair.Get(s.Object, start))
			}
			return objects
		}
	}
	return nil
}

// route is the way from the object that a rule is checked on to one that it reads.
type route struct {
	known bool
	// ends are those that each step starts at.
	ends []*model.Property
}

// back gives the objects from which a route leads to some others.
func (r route) back(objects expr.Expr, context *model.Class) expr.Expr {
	if !r.known {
		return repair.Instances(context)
	}
	for _, end := range slices.Backward(r.ends) {
		if !model.IsCollection(objects.Type()) {
			objects = repair.Get(objects, end)
			continue
		}
		each := repair.NewVariable("each", model.MemberOf(objects.Type()))
		step := repair.Quantify(expr.Collect, objects, each, repair.Get(repair.Read(each), end)).(*expr.Loop)
		step.Of = model.CollectionOf(model.Bag, end.Type)
		objects = step
	}
	return objects
}

// trace calls visit on each read in an expression, with the route to the object that is read. It gives the route to its value.
func trace(e expr.Expr, vars map[any]route, depth int, visit func(expr.Expr, route)) route {
	within := func(code *model.Code, self route) {
		if code != nil && !code.Broken && depth < maxDepth/2 {
			trace(code.Expr, map[any]route{0: self}, depth+1, visit)
		}
	}
	var first route
	count := 0
	expr.Children(e, func(child expr.Expr) {
		found := trace(child, vars, depth, visit)
		count++
		if count > 1 {
			return
		}
		first = found
		if let, ok := e.(*expr.Let); ok {
			vars[keyOf(let.Variable)] = first
		} else if loop, ok := e.(*expr.Loop); ok {
			for _, v := range loop.Variables {
				vars[keyOf(v)] = route{first.known && loop.Kind != expr.Closure, first.ends}
			}
		}
	})
	visit(e, first)
	switch e := e.(type) {
	case *expr.Var:
		return vars[keyOf(e.Variable)]
	case *expr.Attribute:
		within(e.Property.Derive, first)
		return route{}
	case *expr.Call:
		within(e.Operation.Query, first)
		return route{}
	case *expr.Navigate:
		if ends := e.Role.Association.Ends; len(ends) == 2 && e.Role.From != model.LinkObject && e.Role.To != model.LinkObject {
			return route{first.known, append(slices.Clip(first.ends), ends[e.Role.From])}
		}
		return route{}
	case *expr.Loop:
		first.known = first.known && (e.Kind == expr.Select || e.Kind == expr.Reject || e.Kind == expr.Any)
	}
	return first
}

// holdsFor says that some objects will meet a rule.
func (p *prediction) holdsFor(objects expr.Expr, rule tables.Rule) expr.Expr {
	if model.IsCollection(objects.Type()) {
		return p.all(objects, nil, func(object expr.Expr) expr.Expr { return p.meets(object, rule) })
	}
	return implication(p.defined(objects), p.meets(objects, rule))
}

// survives says when an object is there in the end, given that it is now or is to be made.
func (p *prediction) survives(object expr.Expr) expr.Expr {
	there := repair.True
	for _, e := range p.effects {
		switch s := e.Stmt.(type) {
		case *action.Create:
			if variableOf(object) == s.Result {
				there = and(there, e.when)
			}
		case *action.Destroy:
			switch {
			case len(e.loops) == 1 && variableOf(s.Object) == e.loops[0].member:
				when, _ := p.inRoundOf(object, e)
				there = and(there, not(when))
			case model.IsCollection(s.Object.Type()):
				there = and(there, not(and(e.when, p.includes(s.Object, object))))
			default:
				there = and(there, not(p.concerns(e, object, s.Object)))
			}
		}
	}
	return there
}

// meets says that an object will meet a rule, leaving out the parts of it that the effects do not change.
func (p *prediction) meets(object expr.Expr, rule tables.Rule) expr.Expr {
	condition := rule.Condition(repair.Self(rule.Context))
	vars := frame{0: object}
	if condition == nil {
		if rule.Invariant == nil || rule.Invariant.Existential {
			return unknown(model.Boolean)
		}
		condition = rule.Invariant.Code.Expr
		for _, other := range rule.Invariant.Code.Inputs[1:] {
			condition = repair.Quantify(expr.ForAll, repair.Instances(rule.Context), other, condition)
		}
	}
	after := p.now(condition, vars)
	wasOne := !p.isFresh(object) && model.Conforms(repair.Uncast(object).Type(), rule.Context)
	known := repair.Conjuncts(p.before(func() expr.Expr { return p.now(condition, vars) }))
	after = and(slices.DeleteFunc(repair.Conjuncts(after), func(part expr.Expr) bool {
		return !is(part, value.False) && (wasOne || !expr.Uses(part, variableOf(object))) &&
			slices.ContainsFunc(known, func(old expr.Expr) bool { return implies(old, part) })
	})...)
	switch {
	case isGlobal(rule) && rule.Context == rule.Classes[0] && rule.Kind != tables.MinObjects:
		return after
	case isGlobal(rule):
		// With no object to hold for, it holds.
		return or(compare(expr.Equal, p.total(p.instances(rule.Context), nil, one), repair.Integer(0)), after)
	case rule.Kind == tables.Referential && !wasOne:
		return or(not(repair.IsKindOf(repair.Uncast(object), rule.Context)), after)
	case rule.Kind != tables.Referential && (!wasOne || p.classifies()):
		after = implication(p.typeTest(repair.IsKindOf(object, rule.Context).(*expr.TypeTest)), after)
	}
	return implication(p.survives(object), after)
}

func (p *prediction) classifies() bool {
	return slices.ContainsFunc(p.effects, func(e effect) bool {
		_, classifies := e.Stmt.(*action.Classify)
		return classifies
	})
}

// isGlobal reports whether a rule is about a class as a whole.
func isGlobal(rule tables.Rule) bool {
	return rule.Kind == tables.Identifier || rule.Kind == tables.MinObjects || rule.Kind == tables.MaxObjects
}
