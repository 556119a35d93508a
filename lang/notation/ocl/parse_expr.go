package ocl

import (
	"cmp"

	"umlls/lang/core/model"
	"umlls/lang/scan"
)

const additive = 7

// precedence is how tightly a binary operator binds, or 0 for any other token.
func (p *parser) precedence() int {
	operator := p.Peek().Value
	if p.dialect == model.OCL {
		operator = cmp.Or(twoValued[operator], operator)
	}
	switch operator {
	case "implies":
		return 1
	case "or", "xor":
		// USE binds xor tighter than or, and the standard the other way round.
		if (operator == "xor") == (p.dialect == model.USE) {
			return 3
		}
		return 2
	case "and":
		return 4
	case "=", "<>":
		return 5
	case "<", ">", "<=", ">=":
		return 6
	case "+", "-":
		return additive
	case "*", "/", "div":
		return 8
	}
	return 0
}

func (p *parser) expression() Expr {
	p.descend()
	defer func() { p.depth-- }()
	if p.At("let") {
		return p.let()
	}
	return p.binary(1)
}

func (p *parser) let() Expr {
	e, start := &let{}, p.Offset()
	// A run of lets is one level of nesting, however long.
	for p.Accept("let") {
		for more := true; more; more = p.Accept(",") {
			p.countOperator()
			e.variables = append(e.variables, p.declaration(true))
		}
		p.Expect("in")
	}
	e.body = p.expression()
	e.Extent = p.since(start)
	return e
}

func (p *parser) binary(loosest int) Expr {
	start := p.Offset()
	left := p.unary()
	for level := p.precedence(); level >= loosest; level = p.precedence() {
		p.countOperator()
		operator := p.Next()
		p.refuseForeignOperator(operator)
		right := p.binary(level + 1)
		left = &operation{p.since(start), operator, []Expr{left, right}}
	}
	p.refuseForeignOperator(*p.Peek())
	return left
}

var foreignOperators = map[string]string{"==": "=", "!=": "<>", "&&": "and", "||": "or", "=>": "implies", "=<": "<="}

// refuseForeignOperator catches the operators of programming languages, which students bring with them.
func (p *parser) refuseForeignOperator(first scan.Token) {
	if first.Type != scan.Sign || len(first.Value) != 1 {
		return
	}
	second := p.Peek()
	if second.Pos.Offset == first.Pos.Offset {
		if first.Value != "!" && first.Value != "&" && first.Value != "|" {
			return
		}
		second = p.Ahead(1)
	}
	if own, foreign := foreignOperators[first.Value+second.Value]; foreign && second.Pos.Offset == first.Pos.Offset+1 {
		first.Value += second.Value
		err := scan.Errorf(first, "OCL has no `%s`; write `%s`", first.Value, own)
		// A word in the place of a sign may need blanks around it.
		err.Mend, err.Sure = own, !scan.IsName(own)
		if first.Value == "=>" {
			err.Message, err.Mend = err.Message+" or `>=`", ""
		}
		p.fail(err)
	}
}

func (p *parser) unary() Expr {
	if !p.At("not") && !p.At("-") && !p.At("+") && !p.atTwoValuedNot() {
		return p.postfix()
	}
	p.descend()
	defer func() { p.depth-- }()
	operator := p.Next()
	operand := p.unary()
	return &operation{p.since(operator.Pos.Offset), operator, []Expr{operand}}
}

func (p *parser) postfix() Expr {
	start := p.Offset()
	e := p.primary()
	for p.At(".") || p.At("->") || p.dialect == model.OCL && (p.At("?.") || p.At("?->")) {
		p.countOperator()
		e = p.access(&Access{Source: e, Link: p.Next()}, start)
	}
	if p.At("^") && p.dialect == model.OCL && p.ahead(1) != "^" && p.ahead(2) == "(" {
		return p.sent(e, start)
	}
	if p.At("^") {
		p.fail(scan.Errorf(*p.Peek(), "message expressions (`^` and `^^`) are not supported"))
	}
	return e
}

func (p *parser) access(a *Access, start int) Expr {
	// A reserved word after a dot was meant as a name, and its declaration has the error.
	if a.Source != nil && p.Peek().Type == scan.Keyword && p.Offset() == scan.RangeOf(a.Link).End {
		a.Name = NameOf(p.Next())
	} else {
		a.Qualifier, a.Name = p.qualifiedName()
	}
	if p.At("[") && p.ahead(1) == "?" {
		p.bounds()
	}
	for len(a.Brackets) < 2 && p.Accept("[") {
		var keys []Expr
		if p.At("]") {
			p.Expected("an expression")
		}
		p.list("]", func() { keys = append(keys, p.expression()) })
		a.Brackets = append(a.Brackets, keys)
	}
	p.atPre(a)
	a.Called = p.Accept("(")
	if a.Called {
		p.iteratorVariables(a)
		p.list(")", func() { a.Arguments = append(a.Arguments, p.expression()) })
		p.atPre(a)
	}
	a.Extent = p.since(start)
	return a
}

