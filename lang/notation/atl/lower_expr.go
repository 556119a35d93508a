package atl

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// opaque stands for a value that only a run can tell.
func opaque(at source.Span, of model.Type) expr.Expr {
	return &expr.Opaque{Node: expr.Node{At: at, Of: of}, Reason: "only a run can tell its value"}
}

// unmodelledOn is opaque for a value that is sure to be there if its operands are.
func unmodelledOn(at source.Span, of model.Type, operands ...expr.Expr) expr.Expr {
	return &mapping.Unmodelled{Node: expr.Node{At: at, Of: of}, Operands: operands}
}

func apply(at source.Span, of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: expr.Node{At: at, Of: of}, Op: op, Arguments: arguments}
}

func choose(at source.Span, condition, then, otherwise expr.Expr) expr.Expr {
	return &expr.If{
		Node:      expr.Node{At: at, Of: model.Common(then.Type(), otherwise.Type())},
		Condition: condition,
		Then:      then,
		Else:      otherwise,
	}
}

func (l *lowerer) expressions(list []*node) (lowered []expr.Expr) {
	for _, n := range list {
		lowered = append(lowered, l.expression(n))
	}
	return lowered
}

func (l *lowerer) condition(n *node, what string) expr.Expr {
	e := l.expression(n)
	l.expect(e, model.Boolean, what)
	if e.Type() != model.Boolean {
		return opaque(n.at, model.Boolean)
	}
	return e
}

func (l *lowerer) expression(n *node) expr.Expr {
	if l.report.Probes(n.name.at) {
		l.suggestAt(n)
	}
	switch n.kind {
	case literalNode:
		return &expr.Literal{Node: expr.Node{At: n.at, Of: typeOfLiteral(n.value)}, Value: n.value}
	case variableNode:
		return l.variable(n.name)
	case typeNode:
		l.resolve(n.typ)
		return unmodelledOn(n.at, dynamic)
	case enumNode:
		return unmodelledOn(n.at, dynamic)
	case featureNode, callNode:
		return l.access(n)
	case loopNode:
		return l.loop(n)
	case operatorNode:
		return l.operator(n)
	case ifNode:
		return choose(n.at, l.condition(n.operands[0], "a condition"), l.expression(n.operands[1]), l.expression(n.operands[2]))
	case letNode:
		defer l.scope()()
		v, init := l.define(n.variables[0])
		body := l.expression(n.operands[0])
		return &expr.Let{Node: expr.Node{At: n.at, Of: body.Type()}, Variable: v, Init: init, Body: body}
	case collectionNode:
		return l.collection(n)
	case tupleNode:
		of := &model.Tuple{}
		tuple := &expr.Construct{Node: expr.Node{At: n.at, Of: of}}
		for _, part := range n.variables {
			l.resolve(part.typ)
			tuple.Parts = append(tuple.Parts, l.expression(part.value))
			of.Names, of.Types = append(of.Names, part.name.text), append(of.Types, tuple.Parts[len(of.Types)].Type())
		}
		tuple.Names = of.Names
		return tuple
	}
	return opaque(n.at, dynamic)
}

func typeOfLiteral(v value.Value) model.Type {
	switch v.(type) {
	case nil:
		return model.Void
	case value.String:
		return model.String
	case value.Rational:
		return model.Real
	}
	if v == value.True || v == value.False {
		return model.Boolean
	}
	return model.Integer
}

// define declares a variable with a value. That tells its type better than the declaration, which nothing enforces.
func (l *lowerer) define(d declaration) (*model.Variable, expr.Expr) {
	init, declared := l.expression(d.value), l.resolve(d.typ)
	l.expect(init, declared, "`"+d.name.text+"`")
	switch {
	case l.isAssigned(d.name.text), init.Type() == dynamic && declared != dynamic:
		init = opaque(init.Span(), declared)
	case innermost(init.Type()) == model.Void || innermost(init.Type()) == model.Any:
		return l.declare(d.name, declared), init
	}
	return l.declare(d.name, init.Type()), init
}

func (l *lowerer) isAssigned(text string) bool {
	return slices.ContainsFunc(l.units, func(u *Unit) bool { return u.assigned[text] })
}

func (l *lowerer) lookUp(text string) *model.Variable {
	for _, v := range slices.Backward(l.visible) {
		if v.Name == text {
			return v
		}
	}
	return nil
}

