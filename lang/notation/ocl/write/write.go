// Package write prints the core's expressions as OCL, with no more parentheses
// than it needs. It must not know why they are printed, or any statement.
package write

import (
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Level says how tightly an expression binds.
type Level uint8

// The levels, loosest first. OCL's versions rank `and`, `or` and `xor` differently, so a mix always gets parentheses.
const (
	Loosest Level = iota
	Or
	And
	equality
	order
	sum
	product
	prefix
	postfix
)

var infixes = map[expr.Op]struct {
	sign        string
	own, sides  Level
	leftGrouped bool
}{
	expr.Implies: {"implies", Loosest, Or, false}, expr.Xor: {"xor", Loosest, equality, false},
	expr.Or: {"or", Or, equality, true}, expr.And: {"and", And, And, true},
	expr.Equal: {"=", equality, sum, false}, expr.NotEqual: {"<>", equality, sum, false},
	expr.Less: {"<", order, sum, false}, expr.LessOrEqual: {"<=", order, sum, false},
	expr.Greater: {">", order, sum, false}, expr.GreaterOrEqual: {">=", order, sum, false},
	expr.Add: {"+", sum, product, true}, expr.Subtract: {"-", sum, product, true}, expr.Difference: {"-", sum, product, true},
	expr.Multiply: {"*", product, prefix, true}, expr.Divide: {"/", product, prefix, true},
}

var names = map[expr.Op]string{
	expr.IsUndefined: "oclIsUndefined", expr.IsInvalid: "oclIsInvalid", expr.ToString: "toString",
	expr.Div: "div", expr.Mod: "mod", expr.Abs: "abs", expr.Floor: "floor", expr.Round: "round", expr.Min: "min", expr.Max: "max",
	expr.Power: "pow", expr.SquareRoot: "sqrt", expr.Length: "size", expr.Concat: "concat", expr.Substring: "substring",
	expr.CharacterAt: "at", expr.Characters: "characters", expr.Find: "indexOf", expr.ToUpper: "toUpperCase", expr.ToLower: "toLowerCase",
	expr.EqualsIgnoreCase: "equalsIgnoreCase", expr.ToInteger: "toInteger", expr.ToReal: "toReal", expr.ToBoolean: "toBoolean",
	expr.Sine: "sin", expr.Cosine: "cos", expr.Tangent: "tan", expr.ArcSine: "asin", expr.ArcCosine: "acos", expr.ArcTangent: "atan",
	expr.Logarithm: "log", expr.NormalBelow: "cdf01",
	expr.StartsWith: "startsWith", expr.EndsWith: "endsWith", expr.FindLast: "lastIndexOf", expr.Trim: "trim", expr.CompareTexts: "compareTo",
	expr.Matches: "matches", expr.ReplaceAll: "replaceAll", expr.ReplaceFirst: "replaceFirst",
	expr.SubstituteAll: "substituteAll", expr.SubstituteFirst: "substituteFirst",
	expr.Size: "size", expr.IsEmpty: "isEmpty", expr.NotEmpty: "notEmpty", expr.Includes: "includes", expr.Excludes: "excludes",
	expr.IncludesAll: "includesAll", expr.ExcludesAll: "excludesAll", expr.Count: "count", expr.Sum: "sum", expr.Least: "min",
	expr.Greatest: "max", expr.Flatten: "flatten", expr.Union: "union", expr.Intersection: "intersection",
	expr.SymmetricDifference: "symmetricDifference", expr.Including: "including", expr.Excluding: "excluding", expr.Append: "append",
	expr.Prepend: "prepend", expr.InsertAt: "insertAt", expr.At: "at", expr.IndexOf: "indexOf", expr.First: "first", expr.Last: "last",
	expr.Reverse: "reverse", expr.IsKindOf: ".oclIsKindOf", expr.IsTypeOf: ".oclIsTypeOf", expr.AsType: ".oclAsType",
	expr.SelectByKind: "->selectByKind", expr.SelectByType: "->selectByType",
}

// Expr writes an expression for a place that needs at least some level.
func Expr(e expr.Expr, dialect model.Dialect, least Level) (string, error) {
	p := &printer{dialect: dialect}
	text := p.at(least, e)
	return text, p.err
}

// Precondition declares a precondition beside the postconditions of a contract, or else at the end of an OCL document.
func Precondition(document *source.File, op *model.Operation, pre *repair.Precondition) (source.Edit, string, error) {
	if op.Body == nil {
		condition, err := Expr(pre.Condition, op.Post[0].Code.Dialect, Loosest)
		if edit, placed := repair.BeforePost(op, "pre "+pre.Name+": "+condition); placed {
			return edit, condition, err
		}
	}
	if document == nil || op.Owner == nil {
		return source.Edit{}, "", repair.ErrNoSyntax
	}
	condition, err := Expr(pre.Condition, model.OCL, Loosest)
	lines := []repair.Line{{Text: "context " + op.Signature()}, {Depth: 1, Text: "pre " + pre.Name + ": " + condition}}
	return repair.Appendix(document, lines), condition, err
}

type printer struct {
	dialect model.Dialect
	err     error
}

func (p *printer) at(least Level, e expr.Expr) string {
	text, level := p.write(e)
	if level < least {
		return "(" + text + ")"
	}
	return text
}

func (p *printer) list(list []expr.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.at(Loosest, e)
	}
	return strings.Join(texts, ", ")
}

