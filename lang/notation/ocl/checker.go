package ocl

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Checker resolves and types the expressions of one piece of code, and numbers its variables.
// An expression with an error has the type model.Broken, about which nothing more is said.
type Checker struct {
	Model     *model.Model
	Dialect   model.Dialect
	Piece     source.Piece
	Report    *source.Report
	Namespace Namespace
	Helpers   *Helpers
	// Statics, if set, is the type whose static definitions can be used without naming it.
	Statics model.Type
	// Globals, if set, knows the names of a script.
	Globals Globals
	// InPostcondition allows @pre and oclIsNew.
	InPostcondition bool

	visible  []*model.Variable
	implicit []*model.Variable
	slots    int
	// statement is the one access that may call an operation with side effects.
	statement *Access
	// widening is set while a closure is checked on trial, which must not nest.
	widening bool
}

// Globals is the variables and objects that a script has made so far.
type Globals interface {
	// Lookup finds a name. The type is nil if there is no such name, and model.Broken if its command failed.
	Lookup(name string, objectOnly bool) (model.Type, source.Symbol)
	Names() []string
}

// Declare brings a new variable into scope.
func (c *Checker) Declare(name string, at source.Span, of model.Type) *model.Variable {
	v := &model.Variable{Named: model.Named{Name: name, At: at}, Type: of, Slot: c.slots}
	c.slots++
	c.visible = append(c.visible, v)
	return v
}

// DeclareName brings a variable that the text declares into scope.
func (c *Checker) DeclareName(name Name, of model.Type) *model.Variable {
	v := c.Declare(name.Text, c.Piece.Span(name.At), of)
	c.Report.Refer(v.At, v)
	return v
}

// Imply lets a variable's features be used without naming it.
func (c *Checker) Imply(v *model.Variable) { c.implicit = append(c.implicit, v) }

// Scope opens a scope; the result closes it.
func (c *Checker) Scope() (leave func()) {
	visible, implicit := len(c.visible), len(c.implicit)
	return func() { c.visible, c.implicit = c.visible[:visible], c.implicit[:implicit] }
}

