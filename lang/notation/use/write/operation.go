package write

import (
	"regexp"
	"slices"
	"strings"

	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// Operation declares a new operation at the end of its class's operations.
func Operation(op *repair.Operation) (source.Edit, error) {
	p := &printer{}
	parameters := make([]string, len(op.Parameters))
	for i, v := range op.Parameters {
		parameters[i] = v.Signature()
	}
	body := slices.Concat([]repair.Line{{Text: "begin"}}, repair.Nested(p.statements(op.Body)), []repair.Line{{Text: "end"}})
	lines := append([]repair.Line{{Text: op.Name + "(" + strings.Join(parameters, ", ") + ")"}}, repair.Nested(body)...)

	class := op.Owner.At
	layout := repair.LayoutAt(class)
	layout.Inline = false
	for _, last := range slices.Backward(op.Owner.Operations) {
		if last.Whole.File == class.File {
			layout.Indent = repair.LayoutAt(last.Whole).Indent
			return repair.Insertion(class.File, repair.PastComment(class.File, last.Whole.End, comments...), layout.Lines(lines, 0)), p.err
		}
	}
	end, hasHeading := endOfFeatures(class)
	if end < 0 {
		return source.Edit{}, repair.ErrNoSyntax
	}
	lines = repair.Nested(lines)
	if !hasHeading {
		lines = append([]repair.Line{{Text: "operations"}}, lines...)
	}
	gap := class.File.Span(len(strings.TrimRight(class.File.Text[:end], " \t\r\n")), end)
	if strings.Contains(gap.Text(), "\n") {
		return repair.Insertion(class.File, gap.Start, layout.Lines(lines, 0)), p.err
	}
	return source.Edit{Span: gap, Text: layout.Lines(lines, 0) + layout.Break(0)}, p.err
}

var wordOrAside = regexp.MustCompile(`(?s)--[^\n]*|//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"[^"]*"|[\pL\pN_]+`)

// endOfFeatures finds the word that ends the features of a class with no operation, or gives -1.
func endOfFeatures(class source.Span) (offset int, hasHeading bool) {
	for offset = class.End; ; {
		found := wordOrAside.FindStringIndex(class.File.Text[offset:])
		if found == nil {
			return -1, false
		}
		switch class.File.Text[offset+found[0] : offset+found[1]] {
		case "operations":
			hasHeading = true
		case "end", "constraints", "statemachines":
			return offset + found[0], hasHeading
		}
		offset += found[1]
	}
}