func (p *printer) write(e expr.Expr) (string, Level) {
	switch e := e.(type) {
	case *expr.Literal:
		return literal(e.Value)
	case *expr.Var:
		if !repair.IsTemporary(e.Variable) {
			return repair.VariableName(e.Variable), postfix
		}
	case *expr.Attribute:
		return p.at(postfix, e.Source) + "." + e.Property.Name, postfix
	case *expr.Navigate:
		if len(e.Qualifiers) > 0 {
			return p.at(postfix, e.Source) + "." + e.Role.Name + "[" + p.list(e.Qualifiers) + "]", postfix
		}
		return p.at(postfix, e.Source) + "." + e.Role.Name, postfix
	case *expr.Part:
		if e.Name != model.MapKey && e.Name != model.MapValue {
			return p.at(postfix, e.Source) + "." + e.Name, postfix
		}
	case *expr.Call:
		if _, constant := e.Source.(*expr.Literal); constant && e.Source.Span().Text() == "" {
			return e.Operation.FullName() + "(" + p.list(e.Arguments) + ")", postfix
		}
		return p.at(postfix, e.Source) + "." + e.Operation.Name + "(" + p.list(e.Arguments) + ")", postfix
	case *expr.AllInstances:
		return e.Class.Name + ".allInstances()", postfix
	case *expr.TypeTest:
		return p.at(postfix, e.Source) + names[e.Op] + "(" + e.Target.String() + ")", postfix
	case *expr.If:
		return "if " + p.at(Loosest, e.Condition) + " then " + p.at(Loosest, e.Then) + " else " + p.at(Loosest, e.Else) + " endif", prefix
	case *expr.Collection:
		return p.collection(e), postfix
	case *expr.Loop:
		return p.loop(e), postfix
	case *expr.Apply:
		return p.apply(e)
	}
	p.err = repair.ErrNoSyntax
	return "", postfix
}

func literal(v value.Value) (string, Level) {
	switch v := v.(type) {
	case nil:
		return "null", postfix
	case value.String:
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(string(v)) + "'", postfix
	case value.Enum:
		return v.Signature(), postfix
	}
	text := value.Format(v)
	if strings.HasPrefix(text, "-") || value.IsRecurring(v) {
		return text, sum
	}
	return text, postfix
}

func (p *printer) collection(e *expr.Collection) string {
	items := make([]string, len(e.Items))
	for i, item := range e.Items {
		items[i] = p.at(Loosest, item.First)
		if item.Last != nil {
			items[i] += ".." + p.at(Loosest, item.Last)
		}
	}
	return e.Kind.String() + "{" + strings.Join(items, ", ") + "}"
}

func (p *printer) loop(e *expr.Loop) string {
	over := p.at(postfix, e.Source)
	if repair.Operands(e.Source, expr.AsSingleton) != nil && p.dialect == model.USE && !strings.HasSuffix(over, "}") {
		over += "->asSet()"
	}
	if feature := repair.FeatureOf(e); feature != "" && e.Kind == expr.Collect {
		return over + "." + feature
	} else if feature != "" {
		return over + "->" + e.Kind.String() + "(" + feature + ")"
	}
	variables := make([]string, len(e.Variables))
	for i, v := range e.Variables {
		variables[i] = v.Name
	}
	declared := strings.Join(variables, ", ")
	if e.Accumulator != nil {
		declared += "; " + e.Accumulator.Signature() + " = " + p.at(Loosest, e.Init)
	}
	return over + "->" + e.Kind.String() + "(" + declared + " | " + p.at(Loosest, e.Body) + ")"
}

func (p *printer) apply(e *expr.Apply) (string, Level) {
	first := e.Arguments[0]
	if infix, ok := infixes[e.Op]; ok {
		left := infix.sides
		if infix.leftGrouped && (infix.own > And || repair.Operands(first, e.Op) != nil) {
			left = infix.own
		}
		return p.at(left, first) + " " + infix.sign + " " + p.at(infix.sides, e.Arguments[1]), infix.own
	}
	_, navigates := first.(*expr.Navigate)
	switch use := p.dialect == model.USE; {
	case e.Op == expr.Not:
		return "not " + p.at(postfix, first), prefix
	case e.Op == expr.Negate:
		return "-" + p.at(postfix, first), prefix
	case e.Op == expr.AsSingleton && use && !navigates:
		return "Set{" + p.at(Loosest, first) + "}", postfix
	case e.Op == expr.AsSingleton:
		return p.write(first)
	case e.Op == expr.IsDefined && use:
		return p.at(postfix, first) + ".isDefined()", postfix
	case e.Op == expr.IsUndefined && use:
		return p.at(postfix, first) + ".isUndefined()", postfix
	case e.Op == expr.IsDefined:
		return "not " + p.at(postfix, first) + ".oclIsUndefined()", prefix
	case e.Op == expr.Div && use:
		return p.at(product, first) + " div " + p.at(prefix, e.Arguments[1]), product
	}
	name, link := names[e.Op], "."
	if to, ok := e.Of.(*model.Collection); ok && e.Op == expr.Convert {
		name = "as" + to.Kind.String()
	}
	if name == "" {
		p.err = repair.ErrNoSyntax
	}
	if e.Op.OnCollections() {
		link = "->"
	}
	return p.at(postfix, first) + link + name + "(" + p.list(e.Arguments[1:]) + ")", postfix
}
