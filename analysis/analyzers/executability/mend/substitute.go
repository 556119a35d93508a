package mend

import (
	"maps"
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// now writes what an expression will be after the effects so far, in terms of the present state.
func (p *prediction) now(e expr.Expr, vars frame) expr.Expr {
	p.work++
	if p.work > maxSteps {
		return unknown(e.Type())
	}
	if isPre(e) {
		effects := p.effects
		defer func() { p.effects = effects }()
		p.effects = nil
	}
	switch e := e.(type) {
	case *expr.Var:
		if known := vars[keyOf(e.Variable)]; known != nil {
			return known
		}
		return e
	case *expr.Let:
		return p.now(e.Body, with(vars, e.Variable, p.now(e.Init, vars)))
	case *expr.Attribute:
		return p.attribute(p.now(e.Source, vars), e)
	case *expr.Navigate:
		return p.navigate(p.now(e.Source, vars), e, model.IsCollection(e.Of))
	case *expr.AllInstances:
		return p.instances(e.Class)
	case *expr.Loop:
		return p.loop(e, p.now(e.Source, vars), vars)
	case *expr.Call:
		if inlined := p.inline(e.Operation.Query, p.enter(e.Source, e.Arguments, vars)); inlined != nil {
			return inlined
		}
	case *expr.Apply:
		if path, ok := e.Arguments[0].(*expr.Navigate); ok && e.Op == expr.AsSingleton {
			return p.navigate(p.now(path.Source, vars), path, true)
		}
	}
	switch e := repair.Rebuild(e, func(child expr.Expr) expr.Expr { return p.now(child, vars) }).(type) {
	case *expr.TypeTest:
		return p.typeTest(e)
	case *expr.Apply:
		return p.apply(e)
	default:
		return fold(e)
	}
}

func isPre(e expr.Expr) bool {
	attribute, isAttribute := e.(*expr.Attribute)
	path, isPath := e.(*expr.Navigate)
	all, isAll := e.(*expr.AllInstances)
	return isAttribute && attribute.Pre || isPath && path.Pre || isAll && all.Pre
}

func with(vars frame, v *model.Variable, is expr.Expr) frame {
	inner := maps.Clone(vars)
	inner[keyOf(v)] = is
	return inner
}

// inline gives the text of a query or a derivation, if the effects change its value. Else it gives nil.
func (p *prediction) inline(code *model.Code, inputs frame) expr.Expr {
	if code == nil || code.Broken || p.depth >= maxDepth {
		return nil
	}
	p.depth++
	effects := p.effects
	defer func() {
		p.depth = p.depth - 1
		p.effects = effects
	}()
	after := p.now(code.Expr, inputs)
	p.effects = nil
	if !p.isFresh(inputs[0]) && repair.Same(after, p.now(code.Expr, inputs)) {
		return nil
	}
	return after
}

func none(member model.Type) expr.Expr {
	return &expr.Collection{Node: expr.Node{Of: model.CollectionOf(model.Set, member)}}
}

func (p *prediction) attribute(object expr.Expr, e *expr.Attribute) expr.Expr {
	property := e.Property
	if derived := p.inline(property.Derive, frame{0: object}); derived != nil {
		return derived
	}
	held := repair.Get(object, property)
	if p.isFresh(object) {
		held = repair.Null
		if property.Init != nil {
			held = p.inline(property.Init, frame{0: object})
		} else if model.IsCollection(property.Type) {
			held = none(model.MemberOf(property.Type))
		}
	}
	for _, effect := range p.effects {
		if set, ok := effect.Stmt.(*action.Set); ok && set.Property == property && held != nil {
			held = choose(and(effect.when, p.same(object, set.Object)), set.Value, held)
		}
	}
	if held == nil {
		return unknown(property.Type)
	}
	return held
}

func change(op expr.Op, things, member, when expr.Expr) expr.Expr {
	return choose(when, repair.Apply(things.Type(), op, things, member), things)
}

// navigate follows a role, to a collection if many is set.
func (p *prediction) navigate(object expr.Expr, e *expr.Navigate, many bool) expr.Expr {
	role := e.Role
	path := *e
	path.Source = object
	path.Pre = false
	if role.From != model.LinkObject {
		path.Source = repair.As(object, role.Association.Ends[role.From].Class())
	}
	linked := repair.Members(&path)
	there, isStep := object.(*expr.Navigate)
	if !isStep {
		there = p.ranges[variableOf(object)]
	}
	if p.isFresh(object) {
		linked = none(role.Target())
	} else if there != nil && !model.IsCollection(e.Of) && there.Role.Association == role.Association && there.Role.From == role.To {
		// The way back leads to where the way there began.
		linked = change(expr.Including, none(role.Target()), there.Source, repair.True)
	}
	for _, effect := range p.effects {
		switch s := effect.Stmt.(type) {
		case *action.Link:
			if s.Association == role.Association && role.From != model.LinkObject && role.To != model.LinkObject {
				op := map[bool]expr.Op{false: expr.Including, true: expr.Excluding}[s.Remove]
				linked = change(op, linked, s.Ends[role.To].Object, and(effect.when, p.same(object, s.Ends[role.From].Object)))
			}
		case *action.ClearLinks:
			for _, end := range s.Ends {
				if end.Association == role.Association && end.Index == role.From {
					linked = choose(and(effect.when, p.same(object, s.Object)), none(role.Target()), linked)
				} else if end.Association == role.Association && !repair.Same(object, s.Object) {
					linked = change(expr.Excluding, linked, s.Object, effect.when)
				}
			}
		case *action.Destroy:
			if model.Conforms(s.Object.Type(), role.Target()) || model.Conforms(role.Target(), s.Object.Type()) {
				linked = change(expr.Excluding, linked, s.Object, effect.when)
			}
		}
	}
	if many {
		return linked
	}
	return single(linked)
}

// single is the object in a collection of at most one.
func single(things expr.Expr) expr.Expr {
	if choice, ok := things.(*expr.If); ok {
		return choose(choice.Condition, single(choice.Then), single(choice.Else))
	} else if added := repair.Operands(things, expr.Including); added != nil {
		return added[1]
	} else if only := repair.Operands(things, expr.AsSingleton); only != nil {
		return only[0]
	}
	return repair.Null
}

func gains(s *action.Classify, class *model.Class) bool {
	return slices.ContainsFunc(s.To, func(to *model.Class) bool { return to.Is(class) })
}

func loses(s *action.Classify, class *model.Class) bool {
	return !gains(s, class) && (s.FromAll || slices.ContainsFunc(s.From, class.Is))
}

func (p *prediction) instances(class *model.Class) expr.Expr {
	all := repair.Instances(class)
	for _, effect := range p.effects {
		switch s := effect.Stmt.(type) {
		case *action.Create:
			if s.Class.Is(class) {
				all = change(expr.Including, all, repair.Read(s.Result), effect.when)
			}
		case *action.Destroy:
			if model.Conforms(s.Object.Type(), class) || model.Conforms(class, s.Object.Type()) {
				all = change(expr.Excluding, all, s.Object, effect.when)
			}
		case *action.Classify:
			if gains(s, class) && !model.Conforms(s.Object.Type(), class) {
				all = change(expr.Including, all, s.Object, effect.when)
			} else if loses(s, class) {
				all = change(expr.Excluding, all, s.Object, effect.when)
			}
		}
	}
	return all
}

func (p *prediction) typeTest(e *expr.TypeTest) expr.Expr {
	class, ok := e.Target.(*model.Class)
	switch {
	case ok && e.Op == expr.AsType:
		return repair.As(repair.Uncast(e.Source), class)
	case !ok || e.Op != expr.IsKindOf && e.Op != expr.IsTypeOf:
		return e
	}
	object := repair.Uncast(e.Source)
	var holds expr.Expr = &expr.TypeTest{Node: expr.Node{Of: e.Of}, Op: e.Op, Source: object, Target: class}
	if p.isFresh(object) {
		holds = truth(object.Type() == class || e.Op == expr.IsKindOf && model.Conforms(object.Type(), class))
	}
	for _, effect := range p.effects {
		if s, ok := effect.Stmt.(*action.Classify); ok && (gains(s, class) || loses(s, class)) {
			holds = choose(and(effect.when, p.same(object, s.Object)), truth(gains(s, class)), holds)
		}
	}
	return holds
}
