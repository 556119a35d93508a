package diagram

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"umlls/lang/source"
)

// Mermaid writes an object diagram as a flowchart, and any other as Mermaid's own of that kind. Mermaid
// cannot colour one row of a box, so a sign stands before what is blamed or changed.
func (d *Diagram) Mermaid() string {
	w := &mermaidWriter{names: d.nodeNames()}
	switch {
	case d.Messages != nil:
		w.sequenceDiagram(d)
	case d.OfClasses:
		w.classDiagram(d)
	case d.OfMachine:
		w.stateDiagram(d)
	default:
		w.flowchart(d)
	}
	return w.String()
}

// mermaidLimit is Mermaid's default `maxTextSize`, which a diagram cannot raise for itself.
const mermaidLimit = 50_000

// TooLargeForMermaid says why Mermaid will refuse a text, or gives "".
func TooLargeForMermaid(text string) string {
	// JavaScript counts in UTF-16.
	if size := len(utf16.Encode([]rune(text))); size > mermaidLimit {
		return fmt.Sprintf("this diagram has %d characters, and Mermaid draws none with more than %d", size, mermaidLimit)
	}
	return ""
}

type mermaidWriter struct {
	strings.Builder
	names map[*Box]string
}

func (w *mermaidWriter) linef(format string, args ...any) {
	_, _ = fmt.Fprintf(w, format+"\n", args...)
}

