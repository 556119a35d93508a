package ocl

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/scan"
)

// bounds reads a marker such as `[1]`, `[?]` or `[1..*|1]` after a type, and reports whether it allows several values.
func (p *parser) bounds() (many bool) {
	if p.dialect != model.OCL || !p.Accept("[") {
		return false
	}
	for more := true; more; more = p.Accept("..") {
		bound := p.Peek()
		if bound.Type != scan.Int && !p.At("*") && !p.At("+") && !p.At("?") {
			p.Expected("a multiplicity such as `1`, `?` or `*`")
		}
		many = bound.Value != "0" && bound.Value != "1" && bound.Value != "?"
		p.Next()
	}
	if p.Accept("|") && !p.Accept("1") && !p.Accept("?") {
		p.Expected("`1`", "`?`")
	}
	p.Expect("]")
	return many
}

func (p *parser) mapType() *mapType {
	start := p.Offset()
	p.Next()
	p.Expect("(")
	key := p.typ()
	p.Expect(",")
	of := p.typ()
	p.Expect(")")
	return &mapType{p.since(start), key, of}
}

// atMap tells a map from a shadow object, or an operation, of the name `Map`.
func (p *parser) atMap() bool {
	if p.dialect != model.OCL || !p.At("Map") {
		return false
	}
	if p.ahead(1) == "{" {
		return p.ahead(2) == "}" || p.ahead(3) != "="
	}
	trial := p.trial()
	trial.mapType()
	return trial.Err == nil
}

func (p *parser) mapLiteral() Expr {
	e, start := &mapLiteral{}, p.Offset()
	if p.ahead(1) == "{" {
		p.Next()
	} else {
		e.of = p.mapType()
		if !p.At("{") {
			return &typeArgument{p.since(start), e.of}
		}
	}
	p.Expect("{")
	p.list("}", func() {
		p.countOperator()
		p.descend()
		key := p.binary(additive)
		p.depth--
		if !p.acceptWith() {
			p.Expected("`<-`")
		}
		e.entries = append(e.entries, [2]Expr{key, p.expression()})
	})
	e.Extent = p.since(start)
	return e
}

// withLength counts the tokens of the `<-` or `with` that lies n tokens ahead; it is 0 if none does.
func (p *parser) withLength(n int) int {
	switch first, second := p.Ahead(n), p.Ahead(n+1); {
	case p.dialect != model.OCL:
	case first.Value == "with":
		return 1
	case first.Value == "<" && second.Value == "-" && second.Pos.Offset == first.Pos.Offset+1:
		return 2
	}
	return 0
}

func (p *parser) acceptWith() bool {
	length := p.withLength(0)
	for range length {
		p.Next()
	}
	return length > 0
}

// atCoIterator tells `k <- v | ...` from the comparison `k < -v`.
func (p *parser) atCoIterator(n int) bool {
	length := p.withLength(n)
	after := p.ahead(n + length + 1)
	return length == 1 || length > 0 && (after == "|" || after == ":" || after == ";" || after == "," && p.withLength(n+length+3) > 0)
}

// twoValued holds Eclipse's operators for which null is no truth value, each with the one that it binds like.
var twoValued = map[string]string{"and2": "and", "or2": "or", "xor2": "xor", "implies2": "implies", "not2": "not"}

// atTwoValuedNot tells the operator `not2` from a name, by the operand after it.
func (p *parser) atTwoValuedNot() bool {
	if p.dialect != model.OCL || !p.At("not2") {
		return false
	}
	next := p.Ahead(1)
	return next.Type == scan.Ident || slices.Contains([]string{"(", "true", "false", "null", "invalid", "not", "if", "let"}, next.Value)
}

// shadow reads the `{name = value, ...}` after a class's name.
func (p *parser) shadow(class Type, start int) Expr {
	e := &shadow{class: class}
	p.Expect("{")
	if p.Peek().Type == scan.String {
		e.text = p.expression()
		p.Expect("}")
	} else {
		p.list("}", func() {
			part := Declaration{Name: p.anyName()}
			p.Expect("=")
			part.Init = p.expression()
			e.parts = append(e.parts, part)
		})
	}
	e.Extent = p.since(start)
	return e
}

// sent reads the `^op(...)` after a target, in which `?` or `? : T` stands for any argument.
func (p *parser) sent(target Expr, start int) Expr {
	p.Next()
	e := &sent{target: target, name: p.name()}
	p.Expect("(")
	p.list(")", func() {
		if !p.Accept("?") {
			e.arguments = append(e.arguments, p.expression())
		} else if p.Accept(":") {
			p.typ()
		}
	})
	e.Extent = p.since(start)
	return e
}

// anyName reads a name where a reserved word can mean nothing else, as in `Kind::Set`.
func (p *parser) anyName() Name {
	if p.dialect == model.OCL && p.Peek().Type == scan.Keyword && Lexicon.Reserved[p.Peek().Value] {
		return NameOf(p.Next())
	}
	return p.name()
}