// Variable finds a variable in scope, or gives nil.
func (c *Checker) Variable(name string) *model.Variable {
	for _, v := range slices.Backward(c.visible) {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// Inputs lists the variables now in scope.
func (c *Checker) Inputs() []*model.Variable { return slices.Clone(c.visible) }

// Slots is the size of the frame so far.
func (c *Checker) Slots() int { return c.slots }

// Code checks an expression whose inputs are the variables now in scope.
// what names its place in a message, if it does not conform to want.
func (c *Checker) Code(e Expr, want model.Type, what string) *model.Code {
	return c.CodeOf(func() expr.Expr { return c.Expect(e, want, what) })
}

// CodeOf makes code of the expression that check gives.
func (c *Checker) CodeOf(check func() expr.Expr) *model.Code {
	failures := c.Report.Failures
	code := &model.Code{Dialect: c.Dialect, Inputs: c.Inputs()}
	code.Expr = check()
	code.Slots, code.Broken = c.slots, c.Report.Failures > failures
	return code
}

// Unreadable is the code of a text with a syntax error.
func (c *Checker) Unreadable(at source.Span) *model.Code {
	bad := &expr.Bad{Node: expr.Node{At: at, Of: model.Broken}}
	return &model.Code{Expr: bad, Dialect: c.Dialect, Inputs: c.Inputs(), Slots: c.slots, Broken: true}
}

// Expect checks an expression that must conform to a type; nil allows any.
func (c *Checker) Expect(e Expr, want model.Type, what string) expr.Expr {
	return c.Require(c.Check(e), want, what)
}

// Require reports a checked expression that does not conform to a type.
func (c *Checker) Require(e expr.Expr, want model.Type, what string) expr.Expr {
	if want == nil || model.Conforms(e.Type(), want) {
		return e
	}
	if adapted := c.adapted(e, want, what); adapted != nil {
		return adapted
	}
	have, _ := model.MemberOf(e.Type()).(*model.Class)
	if _, ofClass := model.MemberOf(want).(*model.Class); ofClass && have != nil && have.MayHaveMore() {
		// The generalization that would make it conform may be the one with an error.
		c.Report.Failures++
		return bad(e.Span())
	}
	return c.fail(e.Span(), "%s must be of type %s, but `%s` is of type %s", what, want, excerpt(e), e.Type())
}

// Statement checks an expression that stands as a statement or as the whole right
// side of one. There it may be a call of an operation that is no query.
func (c *Checker) Statement(e Expr) expr.Expr {
	c.statement, _ = e.(*Access)
	return c.Check(e)
}

// Check resolves and types an expression.
func (c *Checker) Check(e Expr) expr.Expr {
	checked := c.check(e)
	if checked.Type() == model.Broken {
		c.Report.Failures++
	} else if roomAfter(checked.Type(), MaxTypeSize) < 0 {
		c.Report.Errorf(checked.Span(), source.Limit, "the type of this has more than %d parts, which is the limit", MaxTypeSize)
		return bad(checked.Span())
	}
	return checked
}

// MaxTypeSize bounds the parts of a type, which a chain of lets can double with each step.
const MaxTypeSize = 500

// roomAfter takes a type's size from room, and stops counting once that is used up.
func roomAfter(t model.Type, room int) int {
	room--
	if room < 0 {
		return room
	}
	switch t := t.(type) {
	case *model.Collection:
		return roomAfter(t.Member, room)
	case *model.Tuple:
		for _, part := range t.Types {
			room = roomAfter(part, room)
		}
	}
	return room
}

func (c *Checker) check(e Expr) expr.Expr {
	at := c.Piece.Span(e.Range())
	switch e := e.(type) {
	case *Literal:
		return c.literal(e, at)
	case *Access:
		return c.access(e, at)
	case *marked:
		return c.marked(e, at)
	case *grouped:
		return c.Check(e.inner)
	case *operation:
		return c.operation(e, at)
	case *conditional:
		return c.conditional(e, at)
	case *let:
		defer c.Scope()()
		return c.let(e.variables, e.body, at)
	case *collectionLiteral:
		return c.collection(e, at)
	case *tupleLiteral:
		return c.tuple(e, at)
	case *mapLiteral:
		return c.mapLiteral(e, at)
	case *sent:
		return c.sent(e, at)
	case *shadow:
		return c.shadow(e, at)
	case *typeArgument:
		if c.Dialect == model.OCL {
			return c.typeLiteral(c.Type(e.of), at)
		}
	}
	return c.fail(at, "`%s` is a type, but a value is needed here", at.Excerpt(40))
}

func (c *Checker) checkAll(list []Expr) []expr.Expr {
	checked := make([]expr.Expr, len(list))
	for i, e := range list {
		checked[i] = c.Check(e)
	}
	return checked
}

// Type resolves a type.
func (c *Checker) Type(t Type) model.Type {
	switch t := t.(type) {
	case *collectionType:
		return model.CollectionOf(t.kind, c.Type(t.member))
	case *mapType:
		return model.MapOf(c.Type(t.key), c.Type(t.value))
	case *tupleType:
		tuple := &model.Tuple{}
		for _, part := range t.parts {
			if !c.addPart(tuple, part.Name, c.Type(part.Type)) {
				return model.Broken
			}
		}
		return tuple
	case Name:
		at := c.Piece.Span(t.At)
		c.Report.Suggest(at, func() []source.Suggestion { return c.TypesFor(t) })
		found := c.FindType(t)
		if c.Dialect == model.USE && t.Text == model.UnlimitedNatural.String() {
			// USE lets a class have this name, but the built-in type wins.
			return model.UnlimitedNatural
		}
		if found == nil || found == model.Invalid && c.Dialect == model.USE {
			c.unknownType(t)
			return model.Broken
		}
		if symbol, declared := found.(source.Symbol); declared {
			c.Report.Refer(at, symbol)
		}
		return found
	}
	return model.Broken
}

func (c *Checker) addPart(tuple *model.Tuple, name Name, of model.Type) bool {
	if tuple.Part(name.Text) != nil {
		c.fail(c.Piece.Span(name.At), "this tuple already has a part `%s`", name.Text)
		return false
	}
	tuple.Names, tuple.Types = append(tuple.Names, name.Text), append(tuple.Types, of)
	return of != model.Broken
}

// common is the type that holds values of two types. It is nil where USE has none:
// there a collection is not an OclAny.
func (c *Checker) common(a, b model.Type) model.Type {
	if c.Dialect == model.USE {
		x, y := a, b
		for model.IsCollection(x) && model.IsCollection(y) {
			x, y = model.MemberOf(x), model.MemberOf(y)
		}
		if model.IsCollection(x) != model.IsCollection(y) && !model.Conforms(x, y) && !model.Conforms(y, x) {
			return nil
		}
	}
	common := model.Common(a, b)
	if common == model.Any && c.onEclipse() && model.Conforms(a, model.Element) && model.Conforms(b, model.Element) {
		return model.Element
	}
	return common
}

// Unknown reports a name that stands for nothing, unless an earlier error may be the reason.
func (c *Checker) Unknown(name Name, known func() []string, format string, args ...any) {
	if c.Model.Hides(name.Text) || c.Model.Hides(name.Text[strings.LastIndex(name.Text, ":")+1:]) {
		c.Report.Failures++
		return
	}
	if !c.notImported(name) {
		c.Report.Unknown(c.Piece.Span(name.At), known, format, args...)
	}
}

func bad(at source.Span) expr.Expr { return &expr.Bad{Node: node(at, model.Broken)} }

func node(at source.Span, of model.Type) expr.Node { return expr.Node{At: at, Of: of} }

// fail reports a type error.
func (c *Checker) fail(at source.Span, format string, args ...any) expr.Expr {
	c.Report.Errorf(at, source.Type, format, args...)
	return bad(at)
}

func anyBroken(list ...expr.Expr) bool {
	return slices.ContainsFunc(list, func(e expr.Expr) bool { return e.Type() == model.Broken })
}

func excerpt(e expr.Expr) string { return e.Span().Excerpt(50) }
