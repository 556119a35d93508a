package write

import (
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/syntax"
)

// level says how tightly an expression binds.
type level uint8

const (
	loosest level = iota
	or
	and
	xor
	equality
	classification
	order
	sum
	product
	prefix
	postfix
)

var infixes = map[expr.Op]struct {
	sign  string
	level level
}{
	expr.Or: {"||", or}, expr.And: {"&&", and}, expr.Xor: {"^", xor}, expr.Equal: {"==", equality}, expr.NotEqual: {"!=", equality},
	expr.Less: {"<", order}, expr.LessOrEqual: {"<=", order}, expr.Greater: {">", order}, expr.GreaterOrEqual: {">=", order},
	expr.Add: {"+", sum}, expr.Concat: {"+", sum}, expr.Subtract: {"-", sum},
	expr.Multiply: {"*", product}, expr.Divide: {"/", product}, expr.Div: {"/", product}, expr.Mod: {"%", product},
}

var sequenceFunctions = map[expr.Op]string{
	expr.Size: "size", expr.IsEmpty: "isEmpty", expr.NotEmpty: "notEmpty", expr.Includes: "includes", expr.Excludes: "excludes",
	expr.IncludesAll: "includesAll", expr.ExcludesAll: "excludesAll", expr.Count: "count", expr.Union: "union",
	expr.Intersection: "intersection", expr.Difference: "difference", expr.Including: "including", expr.Append: "including",
	expr.Excluding: "excluding", expr.First: "first", expr.Last: "last",
}

var primitiveFunctions = map[expr.Op]string{
	expr.Abs: "Abs", expr.Min: "Min", expr.Max: "Max", expr.Floor: "Floor",
	expr.Round: "Round", expr.Length: "Size", expr.Substring: "Substring",
}

func (p *printer) at(least level, e expr.Expr) string {
	text, own := p.write(e)
	if own < least {
		return "(" + text + ")"
	}
	return text
}

func (p *printer) list(list []expr.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.at(loosest, e)
	}
	return strings.Join(texts, ", ")
}

// quoted gives the operation's own text for what the core spells out in another way, or "".
func (p *printer) quoted(e expr.Expr) string {
	at := e.Span()
	if !at.Known() || at.File != p.body.File || !p.body.Touches(at.Start) || strings.HasSuffix(at.Text(), ";") {
		return ""
	}
	switch e := e.(type) {
	case *expr.If, *expr.Let, *expr.Opaque:
		return repair.Balanced(at).Text()
	case *expr.Var:
		// The text of a call or a creation would do its work again.
		if repair.IsTemporary(e.Variable) && !strings.Contains(at.Text(), "(") {
			return at.Text()
		}
	}
	return ""
}

func (p *printer) write(e expr.Expr) (string, level) {
	if text := p.quoted(e); strings.Contains(text, " ") {
		return text, loosest
	} else if text != "" {
		return text, postfix
	}
	switch e := e.(type) {
	case *expr.Literal:
		return literal(e.Value)
	case *expr.Var:
		if repair.VariableName(e.Variable) == "self" && e.Variable.Slot == 0 {
			return p.self, postfix
		} else if !repair.IsTemporary(e.Variable) {
			return syntax.Quote(e.Variable.Name), postfix
		}
	case *expr.Attribute:
		return p.at(postfix, e.Source) + "." + syntax.Quote(e.Property.Name), postfix
	case *expr.Navigate:
		if len(e.Qualifiers) == 0 {
			return p.at(postfix, e.Source) + "." + syntax.Quote(e.Role.Name), postfix
		}
	case *expr.Call:
		return p.at(postfix, e.Source) + "." + syntax.Quote(e.Operation.Name) + "(" + p.list(e.Arguments) + ")", postfix
	case *expr.AllInstances:
		return syntax.Quote(e.Class.Name) + ".allInstances()", postfix
	case *expr.TypeTest:
		if e.Op == expr.AsType || e.Op == expr.SelectByKind {
			return "(" + syntax.Quote(e.Target.String()) + ")" + p.at(postfix, e.Source), prefix
		} else if sign := map[expr.Op]string{expr.IsKindOf: " instanceof ", expr.IsTypeOf: " hastype "}[e.Op]; sign != "" {
			return p.at(postfix, e.Source) + sign + syntax.Quote(e.Target.String()), classification
		}
	case *expr.If:
		return p.definite(or, e.Condition) + " ? " + p.at(or, e.Then) + " : " + p.at(or, e.Else), loosest
	case *expr.Collection:
		return p.collection(e), postfix
	case *expr.Loop:
		return p.loop(e)
	case *expr.Apply:
		return p.apply(e)
	}
	return p.fail(), postfix
}

