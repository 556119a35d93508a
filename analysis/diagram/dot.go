package diagram

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

var arrowShapes = [...]string{NoTip: "none", Arrow: "vee", Triangle: "onormal", HollowDiamond: "odiamond", FilledDiamond: "diamond"}

// DOT writes the diagram for Graphviz, with its notes beneath it.
func (d *Diagram) DOT() string {
	w := &dotWriter{Diagram: d}
	return w.write()
}

// LinkedDOT writes the diagram for a viewer that shows the notes itself. It gives the element
// for each id in the picture. Graphviz puts "a_" before the id of a row.
func (d *Diagram) LinkedDOT() (string, map[string]*Element) {
	w := &dotWriter{Diagram: d, links: links{}}
	return w.write(), w.links
}

type dotWriter struct {
	*Diagram
	strings.Builder
	names map[*Box]string
	links
}

func (w *dotWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

// nodeNames gives each box a name that needs no quoting.
func (d *Diagram) nodeNames() map[*Box]string {
	names := map[*Box]string{}
	var name func(frames []*Frame)
	name = func(frames []*Frame) {
		for _, frame := range frames {
			for _, box := range frame.Boxes {
				names[box] = fmt.Sprint("n", len(names))
				name(box.Regions)
			}
		}
	}
	name(d.Frames)
	return names
}

func (w *dotWriter) write() string {
	w.names = w.nodeNames()
	separation := "nodesep=0.35, ranksep=0.3"
	if w.OfClasses {
		separation = "nodesep=0.7, ranksep=0.9"
	} else if w.OfMachine {
		separation = "nodesep=0.5, ranksep=0.5, compound=true"
	}
	const font = `fontname="Helvetica"`
	w.printf("graph diagram {\n")
	w.printf("  graph [%s, fontsize=11, fontcolor=%q, bgcolor=%q, pad=0.15, %s];\n", font, ink, w.background(), separation)
	w.printf("  node [shape=plain, %s, fontsize=11, fontcolor=%q];\n", font, ink)
	w.printf("  edge [dir=both, arrowhead=none, arrowtail=none, %s, fontsize=10, color=%q, fontcolor=%q];\n", font, stroke, faint)
	for i, frame := range w.Frames {
		if w.Messages != nil {
			w.sequence()
			continue
		}
		if frame.Title == "" {
			w.frame(frame)
			continue
		}
		w.printf("  subgraph cluster%d {\n", i)
		w.printf("  graph [label=<<b>%s</b>>, labelloc=t, labeljust=l, style=rounded, margin=14, color=%q];\n", escape(frame.Title), border)
		if w.links != nil {
			w.printf("  graph [class=frame%d]; node [class=frame%[1]d]; edge [class=frame%[1]d];\n", i)
		}
		w.frame(frame)
		if len(frame.Boxes) == 0 {
			w.printf("  empty%d [label=\"no objects\", fontcolor=%q];\n", i, faint)
		}
		w.printf("  }\n")
	}
	if w.links == nil {
		w.writeCaption()
	}
	return w.String() + "}\n"
}

func (w *dotWriter) background() string {
	if w.links != nil {
		return "transparent"
	}
	return paper
}

func (w *dotWriter) writeCaption() {
	var lines strings.Builder
	for _, line := range w.caption() {
		lines.WriteString(coloured(textColours[line.Mark], escape(line.Text)) + `<br align="left"/>`)
	}
	if lines.Len() > 0 {
		w.printf("  graph [labelloc=b, labeljust=l, label=< <br/>%s>];\n", lines.String())
	}
}

// escape makes text safe in an HTML-like label, where a backslash would start the name of a node, and a font with no text is an error.
func escape(text string) string {
	return strings.ReplaceAll(html.EscapeString(legible(cmp.Or(text, " "))), `\`, "&#92;&#92;")
}

func short(text string) string { return escape(shortened(text)) }

func coloured(colour, markup string) string {
	if colour == ink {
		return markup
	}
	return fmt.Sprintf("<font color=%q>%s</font>", colour, markup)
}

func (w *dotWriter) frame(f *Frame) {
	for _, box := range f.Boxes {
		if len(box.Regions) > 0 {
			w.printf("  subgraph cluster%s {\n  graph [label=\"\", style=rounded, color=%q];\n", w.names[box], lineColours[box.Mark])
		}
		w.printf("  %s [%s", w.names[box], w.link(&box.Element, "id=%q, "))
		colour := lineColours[box.Mark]
		switch box.Shape {
		case Junction:
			w.printf("shape=point, width=0.03, color=%q", colour)
		case Start:
			w.printf("shape=point, width=0.15, color=%q", colour)
		case Diamond:
			label := coloured(textColours[max(box.Mark, Faint)], short(box.Text))
			w.printf(`shape=diamond, label="", width=0.25, height=0.25, color=%q, xlabel=<%s>`, colour, label)
		default:
			w.card(box)
		}
		w.printf("];\n")
		if len(box.Regions) > 0 {
			w.regions(box)
			w.printf("  }\n")
		}
	}
	for _, line := range f.Lines {
		w.line(line)
	}
}

// regions sets those of a composite state below its card.
func (w *dotWriter) regions(box *Box) {
	for i, region := range box.Regions {
		w.printf("  subgraph cluster%s_%d {\n  graph [style=dashed, color=%q];\n", w.names[box], i, border)
		w.frame(region)
		w.printf("  }\n  %s -- %s [style=invis];\n", w.names[box], w.names[region.Boxes[0]])
	}
}

func (w *dotWriter) card(box *Box) {
	edge, wash := w.cardColours(box)
	style := ""
	title := "<b>" + short(box.Text) + "</b>"
	if box.Doubtful {
		style = ` style="dashed"`
	}
	if !w.OfClasses && !w.OfMachine {
		title = "<u>" + title + "</u>"
	} else if box.Abstract {
		title = "<i>" + title + "</i>"
	}
	title = coloured(textColours[box.Mark], title)
	if box.Stereotype != "" {
		colour := textColours[max(box.Mark, Faint)]
		title = fmt.Sprintf(`<font point-size="9" color=%q>«%s»</font><br/>%s`, colour, escape(box.Stereotype), title)
	}
	w.printf(`label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="3" color=%q bgcolor=%q%s>`, edge, paper, style)
	w.printf("\n    <tr><td bgcolor=%q cellpadding=\"5\" width=\"70\">%s</td></tr>", wash, title)
	for _, section := range box.Sections {
		for i := range section {
			row := &section[i]
			look := ""
			if i == 0 {
				look = ` border="1" sides="t" cellpadding="2"`
			}
			if row.Mark >= Changed {
				look += fmt.Sprintf(" bgcolor=%q", washes[row.Mark])
			}
			link := w.link(row, ` id=%q href="#"`)
			text := coloured(textColours[row.Mark], rowMarkup(row))
			w.printf("\n    <tr><td align=\"left\" balign=\"left\"%s%s>%s</td></tr>", look, link, text)
		}
	}
	w.printf("</table>>")
}

func rowMarkup(row *Element) string {
	name, rule := row.speltOut()
	if rule == nil {
		return " " + short(name) + " "
	}
	markup := " <b>" + short(name) + "</b> "
	for _, line := range rule {
		markup += "<br/>    " + escape(line) + " "
	}
	return markup
}

func (w *dotWriter) line(line *Line) {
	var attributes []string
	add := func(format string, args ...any) { attributes = append(attributes, fmt.Sprintf(format, args...)) }
	if line.Stroke == Unseen {
		add("style=invis")
	} else if id := w.link(&line.Element, "id=%q"); id != "" {
		add("%s", id)
	}
	if line.Stroke == Dashed {
		add("style=dashed")
	}
	if line.Mark >= Changed {
		add("color=%q, fontcolor=%[1]q, penwidth=1.8", lineColours[line.Mark])
	}
	if line.Text != "" {
		add("label=<<i> %s </i>>", short(line.Text))
	}
	for i, side := range []string{"tail", "head"} {
		end := line.Ends[i]
		if end.Tip != NoTip {
			add("arrow%s=%s", side, arrowShapes[end.Tip])
		}
		if end.Box.Regions != nil && line.Ends[0].Box != line.Ends[1].Box {
			add("l%s=cluster%s", side, w.names[end.Box])
		}
		if end.Tip == Triangle {
			add("arrowsize=1.4")
		}
		if text := endMarkup(end); text != "" {
			// The padding keeps the text off the line and its tip.
			add(`%slabel=<<table border="0" cellpadding="2" cellspacing="0"><tr><td>%s</td></tr></table>>`, side, text)
		}
	}
	w.printf("  %s -- %s [%s];\n", w.names[line.Ends[0].Box], w.names[line.Ends[1].Box], strings.Join(attributes, ", "))
}

func endMarkup(end End) string {
	var lines []string
	for _, text := range []string{end.Role, end.Multiplicity} {
		if text != "" {
			lines = append(lines, " "+short(text)+" ")
		}
	}
	return strings.Join(lines, "<br/>")
}