// entities writes as numbers the characters that could be Mermaid's syntax, Markdown or HTML.
// Those in keep are safe where the text will stand.
func entities(text, keep string) string {
	var b strings.Builder
	runes := []rune(" " + legible(text) + " ")
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		plain := r > unicode.MaxLatin1 || isWord(r) || strings.ContainsRune(" ,=/'"+keep, r)
		switch r {
		case '_':
			plain = isWord(before) && isWord(after)
		case '-':
			plain = before == ' ' && unicode.IsDigit(after)
		case '*':
			plain = i > 1 && (before == ' ' || before == '.') && after == ' '
		case '.':
			plain = after != ' '
		case ':':
			plain = plain && after != '/'
		}
		if plain {
			b.WriteRune(r)
		} else {
			_, _ = fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return triggers.Replace(b.String())
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// triggers disguises the words that Mermaid or its Markdown acts on wherever they stand.
var triggers = strings.NewReplacer("direction ", "direction#32;", "style", "#115;tyle", "classDef", "#99;lassDef", "www.", "www#46;")

// What may stay as it is between quotes, and in a row of a class.
const inQuotes, inRow = ":(){}", ":"

var signs = [...]string{Changed: "✱ ", Blamed: "⚠ "}

func signed(e Element, keep string) string {
	return signs[e.Mark] + entities(shortened(e.Text), keep)
}

// memberText keeps the parentheses of an operation alone, since Mermaid takes any row with some for one.
func memberText(row Element) string {
	name, rest, _ := strings.Cut(row.Text, "(")
	parameters, result, returns := strings.Cut(rest, ") : ")
	if !row.operation {
		return signed(row, inRow)
	}
	if !returns {
		parameters = strings.TrimSuffix(rest, ")")
	}
	parameters = shortened(parameters)
	return strings.TrimSpace(entities(name, inRow) + "(" + entities(parameters, inRow) + ") " + entities(result, inRow))
}

func (w *mermaidWriter) style(box *Box, mark Mark) {
	if mark >= Changed {
		w.linef("  style %s fill:%s,stroke:%s,color:%s", w.names[box], washes[mark], lineColours[mark], ink)
	}
}

var mermaidTips = [...][2]string{Arrow: {"<", ">"}, Triangle: {"<|", "|>"}, HollowDiamond: {"o", "o"}, FilledDiamond: {"*", "*"}}

func (w *mermaidWriter) classDiagram(d *Diagram) {
	w.linef("classDiagram")
	frame := d.Frames[0]
	for _, box := range frame.Boxes {
		w.class(box)
	}
	for _, line := range frame.Lines {
		if line.Stroke == Unseen {
			continue
		}
		var ends [2]string
		for i, end := range line.Ends {
			if text := strings.TrimSpace(end.Role + " " + end.Multiplicity); text != "" {
				ends[i] = ` "` + entities(shortened(text), inQuotes) + `"`
			}
		}
		shaft := mermaidTips[line.Ends[0].Tip][0] + [...]string{Solid: "--", Dashed: ".."}[line.Stroke] + mermaidTips[line.Ends[1].Tip][1]
		label := ""
		if text := strings.TrimSpace(signed(line.Element, "")); text != "" {
			label = " : " + text
		}
		w.linef("  %s%s %s%s %s%s", w.names[line.Ends[0].Box], ends[0], shaft, ends[1], w.names[line.Ends[1].Box], label)
	}
	for _, note := range d.Notes {
		w.linef(`  note "%s"`, noteText(note, noteWidth))
	}
	if len(frame.Boxes) == 0 {
		w.linef(`  note "no classes"`)
	}
	// Some of Mermaid's themes give the classes colours in turn, red among them. Of two styles, the later one counts.
	w.linef("  classDef default fill:%s,stroke:%s,color:%s", heading, stroke, ink)
	for _, box := range frame.Boxes {
		if box.blamed() {
			w.style(box, Blamed)
		}
	}
}

func (w *mermaidWriter) class(box *Box) {
	name := signed(box.Element, inQuotes)
	stereotype := box.Stereotype
	if box.Shape != Card {
		name = strings.TrimSpace("◇ " + name)
	} else if box.Abstract && stereotype == "" {
		stereotype = "abstract"
	}
	var body []string
	if stereotype != "" {
		body = append(body, "<<"+stereotype+">>")
	}
	for _, section := range box.Sections {
		for _, row := range section {
			body = append(body, memberText(row))
		}
	}
	if body == nil {
		w.linef(`  class %s["%s"]`, w.names[box], name)
	} else {
		w.linef("  class %s[\"%s\"] {\n    %s\n  }", w.names[box], name, strings.Join(body, "\n    "))
	}
}

func noteText(note Element, width int) string {
	lines := wrap(note.Text, width, noteWidth*noteLines/width)
	for i, line := range lines {
		lines[i] = entities(line, inQuotes)
	}
	return signs[note.Mark] + strings.Join(lines, "<br>")
}

func (w *mermaidWriter) flowchart(d *Diagram) {
	w.linef("flowchart TB")
	drawn := 0
	for i, frame := range d.Frames {
		if frame.Title != "" {
			w.linef(`  subgraph frame%d["%s"]`, i, entities(frame.Title, ""))
		}
		for _, box := range frame.Boxes {
			w.node(box)
		}
		if len(frame.Boxes) == 0 {
			w.linef(`  empty%d["no objects"]`, i)
		}
		for _, line := range frame.Lines {
			w.edge(line)
			if line.Mark >= Changed {
				w.linef("  linkStyle %d stroke:%s,stroke-width:2px", drawn, lineColours[line.Mark])
			}
			drawn++
		}
		if frame.Title != "" {
			w.linef("  end")
		}
	}
	if len(d.Frames) == 2 {
		w.linef(`  frame0 ==>|"%s"| frame1`, entities(source.Shorten(d.Title, 2*maxWidth), inQuotes))
	}
	for i, note := range d.Notes {
		// A flowchart wraps its text itself.
		w.linef("  note%d[\"%s\"]\n  style note%[1]d fill:none,stroke:none", i, noteText(note, noteWidth*noteLines))
	}
}

func (w *mermaidWriter) node(box *Box) {
	name := w.names[box]
	switch box.Shape {
	case Junction:
		w.linef(`  %s((" "))`, name)
	case Diamond:
		w.linef(`  %s{"%s "}`, name, signed(box.Element, inQuotes))
	default:
		lines := []string{"<u>" + signed(box.Element, inQuotes) + "</u>"}
		if box.Stereotype != "" {
			lines = append([]string{"«" + box.Stereotype + "»"}, lines...)
		}
		for _, section := range box.Sections {
			for _, row := range section {
				lines = append(lines, signed(row, inQuotes))
			}
		}
		w.linef(`  %s["%s"]`, name, strings.Join(lines, "<br>"))
	}
	w.style(box, box.Mark)
}

func (w *mermaidWriter) edge(line *Line) {
	shaft := [...]string{Solid: "---", Dashed: "-.-"}[line.Stroke]
	if line.Ends[1].Tip == Arrow {
		shaft = [...]string{Solid: "-->", Dashed: "-.->"}[line.Stroke]
	}
	// A flowchart has no labels at the ends of a line.
	label := line.Element
	if roles := strings.Trim(line.Ends[0].Role+" → "+line.Ends[1].Role, " →"); roles != "" {
		label.Text = strings.TrimPrefix(label.Text+", "+roles, ", ")
	}
	if label.Text != "" {
		shaft += `|"` + signed(label, inQuotes) + `"|`
	}
	w.linef("  %s %s %s", w.names[line.Ends[0].Box], shaft, w.names[line.Ends[1].Box])
}

// stateDiagram writes a machine's frame for Mermaid.
func (w *mermaidWriter) stateDiagram(d *Diagram) {
	w.linef("stateDiagram-v2")
	var blamed []string
	var write func(f *Frame, indent string)
	write = func(f *Frame, indent string) {
		for _, box := range f.Boxes {
			if box.Shape == Start {
				w.names[box] = "[*]"
				continue
			}
			name := w.names[box]
			w.linef(`%sstate "%s" as %s`, indent, stateText(box), name)
			for i, region := range box.Regions {
				if i == 0 {
					w.linef("%sstate %s {", indent, name)
				} else {
					w.linef("%s  --", indent)
				}
				write(region, indent+"  ")
			}
			if box.Regions != nil {
				w.linef("%s}", indent)
			} else if box.blamed() {
				blamed = append(blamed, name)
			}
			if box.Stereotype == finalState {
				w.linef("%s%s --> [*]", indent, name)
			}
		}
		for _, line := range f.Lines {
			w.linef("%s%s --> %s%s", indent, w.names[line.Ends[0].Box], w.names[line.Ends[1].Box], transitionText(line))
		}
	}
	write(d.Frames[0], "  ")
	for i, note := range d.Notes {
		w.linef("  state \"%s\" as note%d\n  class note%[2]d remark", noteText(note, noteWidth), i)
	}
	if len(d.Notes) > 0 {
		w.linef("  classDef remark fill:none,stroke:none")
	}
	if blamed != nil {
		w.linef("  classDef blamed fill:%s,stroke:%s,color:%s", washes[Blamed], lineColours[Blamed], ink)
		w.linef("  class %s blamed", strings.Join(blamed, ","))
	}
}

func stateText(box *Box) string {
	lines := []string{signed(box.Element, "")}
	if box.Stereotype != "" && box.Stereotype != finalState {
		lines[0] = "«" + entities(box.Stereotype, "") + "» " + lines[0]
	}
	for _, row := range slices.Concat(box.Sections...) {
		lines = append(lines, signed(row, "()"))
	}
	if box.Regions != nil {
		// The heading of a composite state has room for one line.
		return strings.Join(lines, " ")
	}
	return strings.Join(lines, "<br>")
}

func transitionText(line *Line) string {
	text := signed(line.Element, "()")
	for _, end := range line.Ends {
		if end.Role != "" {
			text += " (" + entities(end.Role, "") + ")"
		}
	}
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return " : " + text
}
