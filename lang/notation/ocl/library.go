package ocl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// signature describes an operation of the standard library.
type signature struct {
	op    expr.Op
	arity int
	rule  rule
	// standardOnly marks what USE lacks.
	standardOnly bool
	// spell, if set, writes an operation of one argument in terms of others.
	spell func(c *Checker, receiver, argument expr.Expr, result expr.Node) expr.Expr
}

// rule gives an operation's result type, or nil if the types do not fit.
type rule func(c *Checker, receiver model.Type, arguments []model.Type) model.Type

type library map[string]signature

// fixed describes an operation whose types do not depend on its receiver's.
func fixed(op expr.Op, result model.Type, parameters ...model.Type) signature {
	return signature{op: op, arity: len(parameters), rule: func(_ *Checker, _ model.Type, arguments []model.Type) model.Type {
		for i, parameter := range parameters {
			if !model.Conforms(arguments[i], parameter) {
				return nil
			}
		}
		return result
	}}
}

func ruled(op expr.Op, arity int, r rule) signature { return signature{op: op, arity: arity, rule: r} }

func notInUSE(s signature) signature {
	s.standardOnly = true
	return s
}

func when(fits bool, result model.Type) model.Type {
	if fits {
		return result
	}
	return nil
}

var anyLibrary = library{
	"isDefined":      fixed(expr.IsDefined, model.Boolean),
	"isUndefined":    fixed(expr.IsUndefined, model.Boolean),
	"oclIsUndefined": fixed(expr.IsUndefined, model.Boolean),
	"oclIsNew":       fixed(expr.IsNew, model.Boolean),
	"oclIsInvalid":   notInUSE(fixed(expr.IsInvalid, model.Boolean)),
	"oclType":        notInUSE(fixed(expr.TypeOf, model.Classifier)),
	"oclAsSet": notInUSE(ruled(expr.AsSingleton, 0, func(_ *Checker, receiver model.Type, _ []model.Type) model.Type {
		return model.CollectionOf(model.Set, receiver)
	})),
	"toString": ruled(expr.ToString, 0, func(c *Checker, receiver model.Type, _ []model.Type) model.Type {
		_, isEnum := receiver.(*model.Enum)
		return when(c.Dialect == model.OCL || isEnum || receiver == model.Boolean || model.IsNumber(receiver), model.String)
	}),
	"useToId": ruled(expr.NameOf, 0, func(_ *Checker, receiver model.Type, _ []model.Type) model.Type {
		class, ok := receiver.(*model.Class)
		return when(ok && class.Kind == model.PlainClass, model.String)
	}),
}

var classifierLibrary = library{
	"name":       fixed(expr.ToString, model.String),
	"conformsTo": fixed(expr.ConformsTo, model.Boolean, model.Classifier),
}

var numberLibrary = library{
	"abs":       ruled(expr.Abs, 0, widestNumber),
	"floor":     fixed(expr.Floor, model.Integer),
	"round":     fixed(expr.Round, model.Integer),
	"min":       ruled(expr.Min, 1, widestNumber),
	"max":       ruled(expr.Max, 1, widestNumber),
	"div":       ruled(expr.Div, 1, integersOnly),
	"mod":       ruled(expr.Mod, 1, integersOnly),
	"pow":       fixed(expr.Power, model.Real, model.Real),
	"sqrt":      fixed(expr.SquareRoot, model.Real),
	"toInteger": notInUSE(ruled(expr.NaturalToInteger, 0, integersOnly)),
}

func widestNumber(c *Checker, receiver model.Type, arguments []model.Type) model.Type {
	if len(arguments) == 0 {
		return arithmetic(receiver, receiver)
	}
	return when(c.isNumber(arguments[0]), arithmetic(receiver, arguments[0]))
}

func integersOnly(c *Checker, receiver model.Type, arguments []model.Type) model.Type {
	return when(widestNumber(c, receiver, arguments) == model.Integer, model.Integer)
}

var sequenceOfStrings = model.CollectionOf(model.Sequence, model.String)

