package atl

import (
	"maps"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// access lowers a feature, a helper or an operation of a receiver.
func (l *lowerer) access(n *node) expr.Expr {
	switch receiver := n.operands[0]; {
	case l.isModule(receiver):
		return l.ofModule(n, l.expressions(n.operands[1:]))
	case receiver.kind == typeNode:
		return l.ofType(n)
	}
	from := l.expression(n.operands[0])
	if op, isTest := typeTests[n.name.text]; isTest && len(n.operands) == 2 && n.operands[1].kind == typeNode {
		return l.typeTest(n, op, from)
	}
	arguments := l.expressions(n.operands[1:])
	helpers := l.helpersFor(n, from.Type())
	class, isObject := from.Type().(*model.Class)
	switch tuple, isTuple := from.Type().(*model.Tuple); {
	case isTuple && n.kind == featureNode && tuple.Part(n.name.text) != nil:
		return &expr.Part{Node: expr.Node{At: n.at, Of: tuple.Part(n.name.text)}, Source: from, Name: n.name.text}
	case isObject:
		if found := l.dispatch(n, class, from, helpers, arguments); found != nil {
			return found
		}
	case len(helpers) == 1 && from.Type() != dynamic:
		return l.callHelper(n, helpers[0], from, arguments)
	case len(helpers) > 0:
		l.uses.helpers, l.uses.ReadNames[n.name.text] = append(l.uses.helpers, helpers...), true
		l.report.Refer(n.name.at, helpers[0].Helper)
		return opaque(n.at, dynamic)
	}
	if n.kind == callNode {
		return l.operation(n, from, arguments)
	}
	l.uses.ReadNames[n.name.text] = true
	if !model.IsCollection(from.Type()) {
		l.missing(n, from.Type(), "feature")
	} else if !l.emftvm {
		l.report.Warningf(n.name.at, source.Type, "`%s` is a collection, and ATL reads `%s` only of one object; use `->collect(x | x.%[2]s)`",
			from.Span().Excerpt(50), n.name.text)
	}
	return opaque(n.at, dynamic)
}

// missing warns of a name that no value of a type has. The run fails only if it gets there.
func (l *lowerer) missing(n *node, of model.Type, what string) {
	class, isObject := of.(*model.Class)
	if of == dynamic || of == model.Any || of == model.Void || l.open || l.lost(n.name.text) || isObject && class.MayHaveMore() {
		return
	}
	l.unknown(n.name, source.Warning, func() []string {
		names := slices.Collect(maps.Keys(l.helpers))
		if isObject {
			names = append(names, featureNames(class)...)
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == n.name.text })
	}, "%s has no %s or helper `%s`", of, what, n.name.text)
}

func (l *lowerer) helpersFor(n *node, receiver model.Type) (found []*declaredHelper) {
	for _, h := range l.helpers[n.name.text] {
		if h.Self != nil && h.syntax.called == (n.kind == callNode) && (mayBe(receiver, h.Self.Type) || mayBe(h.Self.Type, receiver)) {
			found = append(found, h)
		}
	}
	return found
}

func (l *lowerer) callHelper(n *node, h *declaredHelper, from expr.Expr, arguments []expr.Expr) expr.Expr {
	l.uses.helpers = append(l.uses.helpers, h)
	l.report.Refer(n.name.at, h.Helper)
	if !l.pass(n, h.Parameters, arguments) || from == nil && l.isAssigned(h.Name) {
		return opaque(n.at, h.Result)
	}
	return &mapping.HelperCall{Node: expr.Node{At: n.at, Of: h.Result}, Helper: h.Helper, Source: from, Arguments: arguments}
}

// pass checks a call's arguments, and reports whether their number is right.
func (l *lowerer) pass(n *node, parameters []*model.Variable, arguments []expr.Expr) bool {
	if len(arguments) != len(parameters) {
		l.report.Warningf(n.name.at, source.Type, "`%s` takes %s, but is given %d",
			n.name.text, source.Count(len(parameters), "argument"), len(arguments))
		return false
	}
	for i, argument := range arguments {
		l.expect(argument, parameters[i].Type, "the argument `"+parameters[i].Name+"` of "+n.name.text)
	}
	return true
}

