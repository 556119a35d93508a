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

// goal is the condition on the present state under which a rule will hold where the blamed action touches it.
func (p *prediction) goal(rule tables.Rule) expr.Expr {
	var parts []expr.Expr
	for _, effect := range p.effects {
		if !effect.blamed {
			continue
		}
		if destroy, ok := effect.Stmt.(*action.Destroy); ok && rule.Binds() {
			dependents := repair.Members(repair.Get(destroy.Object, rule.Property.Opposite()))
			parts = append(parts, implication(effect.when, repair.Test(expr.IsEmpty, dependents)))
			continue
		}
		switch link, links := effect.Stmt.(*action.Link); {
		case rule.Kind != tables.Acyclic && rule.Kind != tables.OneWhole:
		case !links || link.Remove:
			continue
		case rule.Kind == tables.OneWhole:
			parts = append(parts, repair.Test(expr.IsEmpty, repair.Members(repair.Get(link.Ends[1].Object, rule.Property))))
			continue
		case link.Association == rule.Property.Association:
			parts = append(parts, implication(effect.when, noWayBack(link, rule.Property)))
			continue
		}
		for _, objects := range subjects(effect.Stmt, rule) {
			parts = append(parts, implication(effect.when, p.holdsFor(objects, rule)))
		}
	}
	return and(parts...)
}

// noWayBack says that a new link closes no circle.
func noWayBack(link *action.Link, end *model.Property) expr.Expr {
	from := link.Ends[1-end.Index].Object
	to := link.Ends[end.Index].Object
	each := repair.NewVariable("each", end.Type)
	reached := repair.Quantify(expr.Closure, repair.Get(to, end), each, repair.Get(repair.Read(each), end))
	return and(compare(expr.NotEqual, to, from), repair.Test(expr.Excludes, reached, from))
}

// subjects lists the objects, and collections of them, for which an action may change whether a rule holds.
func subjects(s action.Stmt, rule tables.Rule) []expr.Expr {
	if rule.Kind == tables.Identifier || rule.Kind == tables.MinObjects || rule.Kind == tables.MaxObjects {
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
				add(from.back(object, rule.Context))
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

// holdsFor says that some objects will meet a rule, leaving out the parts of it that the effects do not change.
func (p *prediction) holdsFor(objects expr.Expr, rule tables.Rule) expr.Expr {
	if _, isVariable := repair.Uncast(objects).(*expr.Var); isVariable && !model.IsCollection(objects.Type()) {
		return p.meets(objects, rule)
	}
	if !model.IsCollection(objects.Type()) {
		meets := p.meets(objects, rule)
		path, ok := objects.(*expr.Navigate)
		optional := ok && path.Role.To != model.LinkObject && path.Role.Association.Ends[path.Role.To].Multiplicity.Lower() == 0
		if optional && !is(meets, value.True) {
			return or(repair.Test(expr.IsEmpty, repair.Members(objects)), meets)
		}
		return meets
	}
	each := repair.NewVariable(p.names.Take(repair.Initial(rule.Context), "each"), model.MemberOf(objects.Type()))
	defer delete(p.names, each.Name)
	p.bound[each] = true
	p.ranges[each], _ = objects.(*expr.Navigate)
	body := p.meets(repair.Read(each), rule)
	switch {
	case is(body, value.False):
		return repair.Test(expr.IsEmpty, objects)
	case !expr.Uses(body, each):
		return body
	}
	return repair.Quantify(expr.ForAll, objects, each, body)
}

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
	applies := repair.True
	wasOne := !p.isFresh(object) && model.Conforms(object.Type(), rule.Context)
	if !wasOne && rule.Kind != tables.Referential {
		applies = p.typeTest(repair.IsKindOf(object, rule.Context).(*expr.TypeTest))
	}
	effects := p.effects
	p.effects = nil
	known := repair.Conjuncts(p.now(condition, vars))
	p.effects = effects
	after = and(slices.DeleteFunc(repair.Conjuncts(after), func(part expr.Expr) bool {
		return !is(part, value.False) && (wasOne || !expr.Uses(part, variableOf(object))) &&
			slices.ContainsFunc(known, func(old expr.Expr) bool { return implies(old, part) })
	})...)
	if rule.Kind == tables.Referential && !wasOne {
		lacks := not(repair.IsKindOf(repair.Uncast(object), rule.Context))
		return or(lacks, after)
	}
	return implication(applies, after)
}