var stringLibrary = library{
	"size":             fixed(expr.Length, model.Integer),
	"concat":           fixed(expr.Concat, model.String, model.String),
	"substring":        fixed(expr.Substring, model.String, model.Integer, model.Integer),
	"at":               fixed(expr.CharacterAt, model.String, model.Integer),
	"characters":       fixed(expr.Characters, sequenceOfStrings),
	"indexOf":          fixed(expr.Find, model.Integer, model.String),
	"toUpper":          fixed(expr.ToUpper, model.String),
	"toUpperCase":      fixed(expr.ToUpper, model.String),
	"toLower":          fixed(expr.ToLower, model.String),
	"toLowerCase":      fixed(expr.ToLower, model.String),
	"equalsIgnoreCase": fixed(expr.EqualsIgnoreCase, model.Boolean, model.String),
	"toInteger":        fixed(expr.ToInteger, model.Integer),
	"toReal":           fixed(expr.ToReal, model.Real),
	"toBoolean":        fixed(expr.ToBoolean, model.Boolean),
	"split":            fixed(expr.Split, sequenceOfStrings, model.String),
	"startsWith":       fixed(expr.StartsWith, model.Boolean, model.String),
	"endsWith":         notInUSE(fixed(expr.EndsWith, model.Boolean, model.String)),
	"lastIndexOf":      notInUSE(fixed(expr.FindLast, model.Integer, model.String)),
	"trim":             notInUSE(fixed(expr.Trim, model.String)),
	"compareTo":        notInUSE(fixed(expr.CompareTexts, model.Integer, model.String)),
	"matches":          notInUSE(fixed(expr.Matches, model.Boolean, model.String)),
	"replaceAll":       notInUSE(fixed(expr.ReplaceAll, model.String, model.String, model.String)),
	"replaceFirst":     notInUSE(fixed(expr.ReplaceFirst, model.String, model.String, model.String)),
	"substituteAll":    notInUSE(fixed(expr.SubstituteAll, model.String, model.String, model.String)),
	"substituteFirst":  notInUSE(fixed(expr.SubstituteFirst, model.String, model.String, model.String)),
	"tokenize":         notInUSE(fixed(expr.Tokenize, sequenceOfStrings, model.String)),
}

