package render

import (
	"fmt"
	"html"
	"io"
	"strings"

	"umlls/lang/state"
	"umlls/lang/value"
)

type stateJSON struct {
	Objects []objectJSON `json:"objects"`
	Links   []linkJSON   `json:"links"`
}

type objectJSON struct {
	Name       string            `json:"name"`
	Class      string            `json:"class"`
	Attributes map[string]string `json:"attributes"`
}

type linkJSON struct {
	Association string     `json:"association"`
	Objects     []string   `json:"objects"`
	Qualifiers  [][]string `json:"qualifiers,omitempty"`
	Object      string     `json:"object,omitempty"`
}

// StatesAsJSON writes states, with values as USE prints them.
func StatesAsJSON(w io.Writer, states []*state.State, diagnostics []Diagnostic) error {
	return JSON(w, struct {
		States      []stateJSON  `json:"states"`
		Diagnostics []Diagnostic `json:"diagnostics"`
	}{each(states, jsonOf), diagnostics})
}

func jsonOf(s *state.State) stateJSON {
	objects := each(s.Objects(), func(o *value.Object) objectJSON {
		attributes := map[string]string{}
		for _, attribute := range o.Class.AllAttributes() {
			if attribute.Derive == nil {
				attributes[attribute.Name] = value.Format(s.Value(o, attribute))
			}
		}
		return objectJSON{o.Name, o.Class.Name, attributes}
	})
	return stateJSON{objects, each(s.AllLinks(), func(l *state.Link) linkJSON {
		link := linkJSON{Association: l.Association.Name, Objects: each(l.Objects, func(o *value.Object) string { return o.Name })}
		for _, key := range l.Qualifiers {
			link.Qualifiers = append(link.Qualifiers, each(key, value.Format))
		}
		if l.Object != nil {
			link.Object = l.Object.Name
		}
		return link
	})}
}

// label makes text safe inside one of Graphviz's HTML-like labels.
func label(text string) string {
	return strings.ReplaceAll(html.EscapeString(Printable(text)), `\`, "&#92;&#92;")
}

// StateAsDOT writes a state as an object diagram for Graphviz.
func StateAsDOT(s *state.State) string {
	var b strings.Builder
	b.WriteString("graph state {\n  node [shape=plain, fontname=\"Helvetica\"];\n  edge [fontname=\"Helvetica\", fontsize=10];\n")
	for _, o := range s.Objects() {
		fmt.Fprintf(&b, `  o%d [label=<<table border="0" cellborder="1" cellspacing="0"><tr><td><u>%s</u></td></tr>`, o.ID, label(o.Signature()))
		var lines []string
		for _, attribute := range o.Class.AllAttributes() {
			if attribute.Derive == nil {
				lines = append(lines, label(attribute.Name+" = "+value.Brief(s.Value(o, attribute))))
			}
		}
		if lines != nil {
			fmt.Fprintf(&b, `<tr><td align="left" balign="left">%s</td></tr>`, strings.Join(lines, "<br/>"))
		}
		b.WriteString("</table>>];\n")
	}
	for i, link := range s.AllLinks() {
		if len(link.Objects) == 2 && link.Object == nil {
			fmt.Fprintf(&b, "  o%d -- o%d [label=<%s>];\n", link.Objects[0].ID, link.Objects[1].ID, label(link.Association.Name))
			continue
		}
		fmt.Fprintf(&b, "  l%d [shape=diamond, label=\"\", width=0.2, height=0.2, xlabel=<%s>];\n", i, label(link.Association.Name))
		for k, o := range link.Objects {
			fmt.Fprintf(&b, "  l%d -- o%d [label=<%s>];\n", i, o.ID, label(link.Association.Ends[k].Name))
		}
		if link.Object != nil {
			fmt.Fprintf(&b, "  l%d -- o%d [style=dashed];\n", i, link.Object.ID)
		}
	}
	return b.String() + "}\n"
}
