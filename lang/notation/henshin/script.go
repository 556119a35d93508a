package henshin

import (
	"math/big"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// script is the JavaScript of an attribute's value or of a condition.
type script struct {
	text   xmi.Value
	tokens []scan.Token
	known  map[string]*parameter
	// placed says that some nested graph has taken the condition.
	placed bool
}

var javaScript = &scan.Lexicon{LineComments: []string{"//"}, Signs: []string{"===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--"}}

// maxTokens bounds the depth of the parser and of every walk of its trees.
const maxTokens = 400

func (r *reader) scan(text xmi.Value) *script {
	s := &script{text: text, known: r.parameters}
	scanner := javaScript.Scan(text.Text)
	// Past maxTokens only the names of parameters matter.
	for token := scanner.Token(); !token.EOF(); token = scanner.Token() {
		if len(s.tokens) <= maxTokens+1 || token.Type == scan.Ident && r.parameters[token.Value] != nil {
			s.tokens = append(s.tokens, token)
		}
	}
	if last := len(s.tokens) - 1; last >= 0 && s.tokens[last].Value == ";" {
		s.tokens = s.tokens[:last]
	}
	return s
}

// only is the text of a script that is one token, or "".
func (s *script) only() string {
	if len(s.tokens) != 1 {
		return ""
	}
	return s.tokens[0].Value
}

func (s *script) parameters() (names []string) {
	for i, token := range s.tokens {
		if s.known[token.Value] != nil && (i == 0 || s.tokens[i-1].Value != ".") {
			names = append(names, token.Value)
		}
	}
	return names
}

// as gives the script's value as one of a type. What goes past literals, parameters and operators has an unknown value.
func (s *script) as(want model.Type, bound bindings) expr.Expr {
	p := &scriptParser{tokens: s.tokens, bound: bound}
	var at source.Span
	if s.text.Present() {
		at = s.text.Embedded().Span(0, len(s.text.Text))
	}
	p.enum, _ = want.(*model.Enum)
	if len(s.tokens) <= maxTokens {
		if parsed := p.conditional(); parsed != nil && len(p.tokens) == 0 {
			if converted := convert(parsed, want); converted != nil {
				expr.Walk(converted, func(e expr.Expr) {
					// The solver names by its text what it cannot express.
					if apply, ok := e.(*expr.Apply); ok {
						apply.At = at
					}
				})
				return converted
			}
		}
	}
	return &expr.Opaque{Node: expr.Node{At: at, Of: want}, Reason: "it is JavaScript that umlls does not run"}
}

func literal(v value.Value) expr.Expr {
	return &expr.Literal{Node: expr.Node{Of: value.TypeOf(v)}, Value: v}
}

// convert gives a value as EMF would store it, or nil.
func convert(e expr.Expr, want model.Type) expr.Expr {
	if model.Conforms(e.Type(), want) {
		return e
	}
	constant, ok := e.(*expr.Literal)
	if !ok {
		if want == model.String {
			return asText(e)
		}
		return nil
	}
	text, isText := constant.Value.(value.String)
	enum, isEnum := want.(*model.Enum)
	switch {
	case want == model.String:
		return asText(e)
	case isText && isEnum && enum.Literal(string(text)) != nil:
		return literal(value.Enum{Literal: enum.Literal(string(text))})
	case isText && want == model.Boolean && (text == "true" || text == "false"):
		return literal(value.Bool(text == "true"))
	case isText && model.IsNumber(want):
		if n, ok := new(big.Int).SetString(string(text), 10); ok {
			return literal(value.Integer(n))
		}
	}
	return nil
}

// asText gives a value as JavaScript joins it to a string, or nil.
func asText(e expr.Expr) expr.Expr {
	text := e
	switch e.Type() {
	case model.String:
	case model.Integer, model.Boolean:
		if constant, ok := e.(*expr.Literal); ok {
			return literal(value.String(value.Rounded(constant.Value)))
		}
		text = repair.Apply(model.String, expr.ToString, e)
	default:
		return nil
	}
	if read, ok := e.(*expr.Attribute); ok && read.Property.Multiplicity.Allows(0) {
		return repair.Choose(repair.Test(expr.IsUndefined, e), literal(value.String("null")), text)
	}
	return text
}

// scriptParser types as it parses. Each method gives nil for what it cannot read.
type scriptParser struct {
	tokens []scan.Token
	bound  bindings
	// enum, if set, has the literals that a bare name may mean.
	enum *model.Enum
}

func (p *scriptParser) accept(signs ...string) string {
	if len(p.tokens) == 0 || !slices.Contains(signs, p.tokens[0].Value) {
		return ""
	}
	sign := p.tokens[0].Value
	p.tokens = p.tokens[1:]
	return sign
}

func (p *scriptParser) conditional() expr.Expr {
	condition := p.binary(0)
	if condition == nil || p.accept("?") == "" {
		return condition
	}
	then := p.conditional()
	if then == nil || p.accept(":") == "" || condition.Type() != model.Boolean {
		return nil
	}
	if otherwise := p.conditional(); otherwise != nil && model.Common(then.Type(), otherwise.Type()) != model.Any {
		return repair.Choose(condition, then, otherwise)
	}
	return nil
}

var levels = [][]string{{"||"}, {"&&"}, {"==", "===", "!=", "!=="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*"}}

var operators = map[string]expr.Op{
	"||": expr.Or, "&&": expr.And,
	"==": expr.Equal, "===": expr.Equal, "!=": expr.NotEqual, "!==": expr.NotEqual,
	"<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	"+": expr.Add, "-": expr.Subtract, "*": expr.Multiply,
}

func (p *scriptParser) binary(level int) expr.Expr {
	if level == len(levels) {
		return p.operand()
	}
	left := p.binary(level + 1)
	for left != nil {
		sign := p.accept(levels[level]...)
		if sign == "" {
			break
		}
		right := p.binary(level + 1)
		if right == nil {
			return nil
		}
		left = apply(operators[sign], left, right)
	}
	return left
}

func apply(op expr.Op, left, right expr.Expr) expr.Expr {
	a, b := left.Type(), right.Type()
	switch {
	case op == expr.And || op == expr.Or:
		if a == model.Boolean && b == model.Boolean {
			return repair.Test(op, left, right)
		}
	case op == expr.Equal || op == expr.NotEqual:
		if model.Conforms(a, b) || model.Conforms(b, a) {
			return repair.Test(op, left, right)
		}
	case op == expr.Add && (a == model.String || b == model.String):
		left, right = asText(left), asText(right)
		if left != nil && right != nil {
			return repair.Apply(model.String, expr.Concat, left, right)
		}
	case !model.IsNumber(a) || !model.IsNumber(b):
	case op >= expr.Add:
		return repair.Apply(model.Common(a, b), op, asNumber(left), asNumber(right))
	default:
		return repair.Test(op, asNumber(left), asNumber(right))
	}
	return nil
}

// asNumber reads null as 0, as JavaScript's arithmetic does.
func asNumber(e expr.Expr) expr.Expr {
	if read, ok := e.(*expr.Attribute); ok && read.Property.Multiplicity.Allows(0) {
		return repair.Choose(repair.Test(expr.IsUndefined, e), repair.Integer(0), e)
	}
	return e
}

func (p *scriptParser) operand() expr.Expr {
	if len(p.tokens) == 0 {
		return nil
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	switch token.Value {
	case "(":
		inner := p.conditional()
		if p.accept(")") != "" {
			return inner
		}
	case "!":
		if inner := p.operand(); inner != nil && inner.Type() == model.Boolean {
			return repair.Test(expr.Not, inner)
		}
	case "-":
		if inner := p.operand(); inner != nil && model.IsNumber(inner.Type()) {
			return repair.Apply(inner.Type(), expr.Negate, asNumber(inner))
		}
	case "true", "false":
		return literal(value.Bool(token.Value == "true"))
	case "null":
		return repair.Null
	default:
		return p.atom(token)
	}
	return nil
}

func (p *scriptParser) atom(token scan.Token) expr.Expr {
	switch token.Type {
	case scan.String, scan.Text:
		return literal(value.String(scan.Unquote(token.Value)))
	case scan.Int:
		if n, ok := new(big.Int).SetString(token.Value, 0); ok {
			return literal(value.Integer(n))
		}
	case scan.Real:
		if n, ok := value.ParseDecimal(token.Value); ok {
			return literal(n)
		}
	case scan.Ident:
		if p.bound[token.Value] == nil && p.enum != nil && p.enum.Literal(token.Value) != nil {
			return literal(value.Enum{Literal: p.enum.Literal(token.Value)})
		}
		return p.bound[token.Value]
	}
	return nil
}