func (p *parser) atPre(a *Access) {
	start := p.Offset()
	if p.At("@") && p.ahead(1) == "pre" {
		p.Next()
		p.Next()
		a.Pre = p.since(start).At
	}
}

// iteratorVariables reads `x, y : T; acc : T = init |`, if the arguments start that way.
func (p *parser) iteratorVariables(a *Access) {
	n := 0
	for p.Ahead(n).Type == scan.Ident && p.ahead(n+1) == "," && n < 32 {
		n += 2
	}
	after := p.ahead(n + 1)
	declares := after == ":" || after == ";" || after == "|" && p.ahead(n+2) != "|" ||
		after == "=" && a.Name.Text == "iterate" || p.atCoIterator(n+1)
	if !declares || p.Ahead(n).Type != scan.Ident {
		return
	}
	p.brackets++
	var comma scan.Token
	for more := true; more; more = p.Accept(",") {
		comma = scan.Last(p.Tokens)
		variable := p.declaration(false)
		if p.acceptWith() {
			variable.With = new(p.declaration(false))
		}
		a.Variables = append(a.Variables, variable)
	}
	switch {
	case p.Accept(";"):
		accumulator := p.declaration(true)
		a.Accumulator = &accumulator
	case len(a.Variables) == 1 && p.Accept("="):
		a.Accumulator, a.Variables = &a.Variables[0], nil
		a.Accumulator.Init = p.expression()
	case a.Name.Text == "iterate" && p.At("="):
		err := scan.Errorf(comma, "`iterate` has a `;` before its accumulator, and not a `,`")
		err.Mend, err.Sure = ";", true
		p.fail(err)
	}
	p.brackets--
	p.Expect("|")
}

func (p *parser) primary() Expr {
	token, start := *p.Peek(), p.Offset()
	if literal, err := LiteralOf(token); literal != nil {
		p.Next()
		p.fail(err)
		return p.continueLiteral(literal)
	}
	if _, ok := model.KindNamed(token.Value); ok {
		return p.collection()
	}
	switch {
	case p.Accept("("):
		p.brackets++
		inner := p.expression()
		p.brackets--
		p.Expect(")")
		return &grouped{p.since(start), inner}
	case p.At("if"):
		return p.conditional()
	case p.At("Tuple"):
		return p.tuple()
	case p.At("let") && p.dialect == model.OCL:
		return p.expression()
	case p.At("let"):
		p.Next()
		p.fail(scan.Errorf(token, "USE allows `let` only at the start of an expression; put this one in parentheses"))
	case p.dialect == model.USE && (p.At("#") || p.At("@")):
		mark, name := p.Next().Value, p.name()
		return &marked{p.since(start), mark, name}
	case p.Accept("oclUndefined"):
		p.Expect("(")
		of := p.typ()
		p.Expect(")")
		return &Literal{p.since(start), nil, of}
	case p.Accept("oclEmpty"):
		return p.emptyCollection(start)
	case p.atMap():
		return p.mapLiteral()
	case token.Type == scan.Ident && !p.atNextDeclaration():
		e := p.access(&Access{}, start)
		if p.dialect == model.OCL && p.At("{") && asType(e) != nil {
			return p.shadow(asType(e), start)
		}
		return e
	case p.Accept("!"):
		err := scan.Errorf(token, "OCL has no `!`; write `not`")
		err.Mend = "not "
		p.fail(err)
	case token.Type == scan.Text:
		p.Next()
		err := scan.Errorf(token, "OCL writes strings in single quotes")
		err.Mend = "'" + token.Value[1:len(token.Value)-1] + "'"
		p.fail(err)
	}
	p.Expected("an expression")
	return &Literal{}
}

func (p *parser) conditional() Expr {
	e, start := &conditional{}, p.Offset()
	p.Next()
	e.condition = p.expression()
	p.Expect("then")
	e.then = p.expression()
	if p.dialect == model.OCL && p.At("elseif") {
		p.descend()
		e.otherwise = p.conditional()
		p.depth--
	} else {
		p.Expect("else")
		e.otherwise = p.expression()
		p.Expect("endif")
	}
	e.Extent = p.since(start)
	return e
}