// isModule reports whether an expression is the module itself, as `self` is where there is no context.
func (l *lowerer) isModule(n *node) bool {
	return n.kind == variableNode && (n.name.text == "thisModule" || n.name.text == "self") && l.lookUp(n.name.text) == nil
}

func (l *lowerer) variable(n name) expr.Expr {
	l.report.SuggestOperands(n.at, l.operands)
	if v := l.lookUp(n.text); v != nil {
		l.report.Refer(n.at, v)
		return &expr.Var{Node: expr.Node{At: n.at, Of: v.Type}, Variable: v}
	}
	if n.text != "thisModule" && n.text != "self" && n.text != "super" && !l.lost(n.text) {
		l.unknown(n, source.Error, func() []string {
			names := []string{"thisModule"}
			for _, v := range l.visible {
				names = append(names, v.Name)
			}
			return names
		}, "there is no variable `%s`", n.text)
	}
	return opaque(n.at, dynamic)
}

func (l *lowerer) literalOf(enum *model.Enum, n *node) expr.Expr {
	literal := enum.Literal(n.name.text)
	if i := slices.IndexFunc(enum.Literals, func(other *model.Literal) bool {
		return other.Written == n.name.text
	}); literal == nil && i >= 0 {
		literal = enum.Literals[i]
	}
	if literal == nil {
		l.unknown(n.name, source.Warning, enum.LiteralNames, "%s has no literal `%s`", enum.Name, n.name.text)
		return opaque(n.at, enum)
	}
	l.report.Refer(n.name.at, literal)
	return &expr.Literal{Node: expr.Node{At: n.at, Of: enum}, Value: value.Enum{Literal: literal}}
}

func (l *lowerer) collection(n *node) expr.Expr {
	items := l.expressions(n.operands)
	kind, known := model.KindNamed(n.name.text)
	if !known || kind == model.AnyKind {
		return opaque(n.at, dynamic)
	}
	made := &expr.Collection{Kind: kind}
	var member model.Type = model.Void
	for _, item := range items {
		made.Items, member = append(made.Items, expr.Item{First: item}), model.Common(member, item.Type())
	}
	made.Node = expr.Node{At: n.at, Of: model.CollectionOf(kind, member)}
	return made
}

// memberOf is the type of what a loop goes through.
func (l *lowerer) memberOf(over expr.Expr) model.Type {
	switch member := model.MemberOf(over.Type()); {
	case member == model.Any || member == model.Void || member == dynamic:
		return dynamic
	case !model.IsCollection(over.Type()):
		l.report.Warningf(over.Span(), source.Type, "a collection is needed here, but `%s` is of type %s", over.Span().Excerpt(50), member)
		return dynamic
	default:
		return member
	}
}

func (l *lowerer) loop(n *node) expr.Expr {
	defer l.scope()()
	over := l.expression(n.operands[0])
	loop, member, iterators := &expr.Loop{Source: over}, l.memberOf(over), n.variables
	if n.name.text == "iterate" {
		accumulator := iterators[len(iterators)-1]
		loop.Init, iterators = l.expression(accumulator.value), iterators[:len(iterators)-1]
		loop.Accumulator = l.declare(accumulator.name, l.resolve(accumulator.typ))
	}
	for _, iterator := range iterators {
		l.resolve(iterator.typ)
		loop.Variables = append(loop.Variables, l.declare(iterator.name, member))
	}
	kind := slices.Index(expr.LoopNames[:], n.name.text)
	loop.Kind = expr.LoopKind(max(kind, 0))
	if kind >= 0 && loop.Kind <= expr.Reject {
		loop.Body = l.condition(n.operands[1], "the body of `"+n.name.text+"`")
	} else {
		loop.Body = l.expression(n.operands[1])
	}
	of := over.Type()
	switch {
	case kind < 0 || loop.Kind == expr.Closure:
		if kind < 0 && !l.emftvm {
			l.unknown(n.name, source.Warning, func() []string { return expr.LoopNames[:] }, "ATL has no iterator `%s`", n.name.text)
		}
		return opaque(n.at, dynamic)
	case loop.Kind <= expr.One || loop.Kind == expr.IsUnique:
		of = model.Boolean
	case loop.Kind == expr.Any:
		of = member
	case loop.Kind == expr.Collect || loop.Kind == expr.CollectNested:
		// ATL's collect does not flatten.
		loop.Kind, loop.Source, of = expr.CollectNested, asSequence(over), model.CollectionOf(model.Sequence, loop.Body.Type())
	case loop.Kind == expr.SortedBy:
		loop.Source, of = asSequence(over), model.CollectionOf(model.Sequence, member)
	case loop.Kind == expr.Iterate:
		if of = loop.Accumulator.Type; !model.Conforms(loop.Body.Type(), of) || !model.Conforms(loop.Init.Type(), of) {
			return opaque(n.at, of)
		}
	}
	if member == dynamic {
		return opaque(n.at, map[bool]model.Type{true: of, false: dynamic}[of == model.Boolean])
	}
	loop.Node = expr.Node{At: n.at, Of: of}
	return loop
}

