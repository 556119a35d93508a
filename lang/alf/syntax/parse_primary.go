package syntax

import "umlls/lang/scan"

func (p *parser) postfix() *Expr {
	start := p.offset()
	e := p.primary()
	for {
		outer := &Expr{}
		switch sign := p.peek().Value; {
		case sign == "(" && (e.Kind == Named || e.Kind == Feature || e.Kind == This):
			outer.Kind, outer.Arguments = Call, p.arguments()
		case p.accept("."):
			outer.Kind, outer.Path = Feature, p.featureName()
		case p.accept("["):
			outer.Kind, outer.Operands = Index, []*Expr{p.expression()}
			p.expect("]")
		case p.accept("->"):
			outer = p.arrow()
		case (sign == "++" || sign == "--") && !scan.StartsLine(p.tokens):
			outer.Kind, outer.Text, outer.Postfix = Step, p.next().Value, true
		default:
			return e
		}
		p.countOperator()
		outer.Operands = append([]*Expr{e}, outer.Operands...)
		e = p.finish(start, outer)
	}
}

// featureName takes a reserved word too, since a model in another notation may have a feature of that name.
func (p *parser) featureName() *Path {
	start := p.offset()
	if p.peek().Type != scan.Ident && (p.peek().Type != scan.Keyword || scan.StartsLine(p.tokens)) {
		p.expected("a name")
	}
	segment := Segment{Name: nameOf(p.next()), Dotted: true}
	if p.at("<") && p.atTemplateArguments() {
		segment.Arguments = p.templateArguments()
	}
	segment.End = p.since(start).End
	return &Path{[]Segment{segment}, p.since(start)}
}

// Iterators are the operations after `->` that bind a variable.
var Iterators = scan.Words("select reject collect iterate forAll exists one isUnique any")

func (p *parser) arrow() *Expr {
	if p.accept("reduce") {
		p.accept("ordered")
		return &Expr{Kind: Reduce, Path: p.path(true)}
	}
	e := &Expr{Kind: Expansion}
	if p.at("any") {
		e.Path = p.featureName()
	} else {
		e.Path = p.path(false)
	}
	switch {
	case p.peek().Type == scan.Ident && p.ahead(1).Value == "(":
		e.Variables = []Name{p.name()}
		p.expect("(")
	case Iterators[e.Path.Last().Text] && p.atIteratorVariables():
		for more := p.accept("("); more; more = p.accept(",") {
			if e.Variables = append(e.Variables, p.name()); p.accept(":") {
				p.typeName()
			}
		}
		e.Text, e.Borrowed = "|", scan.RangeOf(p.next())
	default:
		e.Kind, e.Arguments = Arrow, p.arguments()
		return e
	}
	outer := p.inOCL
	p.inOCL = e.Text == "|"
	e.Operands = []*Expr{p.expression()}
	p.inOCL = outer
	p.expect(")")
	return e
}

func (p *parser) atIteratorVariables() bool {
	trial := p.trial()
	for more := trial.accept("("); more; more = trial.accept(",") {
		if trial.name(); trial.accept(":") {
			trial.typeName()
		}
	}
	return trial.at("|")
}

func (p *parser) arguments() []Argument {
	var arguments []Argument
	p.expect("(")
	for more := !p.at(")"); more; more = p.accept(",") {
		argument := Argument{Value: p.expression()}
		if name := argument.Value; p.at("=>") {
			if name.Kind == Index {
				name, argument.Index = name.Operands[0], name.Operands[1]
			}
			if name.Word() == "" {
				break
			}
			p.next()
			argument.Name, argument.Value = name.Path.Last().Name, p.expression()
		}
		arguments = append(arguments, argument)
	}
	p.expect(")")
	return arguments
}

func (p *parser) primary() *Expr {
	start, token := p.offset(), *p.peek()
	e := &Expr{Text: token.Value}
	switch {
	case token.Type == scan.Ident || token.Value == "any":
		return p.finish(start, p.named())
	case token.Value == "new":
		return p.finish(start, p.creation())
	case token.Value == "super":
		p.next()
		if e.Kind = SuperCall; p.accept(".") {
			e.Path = p.path(true)
		}
		e.Arguments = p.arguments()
		return p.finish(start, e)
	case p.accept("("):
		e = p.expression()
		p.expect(")")
		// The brackets count, so that an expression which starts or ends with them has a whole range.
		return p.finish(start, e)
	case token.Type == scan.Int:
		e.Kind = IntegerLiteral
	case token.Type == scan.Real:
		e.Kind = RealLiteral
	case token.Type == scan.Text:
		e.Kind, e.Text = StringLiteral, scan.Unquote(token.Value)
	case token.Value == "true" || token.Value == "false":
		e.Kind = BooleanLiteral
	case token.Value == "*":
		e.Kind = Unbounded
	case token.Value == "null":
		e.Kind = Null
	case token.Value == "this":
		e.Kind = This
	default:
		p.expected("an expression")
	}
	p.next()
	return p.finish(start, e)
}

func (p *parser) named() *Expr {
	if p.at("any") {
		return p.sequence(p.typeName())
	}
	path := p.path(false)
	// After a space, a brace more likely opens the block of a statement that lacks its `)`.
	braced := p.at("{") && (path.Last().Arguments != nil || p.offset() == path.At.End || p.atMembers())
	if braced || p.at("[") && p.ahead(1).Value == "]" {
		return p.sequence(path)
	}
	return &Expr{Kind: Named, Path: path}
}

// atMembers reports whether a brace holds something, but no statement.
func (p *parser) atMembers() bool {
	trial := p.trial()
	trial.next()
	for empty := true; !trial.peek().EOF() && !trial.at(";") && !trial.at("{"); empty = false {
		if trial.next().Value == "}" {
			return !empty
		}
	}
	return false
}

func (p *parser) creation() *Expr {
	p.next()
	var path *Path
	if !p.at("(") && !p.at("{") {
		path = p.typeName()
	}
	if p.at("{") || p.at("[") {
		return p.sequence(path)
	}
	return &Expr{Kind: New, Path: path, Arguments: p.arguments()}
}

func (p *parser) sequence(of *Path) *Expr {
	defer p.descend()()
	e := &Expr{Kind: Sequence, Path: of}
	if p.accept("[") {
		p.expect("]")
		e.Text = "[]"
	}
	p.expect("{")
	for more := true; more && !p.at("}"); more = p.accept(",") {
		member := p.member()
		if p.accept("..") {
			member = p.finish(member.At.Start, &Expr{Kind: Range, Operands: []*Expr{member, p.expression()}})
		}
		e.Operands = append(e.Operands, member)
	}
	p.expect("}")
	return e
}

func (p *parser) member() *Expr {
	if start := p.offset(); p.at("{") {
		return p.finish(start, p.sequence(nil))
	}
	return p.expression()
}
