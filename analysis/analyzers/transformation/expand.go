package transformation

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// scope gives one variable its meaning, and leads on to the others.
type scope struct {
	variable *model.Variable
	// value is to be read in the scope in or, if that is nil, is already in terms of the source model.
	value expr.Expr
	in    *scope
	// element, with run, is set in place of a value for what a rule makes.
	element *mapping.Element
	run     *run
	// helpers lists those that are being expanded.
	helpers []*mapping.Helper
	outer   *scope
}

func (s *scope) with(v *model.Variable, value expr.Expr, in *scope) *scope {
	return &scope{variable: v, value: value, in: in, helpers: s.helpers, outer: s}
}

// entering gives the scope of a helper's body for a call in this one.
func (s *scope) entering(call *mapping.HelperCall) *scope {
	inner := &scope{helpers: append(slices.Clip(s.helpers), call.Helper)}
	if call.Source != nil {
		inner = inner.with(call.Helper.Self, call.Source, s)
	}
	for i, parameter := range call.Helper.Parameters {
		inner = inner.with(parameter, call.Arguments[i], s)
	}
	return inner
}

func (s *scope) find(v *model.Variable) *scope {
	for s != nil && s.variable != v {
		s = s.outer
	}
	return s
}

// builder writes expressions over the source model, with the variables of one operation.
type builder struct {
	*Checker
	slots int
	// room is how many more nodes the condition in hand may have.
	room int
	// starting lists the rules whose callers are being worked out.
	starting []*mapping.Rule
	// running lists the runs whose hazards are being worked out, each called by the one before.
	running []*run
	// ranges, if set, notes the collection that each quantified variable ranges over.
	ranges map[*model.Variable]expr.Expr
}

// maxNodes bounds one condition, which helpers and variables can double with each step.
const maxNodes = 4000

const tooLarge = "its helpers and filters are too large to follow"

// variable makes one in the operation's frame. With defined, it is never null.
func (b *builder) variable(name string, of model.Type, defined bool) *model.Variable {
	b.slots++
	v := &model.Variable{Named: model.Named{Name: name}, Type: of, Slot: b.slots}
	if defined {
		v.Multiplicity = model.Multiplicity{{Lower: 1, Upper: 1}}
	}
	return v
}

// unfold follows variables and helpers to the expression that gives a value. The scope is nil if that needs no more expanding.
func (b *builder) unfold(e expr.Expr, s *scope) (expr.Expr, *scope) {
	for s != nil {
		b.room--
		if b.room < 0 {
			return unknown(e.Span(), e.Type(), tooLarge), nil
		}
		switch x := e.(type) {
		case *expr.Var:
			meaning := s.find(x.Variable)
			if meaning == nil {
				return unfollowed(e, e.Type()), nil
			} else if meaning.element != nil {
				return e, s
			}
			e, s = meaning.value, meaning.in
		case *expr.Let:
			e = x.Body
			s = s.with(x.Variable, x.Init, s)
		case *mapping.HelperCall:
			if slices.Contains(s.helpers, x.Helper) {
				return unknown(x.At, x.Of, "the helper `"+x.Helper.Name+"` is recursive"), nil
			}
			e = x.Helper.Body
			s = s.entering(x)
		default:
			return e, s
		}
	}
	return e, nil
}

// expand writes an expression in terms of the source model alone. What depends on anything else is unknown.
func (b *builder) expand(e expr.Expr, s *scope) expr.Expr {
	inner, s := b.unfold(e, s)
	if s != nil {
		inner = b.copy(inner, s)
	}
	return b.fit(inner, e.Type())
}

