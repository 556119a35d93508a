package diagram

import (
	"cmp"
	"fmt"
	"image"
	"strings"
)

// sequence draws all but the heads, which are cards like any other.
func (w *svgWriter) sequence() {
	t := w.timeline
	for _, box := range w.Frames[0].Boxes {
		w.printf(`<path d="M%d,%d V%d" stroke=%q%s/>`, t.axis(box), t.nodes[box].Bounds.Max.Y, t.size.Y, border, dashes)
	}
	for _, b := range t.bars {
		w.rect(b.Rectangle, fmt.Sprintf("fill=%q stroke=%q", b.wash(), lineColours[b.mark]))
	}
	for _, a := range t.arrows {
		colour := lineColours[a.Mark]
		pen, fill := fmt.Sprintf("stroke=%q", colour), colour
		if a.Mark == Blamed {
			pen += ` stroke-width="1.8"`
		}
		look := pen
		if a.Reply {
			look, fill = pen+dashes, "none"
		}
		end := a.path[len(a.path)-1]
		back := end.X + 8*cmp.Compare(a.path[len(a.path)-2].X, end.X)
		w.printf(`<g class="line"%s>`, w.link(&a.Element, " id=%q"))
		w.printf(`<path d=%q fill="none" %s/>`, rounded(a.path), look)
		w.printf(`<polyline points="%d,%d %d,%d %d,%d" fill=%q %s/>`, back, end.Y-4, end.X, end.Y, back, end.Y+4, fill, pen)
		w.text(a.label, a.room, flushLeft)
		w.printf("</g>")
	}
}

func (b bar) wash() string {
	if b.mark == Blamed {
		return blamedWash
	}
	return heading
}

// sequence pins each part to its place, since Graphviz has no layout for lifelines.
func (w *dotWriter) sequence() {
	t := w.timeline()
	nodes := 0
	pin := func(bounds image.Rectangle, look string) string {
		nodes++
		middle := bounds.Min.Add(bounds.Max)
		w.printf("  p%d [pos=\"%.1f,%.1f!\", %s];\n", nodes, float64(middle.X)/2, -float64(middle.Y)/2, look)
		return fmt.Sprint("p", nodes)
	}
	point := func(at image.Point) string { return pin(image.Rectangle{at, at}, "shape=point, width=0, style=invis") }
	box := func(bounds image.Rectangle, outline, wash, look string) {
		const format = "shape=box, fixedsize=true, width=%.3f, height=%.3f, style=filled, color=%q, fillcolor=%q, %s"
		pin(bounds, fmt.Sprintf(format, float64(bounds.Dx())/72, float64(bounds.Dy())/72, outline, wash, look))
	}
	w.printf("  graph [layout=neato, inputscale=72, outputorder=edgesfirst];\n")
	for _, head := range w.Frames[0].Boxes {
		bounds := t.nodes[head].Bounds
		box(bounds, stroke, heading, w.link(&head.Element, "id=%q, ")+"label=<<u><b>"+short(head.Text)+"</b></u>>")
		top, bottom := point(image.Pt(t.axis(head), bounds.Max.Y)), point(image.Pt(t.axis(head), t.size.Y))
		w.printf("  %s -- %s [style=dashed, color=%q];\n", top, bottom, border)
	}
	for _, b := range t.bars {
		box(b.Rectangle, lineColours[b.mark], b.wash(), `label=""`)
	}
	for _, a := range t.arrows {
		look, tip := fmt.Sprintf("color=%q", lineColours[a.Mark]), "normal"
		if a.Reply {
			look, tip = look+", style=dashed", "vee"
		}
		from := point(a.path[0])
		for i, corner := range a.path[1:] {
			to := point(corner)
			if i == len(a.path)-2 {
				look += ", arrowsize=0.7, arrowhead=" + tip
			}
			w.printf("  %s -- %s [%s];\n", from, to, look)
			from = to
		}
		if a.Text != "" {
			pin(a.room, w.link(&a.Element, "id=%q, ")+"label=<"+coloured(textColours[a.Mark], short(a.Text))+">")
		}
	}
}

func (w *mermaidWriter) sequenceDiagram(d *Diagram) {
	w.linef("sequenceDiagram")
	boxes := d.Frames[0].Boxes
	for _, box := range boxes {
		w.linef("  participant %s as %s", w.names[box], signed(box.Element, inRow))
	}
	for _, m := range d.Messages {
		from, to := w.names[m.From], w.names[m.To]
		// Mermaid wants some text after the colon.
		text := cmp.Or(strings.TrimSpace(signed(m.Element, inQuotes)), "#32;")
		switch {
		case m.Unseen:
			w.linef("  deactivate %s", from)
		case m.Reply:
			w.linef("  %s-->>-%s: %s", from, to, text)
		default:
			w.linef("  %s->>+%s: %s", from, to, text)
		}
	}
	for _, note := range d.Notes {
		w.linef("  Note over %s,%s: %s", w.names[boxes[0]], w.names[boxes[len(boxes)-1]], noteText(note, 60))
	}
}

// SequenceInPlantUML writes a sequence diagram in that notation.
func (d *Diagram) SequenceInPlantUML() string {
	names := d.nodeNames()
	lines := []string{"@startuml", "hide footbox"}
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf(format, args...)))
	}
	for _, box := range d.Frames[0].Boxes {
		add(`participant "%s" as %s`, codePoints(shortened(box.Text)), names[box])
	}
	for _, m := range d.Messages {
		colour, label := "", ""
		if m.Mark == Blamed {
			colour = "[" + blamed + "]"
		}
		if m.Text != "" {
			label = ": " + signs[m.Mark] + codePoints(shortened(m.Text))
		}
		switch {
		case m.Unseen:
			add("deactivate %s", names[m.From])
		case m.Reply:
			add("%s -%s-> %s %s\ndeactivate %[1]s", names[m.From], colour, names[m.To], label)
		default:
			add("%s -%s> %s %s\nactivate %[3]s", names[m.From], colour, names[m.To], label)
		}
	}
	for _, line := range d.caption() {
		add("note across : %s", codePoints(line.Text))
	}
	return strings.Join(lines, "\n") + "\n@enduml\n"
}

// codePoints writes as numbers the characters that could be PlantUML's markup, or start a function of its preprocessor.
func codePoints(text string) string {
	var b strings.Builder
	for _, r := range legible(text) {
		if isWord(r) || strings.ContainsRune(" ,.:()", r) {
			b.WriteRune(r)
		} else {
			_, _ = fmt.Fprintf(&b, "<U+%04X>", r)
		}
	}
	return b.String()
}