// dispatch finds a feature or helper by the class that an object has at run time, which may be below its static one.
func (l *lowerer) dispatch(n *node, class *model.Class, from expr.Expr, helpers []*declaredHelper, arguments []expr.Expr) expr.Expr {
	// offer is what one class has under the name: a helper, or else a feature.
	type offer struct {
		helper  *declaredHelper
		feature *model.Property
	}
	offerOf := func(own *model.Class) (found offer) {
		for _, ancestor := range own.Lineage() {
			if i := slices.IndexFunc(helpers, func(h *declaredHelper) bool {
				context, ok := h.Self.Type.(*model.Class)
				return ok && context.At == ancestor.At
			}); i >= 0 {
				return offer{helper: helpers[i]}
			}
		}
		if n.kind == featureNode {
			found.feature = featureNamed(own, n.name.text)
		}
		if i := slices.IndexFunc(helpers, func(h *declaredHelper) bool { return h.Self.Type == dynamic }); i >= 0 && found.feature == nil {
			found.helper = helpers[i]
		}
		return found
	}
	family := class.Family()
	slices.SortStableFunc(family, func(a, b *model.Class) int { return len(a.Lineage()) - len(b.Lineage()) })
	var result expr.Expr
	offers := map[*model.Class]offer{}
	for _, own := range family {
		o := offerOf(own)
		inherits := func(super model.Generalization) bool { return offers[super.Class] == o }
		offers[own] = o
		if o == (offer{}) || slices.ContainsFunc(own.Supers, inherits) {
			continue
		}
		var next expr.Expr
		if o.helper != nil {
			next = l.callHelper(n, o.helper, repair.As(from, own), arguments)
		} else {
			next = l.read(n, repair.As(from, own), o.feature)
		}
		if result != nil {
			next = choose(n.at, repair.IsKindOf(from, own), next, result)
		}
		result = next
	}
	return result
}

func (l *lowerer) read(n *node, from expr.Expr, feature *model.Property) expr.Expr {
	l.report.Refer(n.name.at, feature)
	l.uses.Read[feature] = true
	if feature.Association != nil {
		l.uses.Classes[feature.Class()] = true
	}
	switch read := repair.Get(from, feature).(type) {
	case *expr.Navigate:
		read.At = n.at
		return read
	case *expr.Attribute:
		read.At = n.at
		if model.MemberOf(read.Of) != model.Any {
			return read
		}
	}
	return opaque(n.at, dynamic)
}

func (l *lowerer) ofModule(n *node, arguments []expr.Expr) expr.Expr {
	text := n.name.text
	for _, h := range l.helpers[text] {
		if h.Self == nil && h.syntax.called == (n.kind == callNode) {
			return l.callHelper(n, h, nil, arguments)
		}
	}
	if r := l.rules[text]; r != nil && n.kind == callNode {
		l.report.Refer(n.name.at, r.Rule)
		call := &mapping.RuleCall{Node: expr.Node{At: n.at, Of: dynamic}, Rule: r.Rule, Arguments: arguments}
		r.Calls[n.at] = true
		if r.Result != nil && !slices.ContainsFunc(l.module.Rules, func(sub *mapping.Rule) bool { return sub.Extends(r.Rule) }) {
			call.Of = r.Result.Variable.Type
		}
		if r.Kind == mapping.Matched {
			l.report.Warningf(n.name.at, source.Type, "%s is a matched rule, so it cannot be called; make it a `lazy rule`", text)
		} else if l.pass(n, r.Inputs, arguments) {
			return call
		}
		return opaque(n.at, dynamic)
	}
	if text == "resolveTemp" && len(arguments) == 2 && typeOfLiteral(n.operands[2].value) == model.String {
		return l.resolveTemp(n, arguments[0])
	}
	if !moduleBuiltIns[text] && !l.open && !l.lost(text) {
		l.unknown(n.name, source.Warning, func() []string {
			names := slices.Concat(slices.Collect(maps.Keys(l.helpers)), slices.Collect(maps.Keys(l.rules)))
			return slices.DeleteFunc(names, func(name string) bool { return name == text })
		}, "the module has no helper or rule `%s`%s", text, map[bool]string{true: " that takes arguments"}[n.kind == callNode &&
			l.helpers[text] != nil])
	}
	return opaque(n.at, dynamic)
}

func (l *lowerer) resolveTemp(n *node, from expr.Expr) expr.Expr {
	quoted := n.operands[2].at
	lookup := &mapping.Lookup{Node: expr.Node{At: n.at, Of: dynamic}, Source: from, Name: unquoted(quoted)}
	for _, r := range l.module.Rules {
		if e := elementNamed(r, lookup.Name); e != nil && r.Kind == mapping.Matched &&
			(len(r.Inputs) > 1 || mayBe(from.Type(), r.Inputs[0].Type)) {
			l.report.Refer(quoted, e.Variable)
			return lookup
		}
	}
	if !l.open && !l.module.Partial {
		l.report.Warningf(quoted, source.Unresolved, "no rule that matches `%s` has an element named `%s`", from.Span().Excerpt(50), lookup.Name)
	}
	return lookup
}

func (l *lowerer) ofType(n *node) expr.Expr {
	class, isClass := l.resolve(n.operands[0].typ).(*model.Class)
	l.expressions(n.operands[1:])
	switch text := n.name.text; {
	case isClass && (text == "allInstances" || text == "allInstancesFrom"):
		all := expr.Node{At: n.at, Of: model.CollectionOf(model.Set, class)}
		l.uses.Classes[class] = true
		if l.isTarget(class) || text == "allInstancesFrom" && len(l.unit.sources) > 1 {
			return opaque(n.at, all.Of)
		}
		return &expr.AllInstances{Node: all, Class: class}
	case text == "newInstance" || text == "newInstanceIn":
		l.module.Partial = true
	}
	return opaque(n.at, dynamic)
}
