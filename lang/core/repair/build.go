package repair

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// The expressions made here have no place, since no text says them yet.

func typed(of model.Type) expr.Node { return expr.Node{Of: of} }

// The constants.
var (
	True  expr.Expr = &expr.Literal{Node: typed(model.Boolean), Value: value.True}
	False expr.Expr = &expr.Literal{Node: typed(model.Boolean), Value: value.False}
	Null  expr.Expr = &expr.Literal{Node: typed(model.Void)}
)

// Integer makes a number.
func Integer(n int) expr.Expr { return &expr.Literal{Node: typed(model.Integer), Value: value.Int(n)} }

// NewVariable makes a variable that is in no frame.
func NewVariable(name string, of model.Type) *model.Variable {
	return &model.Variable{Named: model.Named{Name: name}, Type: of, Slot: -1}
}

// Self is the receiver of an operation of a class.
func Self(class *model.Class) expr.Expr {
	return Read(&model.Variable{Named: model.Named{Name: "self"}, Type: class})
}

// Read reads a variable.
func Read(v *model.Variable) expr.Expr { return &expr.Var{Node: typed(v.Type), Variable: v} }

// Apply applies an operation of the standard library.
func Apply(of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: typed(of), Op: op, Arguments: arguments}
}

// Test applies an operation that gives a Boolean.
func Test(op expr.Op, arguments ...expr.Expr) expr.Expr {
	return Apply(model.Boolean, op, arguments...)
}

// All joins conditions with `and`.
func All(conditions ...expr.Expr) expr.Expr { return join(expr.And, True, conditions) }

// Any joins conditions with `or`.
func Any(conditions ...expr.Expr) expr.Expr { return join(expr.Or, False, conditions) }

func join(op expr.Op, none expr.Expr, conditions []expr.Expr) expr.Expr {
	if len(conditions) == 0 {
		return none
	}
	joined := conditions[0]
	for _, next := range conditions[1:] {
		joined = Test(op, joined, next)
	}
	return joined
}

// Operands gives the arguments of an expression that applies op, or nil.
func Operands(e expr.Expr, op expr.Op) []expr.Expr {
	if apply, ok := e.(*expr.Apply); ok && apply.Op == op {
		return apply.Arguments
	}
	return nil
}

// Conjuncts takes a condition apart at `and`.
func Conjuncts(e expr.Expr) []expr.Expr {
	if both := Operands(e, expr.And); both != nil {
		return slices.Concat(Conjuncts(both[0]), Conjuncts(both[1]))
	}
	return []expr.Expr{e}
}

// Disjuncts takes a condition apart at `or`.
func Disjuncts(e expr.Expr) []expr.Expr {
	if both := Operands(e, expr.Or); both != nil {
		return slices.Concat(Disjuncts(both[0]), Disjuncts(both[1]))
	}
	return []expr.Expr{e}
}

// IsKindOf tests an object's class.
func IsKindOf(object expr.Expr, class *model.Class) expr.Expr {
	return &expr.TypeTest{Node: typed(model.Boolean), Op: expr.IsKindOf, Source: object, Target: class}
}

// As gives an object as one of a class, with a cast if its type does not say so.
func As(object expr.Expr, class *model.Class) expr.Expr {
	if model.Conforms(object.Type(), class) {
		return object
	}
	return &expr.TypeTest{Node: typed(class), Op: expr.AsType, Source: object, Target: class}
}

// Uncast gives an object without the casts around it.
func Uncast(object expr.Expr) expr.Expr {
	if cast, ok := object.(*expr.TypeTest); ok && cast.Op == expr.AsType {
		return Uncast(cast.Source)
	}
	return object
}

// Instances gives the objects of a class.
func Instances(class *model.Class) expr.Expr {
	return &expr.AllInstances{Node: typed(model.CollectionOf(model.Set, class)), Class: class}
}

// Get reads an attribute, or follows a binary association to an end.
func Get(object expr.Expr, property *model.Property) expr.Expr {
	if property.Association == nil {
		return &expr.Attribute{Node: typed(property.Type), Source: As(object, property.Owner), Property: property}
	}
	role := property.Role()
	return &expr.Navigate{Node: typed(role.Type()), Source: As(object, property.Opposite().Class()), Role: role}
}

// Members gives a value as a collection.
func Members(e expr.Expr) expr.Expr {
	if model.IsCollection(e.Type()) {
		return e
	}
	return Apply(model.CollectionOf(model.Set, e.Type()), expr.AsSingleton, e)
}

// Size counts the members of a collection, or of a value taken as one.
func Size(e expr.Expr) expr.Expr { return Apply(model.Integer, expr.Size, Members(e)) }

// Quantify makes a ForAll or an Exists.
func Quantify(kind expr.LoopKind, over expr.Expr, each *model.Variable, body expr.Expr) expr.Expr {
	return &expr.Loop{Node: typed(model.Boolean), Kind: kind, Source: Members(over), Variables: []*model.Variable{each}, Body: body}
}

// Choose makes a conditional expression.
func Choose(condition, then, otherwise expr.Expr) expr.Expr {
	return &expr.If{Node: typed(model.Common(then.Type(), otherwise.Type())), Condition: condition, Then: then, Else: otherwise}
}

// Opposite holds the test that is true where another is false, for defined operands.
var Opposite = map[expr.Op]expr.Op{
	expr.Equal: expr.NotEqual, expr.NotEqual: expr.Equal, expr.Less: expr.GreaterOrEqual, expr.GreaterOrEqual: expr.Less,
	expr.Greater: expr.LessOrEqual, expr.LessOrEqual: expr.Greater, expr.IsEmpty: expr.NotEmpty, expr.NotEmpty: expr.IsEmpty,
	expr.Includes: expr.Excludes, expr.Excludes: expr.Includes, expr.IsDefined: expr.IsUndefined, expr.IsUndefined: expr.IsDefined,
}

// Mirrored holds the comparison that says the same with its sides swapped.
var Mirrored = map[expr.Op]expr.Op{
	expr.Equal: expr.Equal, expr.NotEqual: expr.NotEqual, expr.Less: expr.Greater, expr.Greater: expr.Less,
	expr.LessOrEqual: expr.GreaterOrEqual, expr.GreaterOrEqual: expr.LessOrEqual,
}

// Not denies a condition, with the opposite test if there is one.
func Not(e expr.Expr) expr.Expr {
	if apply, ok := e.(*expr.Apply); ok {
		if opposite, known := Opposite[apply.Op]; known {
			return Test(opposite, apply.Arguments...)
		} else if apply.Op == expr.Not {
			return apply.Arguments[0]
		}
	}
	return Test(expr.Not, e)
}
