package oclinecore

import (
	"strconv"

	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

type parser struct {
	scan.Reader
	*tree
	// imports holds the URIs by their aliases, and unnamed those that have none.
	imports map[string]xmi.Value
	unnamed []xmi.Value
	// uses are resolved at the end, since a name may be declared after it is used.
	uses []*use
}

func parse(file *source.File) *tree {
	p := &parser{
		Reader:  scan.Reader{Tokens: ocl.Lexicon.Tokens(file.Text)},
		tree:    &tree{Document: xmi.NewDocument(file), bounds: map[source.Span]source.Span{}},
		imports: map[string]xmi.Value{},
	}
	for !p.Peek().EOF() {
		p.recovering(p.topLevel)
	}
	if p.Roots == nil && !p.Broken {
		p.problems = append(p.problems, source.Skipf(file.Span(0, 0), "this file is not checked, because it has no package"))
	}
	p.resolve()
	return p.tree
}

func (p *parser) spanOf(token scan.Token) source.Span {
	return source.Piece{File: p.File}.Span(scan.RangeOf(token))
}

func (p *parser) last() source.Span { return p.spanOf(scan.Last(p.Tokens)) }

// starters are the words that start a declaration.
var starters = scan.Words("package class abstract enum datatype primitive attribute property operation invariant callable " +
	"literal annotation import precondition postcondition")

// atStarter reports whether a declaration starts the next line.
func (p *parser) atStarter() bool {
	return scan.StartsLine(p.Tokens) && starters[p.Tokens.Peek().Value] && scan.Ahead(p.Tokens, 1).Type == scan.Ident
}

// recovering reads one declaration. After an error it goes on at the next, and nothing is blamed on what it has lost.
func (p *parser) recovering(read func()) {
	start := p.Tokens.Cursor()
	read()
	if p.Err == nil {
		return
	}
	// Each block that is open at the end of the text has the same error.
	if !p.Broken || !p.Tokens.Peek().EOF() {
		p.problems = append(p.problems, p.Err.Diagnostic(source.Piece{File: p.File}))
	}
	p.Err, p.Broken = nil, true
	if p.Tokens.Cursor() == start && p.Next().Value == "{" {
		p.skipBlock()
	}
	for !p.Peek().EOF() && !p.At("}") && !p.atStarter() && !p.Accept(";") {
		if p.Next().Value == "{" {
			p.skipBlock()
		}
	}
}

// skipBlock goes past the brace that closes an open one.
func (p *parser) skipBlock() {
	for depth := 1; depth > 0 && !p.Peek().EOF(); {
		switch p.Next().Value {
		case "{":
			depth++
		case "}":
			depth--
		}
	}
}

// body reads `;`, or members in braces.
func (p *parser) body(e *xmi.Element, member func()) {
	defer p.Descend()()
	if !p.Accept(";") {
		if !p.Accept("{") {
			p.Expected("`;`", "`{`")
		}
		for !p.Peek().EOF() && !p.At("}") {
			p.recovering(func() {
				if !p.annotation(e) {
					member()
				}
			})
		}
		p.Expect("}")
	}
	e.Whole.End = max(e.Whole.End, p.last().End)
}

func (p *parser) atName() bool { return p.Peek().Type == scan.Ident || p.Peek().Type == scan.Keyword }

// name gives a name, with its place within any quotes.
func (p *parser) name() xmi.Value {
	if !p.atName() {
		p.Expected("a name")
		return xmi.Value{At: p.last()}
	}
	token := p.Next()
	v := xmi.Value{Text: ocl.NameOf(token).Text, At: p.spanOf(token)}
	if v.Text != token.Value {
		v.At = p.File.Span(v.At.Start+len("_'"), v.At.End-len("'"))
	}
	return v
}

func (p *parser) atText() bool { return p.Peek().Type == scan.String || p.Peek().Type == scan.Text }

func (p *parser) text() xmi.Value {
	if !p.atText() {
		p.Expected("a text in single quotes")
		return xmi.Value{At: p.last()}
	}
	token := p.Next()
	at := p.spanOf(token)
	return xmi.Value{Text: scan.Unquote(token.Value), At: p.File.Span(at.Start+1, at.End-1)}
}

// declare makes the element of the keyword that has just been read, with the name after it.
func (p *parser) declare(parent *xmi.Element, tag, class string) *xmi.Element {
	at := p.last()
	name := p.name()
	if p.Err != nil {
		// It gets no place in the tree.
		return &xmi.Element{Document: p.Document, At: at, Whole: at}
	}
	e := p.add(parent, tag, class, at)
	set(e, "name", name)
	return e
}

func (p *parser) topLevel() {
	switch {
	case p.Accept("module"):
		p.name()
	case p.Accept("import"), p.Accept("library"):
		p.importLine()
	case p.Accept("package"):
		p.packageIn(nil, "EPackage")
	default:
		p.Expected("`package`", "`import`")
	}
}

func (p *parser) importLine() {
	var alias xmi.Value
	if p.atName() {
		alias = p.name()
		p.Expect(":")
	}
	uri := p.text()
	if p.Accept("::") {
		p.Expect("*")
	}
	p.Accept(";")
	switch {
	case p.Err != nil:
	case alias.Text == "":
		p.unnamed = append(p.unnamed, uri)
	default:
		p.imports[alias.Text] = uri
	}
}

func (p *parser) packageIn(parent *xmi.Element, tag string) {
	e := p.declare(parent, tag, "")
	if p.Accept(":") {
		p.name()
	}
	if p.Accept("=") {
		set(e, "nsURI", p.text())
	}
	p.body(e, func() {
		abstract := p.Accept("abstract")
		p.Accept("primitive")
		switch {
		case p.Accept("class"):
			p.class(e, abstract)
		case p.Accept("datatype"):
			p.dataType(e, "EDataType")
		case p.Accept("enum"):
			p.dataType(e, "EEnum")
		case p.Accept("package"):
			p.packageIn(e, "eSubpackages")
		default:
			p.Expected("`class`", "`enum`", "`datatype`", "`package`", "`}`")
		}
	})
}

func (p *parser) class(in *xmi.Element, abstract bool) {
	e := p.declare(in, "eClassifiers", "EClass")
	setText(e, "abstract", strconv.FormatBool(abstract))
	p.typeParameters(e)
	for more := p.Accept("extends"); more; more = p.Accept(",") {
		p.typeOf(p.add(e, "eGenericSuperTypes", "", p.last()), "eClassifier")
	}
	if p.Accept(":") {
		p.text()
	}
	p.qualifiers(e)
	p.body(e, func() { p.member(e) })
}

func (p *parser) dataType(in *xmi.Element, class string) {
	e := p.declare(in, "eClassifiers", class)
	p.typeParameters(e)
	if p.Accept(":") {
		set(e, "instanceClassName", p.text())
	}
	p.qualifiers(e)
	p.body(e, func() {
		switch {
		case p.Accept("invariant"):
			p.constraint(e, "", "")
		case class == "EEnum":
			p.literal(e)
		default:
			p.Expected("`invariant`", "`}`")
		}
	})
}

func (p *parser) literal(in *xmi.Element) {
	p.Accept("literal")
	e := p.declare(in, "eLiterals", "")
	if p.Accept(":") {
		set(e, "literal", p.text())
	}
	if p.Accept("=") {
		p.Accept("-")
		p.number()
	}
	p.body(e, func() { p.Expected("`annotation`", "`}`") })
}

func (p *parser) number() string {
	if p.Peek().Type != scan.Int {
		p.Expected("a number")
	}
	return p.Next().Value
}

// annotation reads one if it is next. It keeps the details, and nothing that the annotation holds in braces.
func (p *parser) annotation(e *xmi.Element) bool {
	if !p.Accept("annotation") && !p.Accept("documentation") && !p.Accept("sysml") {
		return false
	}
	nameOrText := func() xmi.Value {
		if p.atText() {
			return p.text()
		}
		return p.name()
	}
	var from string
	if p.atName() || p.atText() {
		from = nameOrText().Text
	}
	if p.Accept("(") {
		for more := true; more; more = p.Accept(",") {
			key := nameOrText()
			p.Expect("=")
			if p.atText() {
				p.annotate(e, from, key, asXML(p.text().At))
			}
			for p.atText() {
				p.Next()
			}
		}
		p.Expect(")")
	}
	if p.Accept("{") {
		p.skipBlock()
	} else {
		p.Expect(";")
	}
	return true
}

// flags holds, for each word in the braces after a type, the feature that it sets. Some have no bearing on a check.
var flags = map[string]string{
	"composes": "containment", "derived": "derived", "id": "iD", "interface": "interface", "ordered": "ordered", "unique": "unique",
	"transient": "transient", "unsettable": "unsettable", "volatile": "volatile",
	"readonly": "readonly", "resolve": "resolveProxies", "serializable": "serializable",
}

// qualifiers reads braces that hold only such words.
func (p *parser) qualifiers(e *xmi.Element) {
	ahead := *p.Tokens
	if p.Err != nil || ahead.Next().Value != "{" {
		return
	}
	for flags[ahead.Peek().Value] != "" || ahead.Peek().Value == "!" || ahead.Peek().Value == "," {
		ahead.Next()
	}
	isEmpty := scan.Last(&ahead).Value == "{"
	if ahead.Next().Value != "}" || isEmpty && ahead.Peek().Value != "{" && ahead.Peek().Value != ";" {
		return
	}
	for p.Next(); !p.Accept("}"); {
		holds := !p.Accept("!")
		if feature := flags[p.Peek().Value]; feature != "" {
			setText(e, feature, strconv.FormatBool(holds))
		}
		if !p.At("}") {
			p.Next()
		}
	}
}
