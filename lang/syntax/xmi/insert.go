package xmi

import (
	"strings"

	"umlls/lang/source"
)

// Insert adds children, each written on one line, after the last child with a tag or else after all.
// They are indented as their siblings are.
func (e *Element) Insert(tag string, children []string) source.Edit {
	file := e.Whole.File
	if len(e.Children) > 0 {
		last := e.Children[len(e.Children)-1]
		if alike := e.Each(tag); len(alike) > 0 {
			last = alike[len(alike)-1]
		}
		lineStart := last.lineStart()
		return source.Edit{Span: file.Span(last.Whole.End, last.Whole.End), Text: lineStart + strings.Join(children, lineStart)}
	}
	outer := e.lineStart()
	inner := ""
	switch {
	case strings.HasSuffix(outer, "\t"):
		inner = outer + "\t"
	case outer != "":
		inner = outer + "  "
	}
	text := inner + strings.Join(children, inner)
	if e.Whole == e.StartTag {
		endTag := "</" + file.Text[e.StartTag.Start+1:e.At.End] + ">"
		return source.Edit{Span: file.Span(e.Whole.End-len("/>"), e.Whole.End), Text: ">" + text + outer + endTag}
	}
	if !strings.Contains(file.Text[e.StartTag.End:e.Whole.End], "\n") {
		text += outer
	}
	return source.Edit{Span: file.Span(e.StartTag.End, e.StartTag.End), Text: text}
}

// lineStart is the line end and indentation before the element; "" if it does not start a line.
func (e *Element) lineStart() string {
	file := e.Whole.File
	before := file.Text[min(file.Line(e.Whole.Line()).Start, e.Whole.Start):e.Whole.Start]
	if strings.TrimSpace(before) != "" {
		return ""
	}
	return file.LineEnd() + before
}

// Relist takes some references out of a feature and adds fragments at its end.
func (e *Element) Relist(feature string, dropped func(Reference) bool, added []string) (edits []source.Edit) {
	var kept int
	var cuts []source.Edit
	for _, reference := range e.References(feature) {
		at := reference.At
		switch drop := dropped(reference); {
		case reference.Holder != nil && drop:
			edits = append(edits, reference.Holder.Remove())
		case reference.Holder != nil:
		case !drop:
			kept++
		case kept > 0:
			cuts = append(cuts, removal(at))
		default:
			at.End = len(at.File.Text) - len(strings.TrimLeft(at.File.Text[at.End:], " \t\r\n"))
			cuts = append(cuts, source.Edit{Span: at})
		}
	}
	list := e.Attribute("", feature)
	more := strings.Join(added, " ")
	switch {
	case kept == 0 && more != "":
		return append(edits, e.Set(feature, more))
	case kept == 0 && list != nil && cuts != nil:
		return append(edits, list.Remove())
	case more != "":
		cuts = append(cuts, source.Edit{Span: list.At.File.Span(list.At.End, list.At.End), Text: " " + list.Escape(more)})
	}
	return append(edits, cuts...)
}
