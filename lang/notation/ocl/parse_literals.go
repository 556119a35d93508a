package ocl

import (
	"math/big"
	"strconv"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
)

// LiteralOf gives the constant that one token spells, or nil. A Real is exact, until Constant rounds it.
func LiteralOf(token scan.Token) (*Literal, *scan.Error) {
	var v value.Value
	var err *scan.Error
	switch text := token.Value; {
	case token.Type == scan.Int && len(text) <= value.MaxDigits:
		if small, tooBig := strconv.ParseInt(text, 10, 64); tooBig == nil {
			v = value.Int(small)
		} else {
			large, _ := new(big.Int).SetString(text, 10)
			v = value.Integer(large)
		}
	case token.Type == scan.Int || token.Type == scan.Real:
		var fits bool
		if v, fits = value.ParseDecimal(text); !fits {
			v = value.Fraction(0, 1)
			err = &scan.Error{At: scan.RangeOf(token), Message: "this number is too large", PastLimit: true}
		}
	case token.Type == scan.String:
		v = value.String(scan.Unquote(text))
	case token.Type == scan.Ident:
		return nil, nil
	case text == "true" || text == "false":
		v = value.Bool(text == "true")
	case text == "invalid":
		v = value.Invalid{}
	case text == "*":
		v = value.Unlimited{}
	case text != "null" && text != "Undefined":
		return nil, nil
	}
	return &Literal{Extent: Extent{scan.RangeOf(token)}, Value: v}, err
}

func (p *parser) continueLiteral(literal *Literal) Expr {
	text, isString := literal.Value.(value.String)
	for isString && p.dialect == model.OCL && p.Peek().Type == scan.String {
		p.countOperator()
		text += value.String(scan.Unquote(p.Next().Value))
		literal.Value = text
	}
	if literal.Value == nil && p.dialect == model.USE && p.Accept("(") {
		literal.Type = p.typ()
		p.Expect(")")
	}
	literal.Extent = p.since(literal.At.Start)
	return literal
}

func (p *parser) collection() Expr {
	e, start := &collectionLiteral{}, p.Offset()
	e.kind, _ = model.KindNamed(p.Peek().Value)
	if p.ahead(1) != "(" {
		p.Next()
		if p.dialect == model.OCL && p.At(")") {
			whole := p.since(start)
			return &typeArgument{whole, &collectionType{whole, e.kind, Name{model.Any.String(), whole.At}}}
		}
	} else if of, ok := p.bareType().(*collectionType); !ok {
		return &Literal{}
	} else if p.At("{") {
		e.member = of.member
	} else {
		return &typeArgument{of.Extent, of}
	}
	p.Expect("{")
	p.list("}", func() {
		item := [2]Expr{p.expression()}
		if p.Accept("..") {
			item[1] = p.expression()
		}
		e.items = append(e.items, item)
	})
	e.Extent = p.since(start)
	return e
}

func (p *parser) emptyCollection(start int) Expr {
	p.Expect("(")
	if _, ok := model.KindNamed(p.Peek().Value); !ok {
		p.Expected("a collection type")
		return &Literal{}
	}
	of, _ := p.typ().(*collectionType)
	p.Expect(")")
	if p.Err != nil {
		return &Literal{}
	}
	return &collectionLiteral{Extent: p.since(start), kind: of.kind, member: of.member}
}

func (p *parser) tuple() Expr {
	e, start := &tupleLiteral{}, p.Offset()
	if p.ahead(1) == "(" {
		of := p.typ()
		return &typeArgument{p.since(start), of}
	}
	p.Next()
	p.Expect("{")
	p.list("}", func() { e.parts = append(e.parts, p.tuplePart()) })
	e.Extent = p.since(start)
	return e
}

// tuplePart reads `a = 1`, `a : Integer = 1` or USE's `a : 1`.
func (p *parser) tuplePart() Declaration {
	if p.dialect == model.USE && p.ahead(1) == ":" {
		trial := p.trial()
		trial.declaration(false)
		if !trial.At("=") {
			name := p.name()
			p.Next()
			return Declaration{Name: name, Init: p.expression()}
		}
	}
	return p.declaration(true)
}