func asSequence(e expr.Expr) expr.Expr {
	if of, ok := e.Type().(*model.Collection); ok && of.Kind != model.Sequence {
		return apply(e.Span(), model.CollectionOf(model.Sequence, of.Member), expr.Convert, e)
	}
	return e
}

var operators = map[string]expr.Op{
	"not": expr.Not, "and": expr.And, "or": expr.Or, "xor": expr.Xor, "implies": expr.Implies, "=": expr.Equal, "<>": expr.NotEqual,
	"<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	"+": expr.Add, "-": expr.Subtract, "*": expr.Multiply, "/": expr.Divide, "div": expr.Div, "mod": expr.Mod,
}

func (l *lowerer) operator(n *node) expr.Expr {
	op := operators[n.name.text]
	if op <= expr.Implies {
		var operands []expr.Expr
		for _, operand := range n.operands {
			operands = append(operands, l.condition(operand, "an operand of `"+n.name.text+"`"))
		}
		return apply(n.at, model.Boolean, op, operands...)
	}
	operands := l.expressions(n.operands)
	if op == expr.Equal || op == expr.NotEqual {
		return l.equality(n, op, operands)
	}
	left, right := operands[0].Type(), operands[len(operands)-1].Type()
	of, fits := model.Common(left, right), model.IsNumber(left) && model.IsNumber(right)
	switch {
	case len(operands) == 1:
		op = expr.Negate
	case op <= expr.GreaterOrEqual:
		of, fits = model.Boolean, fits || left == model.String && right == model.String
	case op == expr.Divide:
		of = model.Real
	case op == expr.Add && left == model.String:
		if right != model.String {
			operands[1] = apply(operands[1].Span(), model.String, expr.ToString, operands[1])
		}
		return apply(n.at, model.String, expr.Concat, operands...)
	case !fits:
		of = dynamic
	}
	if fits {
		return apply(n.at, of, op, operands...)
	}
	if !model.IsCollection(left) && (!mayBe(left, right) || !mayBe(left, model.Real) && !mayBe(left, model.String)) {
		l.report.Warningf(n.at, source.Type, "`%s` cannot be applied to %s and %s", n.name.text, left, right)
	}
	return opaque(n.at, of)
}

func (l *lowerer) equality(n *node, op expr.Op, operands []expr.Expr) expr.Expr {
	for i, other := range []expr.Expr{operands[1], operands[0]} {
		if enum, ok := other.Type().(*model.Enum); ok && n.operands[i].kind == enumNode {
			operands[i] = l.literalOf(enum, n.operands[i])
		} else if operands[i].Type() == model.Void {
			return apply(n.at, model.Boolean, map[expr.Op]expr.Op{expr.Equal: expr.IsUndefined, expr.NotEqual: expr.IsDefined}[op], other)
		}
	}
	left, right := operands[0].Type(), operands[1].Type()
	if !mayBe(left, right) && !mayBe(right, left) {
		l.report.Warningf(n.at, source.Type, "`%s` is of type %s and `%s` of type %s, so they are equal only if both are undefined",
			n.operands[0].at.Excerpt(50), left, n.operands[1].at.Excerpt(50), right)
		return opaque(n.at, model.Boolean)
	}
	if model.IsCollection(left) {
		// Which kind of collection a feature gives depends on the virtual machine.
		return unmodelledOn(n.at, model.Boolean, operands...)
	}
	return apply(n.at, model.Boolean, op, operands...)
}