func literal(v value.Value) (string, level) {
	switch v := v.(type) {
	case nil:
		return "null", postfix
	case value.String:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(string(v)) + `"`, postfix
	case value.Enum:
		return syntax.Quote(v.Enum.Name) + "::" + syntax.Quote(v.Name), postfix
	}
	text := value.Format(v)
	if value.IsRecurring(v) {
		// A quotient of two integers would be an integer.
		return "(" + text + ".0)", postfix
	}
	if strings.HasPrefix(text, "-") {
		return text, prefix
	}
	return text, postfix
}

func (p *printer) collection(e *expr.Collection) string {
	if len(e.Items) == 0 {
		return "null"
	}
	items := make([]string, len(e.Items))
	for i, item := range e.Items {
		items[i] = p.at(loosest, item.First)
		if item.Last != nil {
			items[i] += ".." + p.at(loosest, item.Last)
		}
	}
	return syntax.Quote(model.MemberOf(e.Of).String()) + "[]{" + strings.Join(items, ", ") + "}"
}

func (p *printer) loop(e *expr.Loop) (string, level) {
	over := p.at(postfix, e.Source)
	if feature := repair.FeatureOf(e); feature != "" && e.Kind == expr.Collect {
		return over + "." + syntax.Quote(feature), postfix
	}
	each, body := syntax.Quote(e.Variables[0].Name), e.Body
	if len(e.Variables) > 1 {
		inner := *e
		inner.Variables = e.Variables[1:]
		body = &inner
	}
	expansion := func(kind string) string { return over + "->" + kind + " " + each + " (" + p.at(loosest, body) + ")" }
	switch e.Kind {
	case expr.ForAll, expr.Exists, expr.One, expr.Select, expr.Reject, expr.Collect, expr.IsUnique:
		return expansion(e.Kind.String()), postfix
	case expr.Any:
		return expansion("select") + "->first()", postfix
	case expr.Closure:
		if p.sheet {
			return over + "->closure(" + each + " | " + p.at(loosest, body) + ")", postfix
		}
	}
	return p.fail(), postfix
}

func (p *printer) apply(e *expr.Apply) (string, level) {
	first, last := e.Arguments[0], e.Arguments[len(e.Arguments)-1]
	library := first.Type().String() + "Functions::"
	if e.Op == expr.Divide && first.Type() == model.Integer && last.Type() == model.Integer {
		return library + "ToReal(" + p.at(loosest, first) + ") / " + p.at(prefix, last), product
	}
	if infix, ok := infixes[e.Op]; ok {
		left := infix.level
		if left == equality || left == order {
			left++
		}
		right := infix.level + 1
		if e.Op == expr.Or {
			// Not every reader knows that `&&` binds more tightly.
			right = xor
			if repair.Operands(first, expr.And) != nil {
				left = xor
			}
		}
		if e.Op == expr.And || e.Op == expr.Or || e.Op == expr.Xor {
			return p.definite(left, first) + " " + infix.sign + " " + p.definite(right, last), infix.level
		}
		return p.at(left, first) + " " + infix.sign + " " + p.at(right, last), infix.level
	}
	if function := sequenceFunctions[e.Op]; function != "" {
		return p.at(postfix, first) + "->" + function + "(" + p.list(e.Arguments[1:]) + ")", postfix
	}
	if function := primitiveFunctions[e.Op]; function != "" {
		return library + function + "(" + p.list(e.Arguments) + ")", postfix
	}
	switch e.Op {
	case expr.AsSingleton, expr.Convert, expr.Flatten:
		return p.write(first)
	case expr.Not:
		return "!" + p.at(postfix, first), prefix
	case expr.Negate:
		return "-" + p.at(postfix, first), prefix
	case expr.Implies:
		return p.write(repair.Any(append([]expr.Expr{repair.Not(first)}, repair.Disjuncts(last)...)...))
	case expr.IsDefined:
		return p.at(order, first) + " != null", equality
	case expr.IsUndefined:
		return p.at(order, first) + " == null", equality
	case expr.At:
		return p.at(postfix, first) + "[" + p.at(loosest, last) + "]", postfix
	case expr.Sum:
		zero := map[bool]string{false: "0", true: "0.0"}[e.Of == model.Real]
		return "(" + p.at(postfix, first) + "->reduce " + e.Of.String() + "Functions::'+' ?? " + zero + ")", postfix
	}
	return p.fail(), postfix
}
