package atl

import (
	"regexp"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

var (
	ruleModifiers = scan.Words("lazy unique abstract entrypoint endpoint nodefault refining")
	// starters are the words at which reading goes on after an error.
	starters = scan.Words("helper rule lazy unique abstract entrypoint endpoint nodefault uses")
)

// Parse reads a file. A declaration with a syntax error is left out, and the others are kept.
func Parse(file *source.File, report *source.Report) *Unit {
	u := &Unit{File: file, lost: map[string]bool{}, assigned: map[string]bool{}}
	p := &parser{file: file, tokens: lexicon.Tokens(file.Text), assigned: u.assigned}
	for first := true; first || !p.peek().EOF(); first = false {
		start := *p.tokens
		if p.operators = 0; first {
			p.header(u)
		} else {
			p.declaration(u)
		}
		if p.err != nil {
			report.Add(p.err.Diagnostic(source.Piece{File: file}))
			p.recover(u, start, first)
		}
	}
	return u
}

// recover goes on to the next declaration, and notes the names that it passes.
func (p *parser) recover(u *Unit, start scan.Tokens, inHeader bool) {
	failed := p.tokens.Cursor()
	*p.tokens, p.err, u.lost[""] = start, nil, true
	for !inHeader && ruleModifiers[p.peek().Value] {
		p.word()
	}
	for moved := inHeader; !p.peek().EOF(); moved = true {
		before := scan.Last(p.tokens).Value
		if moved && p.tokens.Cursor() >= failed && starters[p.peek().Value] && (scan.StartsLine(p.tokens) || before == "}" || before == ";") && p.ahead(1) != "<-" {
			return
		}
		u.lost[p.word().text] = true
	}
}

func (p *parser) header(u *Unit) {
	switch {
	case p.accept("library"):
		u.name = p.name()
	case p.accept("query"):
		u.name = p.name()
		p.expect("=")
		if query := p.expression(); p.err == nil {
			u.query = query
		}
	case p.accept("module"):
		u.name, u.module = p.name(), true
		p.expect(";")
		p.expect("create")
		u.targets = p.models()
		if u.refining = p.accept("refining"); !u.refining {
			p.expect("from")
		}
		u.sources = p.models()
	default:
		p.expected("`module`", "`library`", "`query`")
	}
	p.expect(";")
}

func (p *parser) models() (metamodels []name) {
	for more := true; more; more = p.accept(",") {
		p.name()
		p.expect(":")
		if metamodel := p.name(); p.err == nil {
			metamodels = append(metamodels, metamodel)
		}
	}
	return metamodels
}

func (p *parser) declaration(u *Unit) {
	switch {
	case p.accept("uses"):
		used := p.name()
		if p.expect(";"); p.err == nil {
			u.uses = append(u.uses, used)
		}
	case p.at("helper"):
		if h := p.helper(); p.err == nil {
			u.helpers = append(u.helpers, h)
		}
	case p.at("rule") || ruleModifiers[p.peek().Value]:
		if r := p.rule(); p.err == nil {
			u.rules = append(u.rules, r)
		}
	default:
		p.err = scan.Errorf(*p.peek(), "expected `rule` or `helper`, but found `%s`", source.Shorten(p.peek().Value, 30))
	}
}

func (p *parser) helper() *helper {
	h, start := &helper{}, p.offset()
	if p.word(); p.accept("context") {
		h.context = p.typeName()
	}
	p.expect("def")
	p.expect(":")
	h.name = p.name()
	if h.called = p.accept("("); h.called {
		p.list(")", func() { h.parameters = append(h.parameters, p.typed()) })
	}
	p.expect(":")
	h.result, h.heading = p.typeName(), p.since(start)
	p.expect("=")
	h.body = p.expression()
	p.expect(";")
	return h
}

// typed reads `name : Type`.
func (p *parser) typed() declaration {
	d := declaration{name: p.name()}
	p.expect(":")
	d.typ = p.typeName()
	return d
}

func (p *parser) rule() *rule {
	r := &rule{modifiers: map[string]bool{}, parents: p.annotatedParents()}
	for ruleModifiers[p.peek().Value] {
		r.modifiers[p.word().text] = true
	}
	p.expect("rule")
	r.name = p.name()
	if r.called = p.accept("("); r.called {
		p.list(")", func() { r.inputs = append(r.inputs, p.typed()) })
	}
	for more := p.accept("extends"); more; more = p.accept(",") {
		if parent := p.name(); !hasName(r.parents, parent.text) {
			r.parents = append(r.parents, parent)
		}
	}
	if p.expect("{"); !r.called {
		p.sourcePattern(r)
	}
	if p.accept("using") {
		for p.expect("{"); p.atName(); p.expect(";") {
			r.locals = append(r.locals, p.initialised())
		}
		p.expect("}")
	}
	for more := p.accept("to") && !p.at("}") && !p.at("do"); more; more = p.accept(",") {
		if p.ahead(1) != ":" && p.accept("drop") {
			continue
		}
		r.elements = append(r.elements, p.element())
	}
	if p.accept("do") {
		r.actions = p.block()
	}
	p.expect("}")
	return r
}

var (
	extendsComment = regexp.MustCompile(`--[ \t]*@extends[ \t]+([^\r\n]*)`)
	listedName     = regexp.MustCompile(`[^\s,]+`)
)

// annotatedParents reads the comment `-- @extends A, B` before a rule, which is how EMFTVM gives it several parents.
func (p *parser) annotatedParents() (parents []name) {
	gap := p.file.Span(scan.RangeOf(scan.Last(p.tokens)).End, p.offset())
	if found := extendsComment.FindStringSubmatchIndex(gap.Text()); found != nil {
		list := p.file.Span(gap.Start+found[2], gap.Start+found[3])
		for _, word := range listedName.FindAllStringIndex(list.Text(), -1) {
			at := p.file.Span(list.Start+word[0], list.Start+word[1])
			parents = append(parents, name{at.Text(), at})
		}
	}
	return parents
}

func (p *parser) sourcePattern(r *rule) {
	p.expect("from")
	for more := true; more; more = p.accept(",") {
		r.inputs = append(r.inputs, p.typed())
		var models []string
		if p.accept("in") {
			for models = append(models, p.name().text); p.at(",") && p.ahead(2) != ":"; {
				p.word()
				models = append(models, p.name().text)
			}
		}
		r.models = append(r.models, strings.Join(models, ","))
	}
	r.inputsEnd = p.since(0)
	r.inputsEnd.Start = r.inputsEnd.End
	if p.accept("(") {
		if !p.at(")") {
			r.filter = p.expression()
		}
		p.expect(")")
	}
}

func (p *parser) element() *element {
	e, start := &element{}, p.offset()
	e.name = p.name()
	p.expect(":")
	distinct := p.accept("distinct")
	if e.typ = p.typeName(); p.accept("in") {
		p.name()
	}
	if distinct {
		p.expect("foreach")
		e.each = new(p.membership())
	}
	if p.accept("mapsTo") {
		e.mapsTo = p.name()
	}
	if e.bracketed = p.accept("("); e.bracketed {
		p.list(")", func() {
			var b binding
			if p.peek().Type == scan.Keyword && p.ahead(1) == "<-" {
				b.feature = p.word()
			} else {
				b.feature = p.name()
			}
			if b.verbatim = p.accept("<:="); !b.verbatim {
				p.expect("<-")
			}
			b.value = p.expression()
			e.bindings = append(e.bindings, b)
		})
	}
	e.whole = p.since(start)
	return e
}

// membership reads `(name in collection)`.
func (p *parser) membership() declaration {
	p.expect("(")
	d := declaration{name: p.name()}
	p.expect("in")
	d.value = p.expression()
	p.expect(")")
	return d
}

func (p *parser) block() (statements []*node) {
	for p.expect("{"); !p.at("}") && !p.peek().EOF() && !starters[p.peek().Value]; {
		statements = append(statements, p.statement())
	}
	p.expect("}")
	return statements
}

func (p *parser) branch() []*node {
	if p.at("{") {
		return p.block()
	}
	return []*node{p.statement()}
}

func (p *parser) statement() *node {
	defer p.descend()()
	start, before := p.offset(), *p.tokens
	if p.accept("for") {
		s := &node{kind: forStatement, variables: []declaration{p.membership()}}
		s.operands, s.at = p.branch(), p.since(start)
		return s
	}
	if p.at("if") && p.ahead(1) == "(" {
		p.word()
		p.word()
		condition := p.expression()
		if p.expect(")"); p.err != nil || p.at("{") || p.atName() || p.at("if") || p.at("for") {
			s := &node{kind: ifStatement, operands: append([]*node{condition}, p.branch()...)}
			if p.accept("else") {
				s.operands = append(s.operands, p.branch()...)
			}
			s.at = p.since(start)
			return s
		}
		// It is an `if` expression whose condition starts with a bracket.
		*p.tokens = before
	}
	s := p.expression()
	if p.accept("<-") || p.accept("<:=") {
		if s.kind == variableNode || s.kind == featureNode && s.operands[0].name.text == "thisModule" {
			p.assigned[s.name.text] = true
		}
		s = &node{kind: assignStatement, operands: []*node{s, p.expression()}, at: p.since(start)}
	}
	p.expect(";")
	return s
}