func (b *builder) copy(e expr.Expr, s *scope) expr.Expr {
	if e.Type() == model.Broken {
		return unfollowed(e, e.Type())
	}
	switch x := e.(type) {
	case *expr.Var, *mapping.RuleCall, *mapping.Lookup, *mapping.Unmodelled, *expr.Opaque:
		return unfollowed(e, e.Type())
	case *expr.Literal:
		if x.Of == model.Boolean {
			return constant(x.Value == value.True)
		}
	case *expr.Loop:
		loop := *x
		loop.Source = b.expand(x.Source, s)
		loop.Variables = nil
		if x.Accumulator != nil {
			loop.Init = b.expand(x.Init, s)
			loop.Accumulator = b.variable(x.Accumulator.Name, x.Accumulator.Type, false)
			s = s.with(x.Accumulator, repair.Read(loop.Accumulator), nil)
		}
		for _, v := range x.Variables {
			own := b.variable(v.Name, v.Type, holdsOnlyObjects(loop.Source) && x.Kind != expr.Closure)
			loop.Variables = append(loop.Variables, own)
			s = s.with(v, repair.Read(own), nil)
		}
		loop.Body = b.expand(x.Body, s)
		return &loop
	}
	e = repair.Rebuild(e, func(child expr.Expr) expr.Expr { return b.expand(child, s) })
	if x, ok := e.(*expr.Apply); ok && x.Op == expr.Substring {
		// Its operands are repeated, so nested ones grow fast.
		b.room -= 3 * nodesIn(x)
		return allowingEmpty(x)
	} else if ok && len(x.Arguments) == 1 {
		return b.simplified(x)
	}
	return e
}

func nodesIn(e expr.Expr) (count int) {
	expr.Walk(e, func(expr.Expr) { count++ })
	return count
}

// fit gives a value the type that a declaration claims for it, which nothing has enforced.
func (b *builder) fit(e expr.Expr, want model.Type) expr.Expr {
	if opaque, ok := e.(*expr.Opaque); ok {
		return unknown(opaque.At, want, opaque.Reason)
	}
	if model.Conforms(e.Type(), want) {
		return e
	}
	switch want := want.(type) {
	case *model.Class:
		if isA(e, want) != no && !model.IsCollection(e.Type()) {
			return repair.As(e, want)
		}
	case *model.Collection:
		have, isCollection := e.Type().(*model.Collection)
		if !isCollection {
			break
		}
		if !model.Conforms(have.Member, want.Member) {
			member := b.variable("member", have.Member, false)
			e = &expr.Loop{
				Node: expr.Node{At: e.Span(), Of: model.CollectionOf(model.Sequence, want.Member)}, Kind: expr.CollectNested,
				Source:    repair.Apply(model.CollectionOf(model.Sequence, have.Member), expr.Convert, e),
				Variables: []*model.Variable{member}, Body: b.fit(repair.Read(member), want.Member),
			}
		}
		// A helper that claims to give a set still gives the repeats that its body has.
		if !want.Kind.Unique() && want.Kind != model.AnyKind || have.Kind.Unique() {
			return repair.Apply(want, expr.Convert, e)
		}
		return e
	}
	return unfollowed(e, want)
}

// defined says whether an expression has a value. It keeps strings and numbers out of the condition where it can.
func (b *builder) defined(e expr.Expr, s *scope) expr.Expr {
	e, s = b.unfold(e, s)
	switch x := e.(type) {
	case *expr.If:
		if s != nil {
			return b.either(b.expand(x.Condition, s), b.defined(x.Then, s), b.defined(x.Else, s))
		}
	case *expr.Apply:
		switch {
		case x.Op == expr.ToString || x.Of == model.Boolean:
			return yes
		case x.Op.OnNumbers() || x.Op.OnStrings() || x.Op == expr.Size || x.Op == expr.Sum:
			return b.defined(x.Arguments[0], s)
		}
	case *expr.Loop:
		if x.Kind != expr.Any && x.Kind != expr.Iterate {
			return yes
		}
	case *expr.Collection:
		return yes
	case *mapping.RuleCall:
		if x.Rule.GivesNothing {
			return no
		}
	}
	return b.isDefined(b.expand(e, s))
}