// collectionRule is a rule whose receiver is a collection.
type collectionRule func(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type

func onCollection(op expr.Op, arity int, r collectionRule) signature {
	return ruled(op, arity, func(c *Checker, receiver model.Type, arguments []model.Type) model.Type {
		return r(c, receiver.(*model.Collection), arguments)
	})
}

// onOrdered describes an operation of sequences and ordered sets whose first arguments are positions.
func onOrdered(op expr.Op, positions, arity int, r collectionRule) signature {
	return onCollection(op, arity, func(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
		for _, position := range arguments[:positions] {
			if !model.Conforms(position, model.Integer) {
				return nil
			}
		}
		return when(receiver.Kind.Ordered(), r(c, receiver, arguments[positions:]))
	})
}

var collectionLibrary = library{
	"size":                fixed(expr.Size, model.Integer),
	"isEmpty":             fixed(expr.IsEmpty, model.Boolean),
	"notEmpty":            fixed(expr.NotEmpty, model.Boolean),
	"includes":            onCollection(expr.Includes, 1, seeking(model.Boolean)),
	"excludes":            onCollection(expr.Excludes, 1, seeking(model.Boolean)),
	"count":               onCollection(expr.Count, 1, seeking(model.Integer)),
	"includesAll":         onCollection(expr.IncludesAll, 1, seekingAll),
	"excludesAll":         onCollection(expr.ExcludesAll, 1, seekingAll),
	"sum":                 onCollection(expr.Sum, 0, sumOf),
	"min":                 onCollection(expr.Least, 0, extremeOf),
	"max":                 onCollection(expr.Greatest, 0, extremeOf),
	"product":             onCollection(expr.Product, 1, productOf),
	"single":              onCollection(expr.Single, 0, memberOf),
	"asSet":               onCollection(expr.Convert, 0, convertedTo(model.Set)),
	"asBag":               onCollection(expr.Convert, 0, convertedTo(model.Bag)),
	"asSequence":          onCollection(expr.Convert, 0, convertedTo(model.Sequence)),
	"asOrderedSet":        onCollection(expr.Convert, 0, convertedTo(model.OrderedSet)),
	"flatten":             onCollection(expr.Flatten, 0, flattenedOf),
	"union":               onCollection(expr.Union, 1, unionOf),
	"intersection":        onCollection(expr.Intersection, 1, intersectionOf),
	"symmetricDifference": onCollection(expr.SymmetricDifference, 1, symmetricDifferenceOf),
	"including":           onCollection(expr.Including, 1, widened),
	"excluding": onCollection(expr.Excluding, 1, func(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
		return seeking(receiver)(c, receiver, arguments)
	}),
	"includingAll":  spelt(onCollection(expr.Union, 1, widenedByAll), includingAll),
	"excludingAll":  spelt(onCollection(expr.ExcludesAll, 1, narrowedByAll), excludingAll),
	"appendAll":     spelt(onOrdered(expr.Union, 0, 1, widenedByAll), appendAll),
	"prependAll":    spelt(onOrdered(expr.Union, 0, 1, widenedByAll), prependAll),
	"append":        onOrdered(expr.Append, 0, 1, widened),
	"prepend":       onOrdered(expr.Prepend, 0, 1, widened),
	"insertAt":      onOrdered(expr.InsertAt, 1, 2, widened),
	"subSequence":   onOrdered(expr.Slice, 2, 2, unchanged),
	"subOrderedSet": onOrdered(expr.Slice, 2, 2, unchanged),
	"at":            onOrdered(expr.At, 1, 1, memberOf),
	"indexOf":       onOrdered(expr.IndexOf, 0, 1, seeking(model.Integer)),
	"first":         onOrdered(expr.First, 0, 0, memberOf),
	"last":          onOrdered(expr.Last, 0, 0, memberOf),
	"reverse":       onOrdered(expr.Reverse, 0, 0, unchanged),
	// Any order is a right answer to shuffle, and this one is the same in every run.
	"shuffle": onOrdered(expr.Convert, 0, 0, unchanged),
}

func unchanged(_ *Checker, receiver *model.Collection, _ []model.Type) model.Type { return receiver }

func memberOf(_ *Checker, receiver *model.Collection, _ []model.Type) model.Type {
	return receiver.Member
}

func seeking(result model.Type) collectionRule {
	return func(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
		return when(c.common(receiver.Member, arguments[0]) != nil, result)
	}
}

func seekingAll(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	_, member := c.combined(receiver, arguments[0])
	return when(member != nil, model.Boolean)
}

func sumOf(_ *Checker, receiver *model.Collection, _ []model.Type) model.Type {
	return when(model.Conforms(receiver.Member, model.Real), arithmetic(receiver.Member, model.Integer))
}

func extremeOf(_ *Checker, receiver *model.Collection, _ []model.Type) model.Type {
	return when(model.Conforms(receiver.Member, model.Real) || receiver.Member == model.String, receiver.Member)
}

func productOf(_ *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	pair := &model.Tuple{Names: []string{"first", "second"}, Types: []model.Type{receiver.Member, model.MemberOf(arguments[0])}}
	return when(model.IsCollection(arguments[0]), model.CollectionOf(model.Set, pair))
}

func convertedTo(kind model.Kind) collectionRule {
	return func(_ *Checker, receiver *model.Collection, _ []model.Type) model.Type {
		return model.CollectionOf(kind, receiver.Member)
	}
}

func flattenedOf(c *Checker, receiver *model.Collection, _ []model.Type) model.Type {
	return model.CollectionOf(receiver.Kind, c.flattened(receiver.Member))
}

func widened(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	if member := c.common(receiver.Member, arguments[0]); member != nil {
		return model.CollectionOf(receiver.Kind, member)
	}
	return nil
}

// combined gives the kind of a second collection and the type of the members of both, which is nil if they do not fit.
func (c *Checker) combined(receiver *model.Collection, other model.Type) (model.Kind, model.Type) {
	if other == model.Void || other == model.Invalid {
		return receiver.Kind, receiver.Member
	}
	if second, ok := other.(*model.Collection); ok {
		return second.Kind, c.common(receiver.Member, second.Member)
	}
	return model.AnyKind, nil
}

func unionOf(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	kind, member := c.combined(receiver, arguments[0])
	switch {
	case member == nil || c.Dialect == model.USE && kind.Ordered() != receiver.Kind.Ordered():
		return nil
	case kind != receiver.Kind:
		kind = model.KindOf(kind.Ordered() && receiver.Kind.Ordered(), kind.Unique() && receiver.Kind.Unique())
	}
	return model.CollectionOf(kind, member)
}

func intersectionOf(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	kind, member := c.combined(receiver, arguments[0])
	if member == nil {
		return nil
	}
	return model.CollectionOf(model.KindOf(false, kind.Unique() || receiver.Kind.Unique()), member)
}

func symmetricDifferenceOf(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	kind, member := c.combined(receiver, arguments[0])
	if member == nil || !kind.Unique() || !receiver.Kind.Unique() {
		return nil
	}
	return model.CollectionOf(model.Set, member)
}

func spelt(s signature, spell func(c *Checker, receiver, argument expr.Expr, result expr.Node) expr.Expr) signature {
	s.spell = spell
	return notInUSE(s)
}

func widenedByAll(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	if _, member := c.combined(receiver, arguments[0]); member != nil {
		return model.CollectionOf(receiver.Kind, member)
	}
	return nil
}

func narrowedByAll(c *Checker, receiver *model.Collection, arguments []model.Type) model.Type {
	return when(widenedByAll(c, receiver, arguments) != nil, receiver)
}

func includingAll(_ *Checker, receiver, more expr.Expr, result expr.Node) expr.Expr {
	return apply(result.At, result.Of, expr.Union, receiver, converted(more, result.Of.(*model.Collection).Kind))
}

func excludingAll(c *Checker, receiver, unwanted expr.Expr, result expr.Node) expr.Expr {
	if isUnique(result.Of) {
		return apply(result.At, result.Of, expr.Difference, receiver, converted(unwanted, model.Set))
	}
	return c.strictIn(unwanted, result.At, func(unwanted expr.Expr) expr.Expr {
		return c.over(expr.Reject, receiver, result.At, func(each expr.Expr) expr.Expr {
			return apply(result.At, model.Boolean, expr.Includes, unwanted, each)
		})
	})
}

// appendAll moves to the end the members that an OrderedSet has already, as append does.
func appendAll(c *Checker, receiver, more expr.Expr, result expr.Node) expr.Expr {
	if !isUnique(result.Of) {
		return includingAll(c, receiver, more, result)
	}
	return c.hold(more, result.At, func(more expr.Expr) expr.Expr {
		return includingAll(c, excludingAll(c, receiver, more, result), more, result)
	})
}

func prependAll(c *Checker, receiver, more expr.Expr, result expr.Node) expr.Expr {
	return includingAll(c, converted(more, result.Of.(*model.Collection).Kind), receiver, result)
}
