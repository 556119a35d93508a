package xmi

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"umlls/lang/source"
)

// MaxDepth is how deeply elements may nest.
const MaxDepth = 500

// maxCompared bounds the search for a repeated attribute, whose cost is the square of their number.
const maxCompared = 200

type parser struct {
	*Document
	report *source.Report
	open   *Element
	depth  int
	text   strings.Builder // of the open element
	// hasControls says that the decoder is not shown the references to control characters.
	hasControls bool
}

// NewDocument makes a document with no elements.
func NewDocument(file *source.File) *Document {
	return &Document{File: file, ids: map[string]*Element{}, steps: map[*Element]map[string]*Element{}}
}

// Parse reads a file whose text is already decoded. It stops at the first error in the XML, and keeps what it has read.
func Parse(file *source.File, report *source.Report) *Document {
	p := &parser{Document: NewDocument(file), report: report}
	p.Broken = !p.run()
	for e := p.open; e != nil; e = e.Parent {
		e.Whole.End = len(file.Text)
	}
	switch {
	case p.Top == nil:
	case p.Top.Name == "XMI":
		for _, child := range p.Top.Children {
			if child.Prefix != p.Top.Prefix {
				p.Roots = append(p.Roots, child)
			}
		}
	default:
		p.Roots = []*Element{p.Top}
	}
	return p.Document
}

var (
	version11        = regexp.MustCompile(`^\x{FEFF}?<\?xml\s+version\s*=\s*["']1\.1`)
	controlReference = regexp.MustCompile(`&#(?:x0*1?[[:xdigit:]]|0*(?:[12]?\d|3[01]));`)
)

// asVersion10 hides from the decoder, which knows only XML 1.0, that a text is in 1.1 and may refer to control characters.
// No byte moves, so the true values can be read from the file.
func asVersion10(text string) (hidden string, differs bool) {
	head := version11.FindString(text)
	if head == "" {
		return text, false
	}
	return head[:len(head)-1] + "0" + controlReference.ReplaceAllStringFunc(text[len(head):], func(reference string) string {
		if entity(reference) == "\x00" {
			return reference
		}
		return "&#" + strings.Repeat("0", len(reference)-len("&#9;")) + "9;"
	}), true
}

func newDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

func (p *parser) run() bool {
	text, differs := asVersion10(p.File.Text)
	p.hasControls = differs
	decoder := newDecoder(text)
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		at := p.File.Span(start, int(decoder.InputOffset()))
		if err != nil {
			return p.stop(at, err)
		}
		sound := true
		switch token := token.(type) {
		case xml.StartElement:
			sound = p.start(token, at)
		case xml.EndElement:
			sound = p.end(token, at)
		case xml.CharData:
			if p.open != nil && p.open.Children == nil {
				p.text.Write(token)
			}
		}
		if !sound {
			return false
		}
	}
}

func (p *parser) fail(at source.Span, format string, args ...any) bool {
	p.report.Errorf(at, source.Syntax, format, args...)
	return false
}

func (p *parser) stop(at source.Span, err error) bool {
	switch {
	case !errors.Is(err, io.EOF):
		reason := strings.TrimPrefix(err.Error(), "xml: ")
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			reason = syntax.Msg
		}
		at.Start = max(at.Start, at.End-1)
		for at.Start > 0 && at.Start < at.End && p.File.Text[at.Start]&0xC0 == 0x80 {
			at.Start--
		}
		return p.fail(at, "this is not well-formed XML: %s", plainly(reason))
	case p.open != nil:
		return p.fail(p.open.At, "`<%s>` is never closed: the file ends before its `</%[1]s>`", p.open.At.Text())
	case p.Top == nil:
		return p.fail(p.File.Line(1), "this file holds no XML element")
	}
	return true
}

func plainly(reason string) string {
	switch {
	case strings.HasPrefix(reason, "unescaped <"):
		return "inside quotes, write `<` as `&lt;`; or is the closing quote missing?"
	case strings.HasPrefix(reason, "invalid character entity"):
		return reason + "; write `&` as `&amp;`, since umlls expands no entities but XML's own"
	case reason == "unexpected EOF":
		return "the file ends in the middle of a tag"
	}
	return reason
}

