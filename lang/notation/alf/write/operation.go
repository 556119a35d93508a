package write

import (
	"regexp"
	"strings"

	"umlls/lang/core/repair"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

func (p *printer) operation(word string, op *repair.Operation) []repair.Line {
	parameters := make([]string, len(op.Parameters))
	for i, v := range op.Parameters {
		parameters[i] = parameter(v)
	}
	return p.holding(word+" "+syntax.Quote(op.Name)+"("+strings.Join(parameters, ", ")+")", op.Body...)
}

var contextLine = regexp.MustCompile(`(?m)^[ \t]*context[ \t]+(\S+)`)

// InSheet declares a new operation at the end of a sheet.
func InSheet(op *repair.Operation, sheet *source.File) (source.Edit, error) {
	p := &printer{Syntax: inSheet(sheet.Text)}
	lines, owner := p.operation("activity", op), syntax.Quote(op.Owner.Name)
	if contexts := contextLine.FindAllStringSubmatch(sheet.Text, -1); len(contexts) == 0 || contexts[len(contexts)-1][1] != owner {
		lines = append([]repair.Line{{Text: "context " + owner}, {}}, lines...)
	}
	return repair.Appendix(sheet, lines), p.err
}

// InClass declares a new operation as the last member of its class.
func InClass(op *repair.Operation) (source.Edit, error) {
	p := &printer{Syntax: Syntax{self: "this"}}
	lines, class := p.operation("public", op), op.Owner.At
	end := closingBrace(class)
	if end < 0 {
		return source.Edit{}, repair.ErrNoSyntax
	}
	layout := repair.LayoutAt(class)
	layout.Inline = false
	gap := class.File.Span(len(strings.TrimRight(class.File.Text[:end], " \t\r\n")), end)
	return source.Edit{Span: gap, Text: layout.Lines(lines, 1) + layout.Break(0)}, p.err
}

var signOrAside = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{};]`)

// closingBrace finds the end of the body that follows a class's name. It gives -1 for a stub.
func closingBrace(class source.Span) int {
	for offset, open := class.End, 0; ; {
		found := signOrAside.FindStringIndex(class.File.Text[offset:])
		if found == nil {
			return -1
		}
		switch sign := class.File.Text[offset+found[0]]; {
		case sign == ';' && open == 0:
			return -1
		case sign == '{':
			open++
		case sign == '}' && open == 1:
			return offset + found[0]
		case sign == '}':
			open--
		}
		offset += found[1]
	}
}
