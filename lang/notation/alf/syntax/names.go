package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Name is one name, without its quotes if it had any.
type Name struct {
	Text   string
	At     source.Range
	Quoted bool
}

func nameOf(token scan.Token) Name {
	if strings.HasPrefix(token.Value, "'") && token.Type == scan.Ident {
		return Name{scan.Unquote(token.Value), scan.RangeOf(token), true}
	}
	return Name{Text: token.Value, At: scan.RangeOf(token)}
}

// Parse reads a name for a grammar.
func (n *Name) Parse(tokens *scan.Tokens) error {
	if tokens.Peek().Type != scan.Ident {
		return participle.NextMatch
	}
	*n = nameOf(*tokens.Next())
	return nil
}

// Path is a qualified name. As a type, one with no segments is `any`.
type Path struct {
	Segments []Segment
	At       source.Range
}

// Segment is one name of a Path, with its template arguments.
type Segment struct {
	Name
	Arguments []TemplateArgument
	// Dotted says that a `.` stands before it, so it may be a feature of a value.
	Dotted bool
	End    int
}

// TemplateArgument is `Type` or `Parameter => Type`.
type TemplateArgument struct {
	Parameter Name
	Type      *Path
}

// Last is the segment that names the element itself.
func (p *Path) Last() Segment { return p.Segments[len(p.Segments)-1] }

// Qualifier is the path without its last segment, or nil if nothing is left.
func (p *Path) Qualifier() *Path {
	n := len(p.Segments) - 1
	if n < 1 {
		return nil
	}
	return &Path{p.Segments[:n], source.Range{Start: p.At.Start, End: p.Segments[n-1].End}}
}

// Names lists the text of each segment.
func (p *Path) Names() []string {
	names := make([]string, len(p.Segments))
	for i, segment := range p.Segments {
		names[i] = segment.Text
	}
	return names
}

// Parse reads a type's name for a grammar.
func (p *Path) Parse(tokens *scan.Tokens) error {
	if next := tokens.Peek(); next.Type != scan.Ident && next.Value != "any" {
		return participle.NextMatch
	}
	reader := parser{Reader: scan.Reader{Tokens: tokens}}
	*p = *reader.typeName()
	return reader.failure()
}

func (p *parser) name() Name {
	if p.Peek().Type != scan.Ident {
		p.Expected("a name")
	}
	return nameOf(p.Next())
}

func (p *parser) typeName() *Path {
	if p.At("any") {
		return &Path{At: scan.RangeOf(p.Next())}
	}
	if p.Peek().Type != scan.Ident {
		p.Expected("a type")
	}
	return p.path(true)
}

// path reads a qualified name. In an expression, a `<` starts template arguments only if it cannot be a comparison.
func (p *parser) path(isType bool) *Path {
	start, path := p.Offset(), &Path{}
	for dotted := false; ; dotted = p.Next().Value == "." {
		segment := Segment{Name: p.name(), Dotted: dotted}
		if p.At("<") && (isType || p.atTemplateArguments()) {
			segment.Arguments = p.templateArguments()
		}
		segment.End = p.Since(start).End
		path.Segments = append(path.Segments, segment)
		if !p.At("::") && !p.At(".") || p.Ahead(1).Type != scan.Ident || len(path.Segments) > scan.MaxNesting {
			path.At = p.Since(start)
			return path
		}
	}
}

func (p *parser) templateArguments() []TemplateArgument {
	defer p.Descend()()
	var arguments []TemplateArgument
	p.Expect("<")
	for more := true; more; more = p.Accept(",") {
		var argument TemplateArgument
		if p.Ahead(1).Value == "=>" {
			argument.Parameter = p.name()
			p.Next()
		}
		argument.Type = p.typeName()
		arguments = append(arguments, argument)
	}
	p.Expect(">")
	return arguments
}

func (p *parser) atTemplateArguments() bool {
	trial := p.trial()
	trial.templateArguments()
	switch trial.Peek().Value {
	case "(", "{", "[", "::", ".", "->":
		return true
	}
	return false
}