func (p *parser) start(token xml.StartElement, at source.Span) bool {
	e := &Element{Document: p.Document, Parent: p.open, Prefix: token.Name.Space, Name: token.Name.Local, StartTag: at, Whole: at}
	e.At = p.File.Span(at.Start+1, at.Start+strings.IndexAny(at.Text(), nameEnds))
	p.depth++
	if p.depth > MaxDepth {
		p.report.Errorf(e.At, source.Limit, "elements nest more than %d deep here, which is the limit", MaxDepth)
		return false
	}
	e.Attributes = attributesOf(token, at)
	for i, a := range e.Attributes {
		if raw := a.At.Text(); strings.ContainsAny(raw, lineBlanks) || p.hasControls && controlReference.MatchString(raw) {
			e.Attributes[i].Text = a.Embedded().Text
		}
	}
	for i, a := range e.Attributes[:min(len(e.Attributes), maxCompared)] {
		if e.Attribute(a.Prefix, a.Name) != &e.Attributes[i] {
			p.fail(a.NameAt, "`<%s>` is given `%s` twice; the first one counts", e.At.Text(), a.NameAt.Text())
		}
	}
	// A tool may repeat the ids of the model in its own notes.
	if id := e.ID(); id != "" && (p.ids[id] == nil || p.ids[id].inExtension() && !e.inExtension()) {
		p.ids[id] = e
	} else if id != "" && !e.inExtension() {
		at := e.Attribute("xmi", "id").At
		d := source.Warningf(at, source.WellFormedness, "the id `%s` is used twice, so no reference reaches this element", id)
		p.report.Add(d.See(p.ids[id].At, "references lead to this one"))
	}
	switch {
	case p.open != nil:
		p.open.Children = append(p.open.Children, e)
	case p.Top != nil:
		return p.fail(e.At, "an XML file has one outermost element, and `<%s>` has already been closed", p.Top.At.Text())
	default:
		p.Top = e
	}
	p.open = e
	p.text.Reset()
	return true
}

func (e *Element) inExtension() bool {
	return e != nil && (e.Prefix == "xmi" && e.Name == "Extension" || e.Parent.inExtension())
}

// nameEnds holds the characters that can follow the name of a tag.
const nameEnds = " \t\r\n/>"

// attributesOf finds the places of a tag's attributes. The decoder has checked the tag, and gives them in order.
func attributesOf(token xml.StartElement, at source.Span) []Attribute {
	tag, attributes := at.Text(), make([]Attribute, len(token.Attr))
	next := strings.IndexAny(tag, nameEnds)
	for i, a := range token.Attr {
		equals := next + strings.IndexByte(tag[next:], '=')
		name := strings.TrimSpace(tag[next:equals])
		nameStart := at.Start + next + strings.Index(tag[next:equals], name)
		quote := equals + strings.IndexAny(tag[equals:], `"'`)
		next = quote + 2 + strings.IndexByte(tag[quote+1:], tag[quote])
		value := Value{a.Value, at.File.Span(at.Start+quote+1, at.Start+next-1)}
		attributes[i] = Attribute{a.Name.Space, a.Name.Local, at.File.Span(nameStart, nameStart+len(name)), value}
	}
	return attributes
}

func (p *parser) end(token xml.EndElement, at source.Span) bool {
	e := p.open
	if e == nil {
		return p.fail(at, "`%s` closes nothing", at.Text())
	}
	if token.Name.Local != e.Name || token.Name.Space != e.Prefix {
		return p.fail(at, "expected `</%s>` to close the element of line %d, but found `%s`", e.At.Text(), e.At.Line(), at.Text())
	}
	e.Whole.End = at.End
	if e.Children == nil {
		e.Content = Value{p.text.String(), p.File.Span(e.StartTag.End, at.Start)}
		if p.hasControls && controlReference.MatchString(e.Content.At.Text()) {
			e.Content.Text = e.Content.Embedded().Text
		}
	}
	p.open = e.Parent
	p.depth--
	return true
}
