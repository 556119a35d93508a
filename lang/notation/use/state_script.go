package use

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/scan"
)

// WriteState writes a script that builds a state: objects, then links in the order of their making, then values.
func WriteState(m *model.Model, s *state.State) string {
	w := newStateWriter(m, s)
	objects := s.Objects()
	for _, object := range objects {
		if s.LinkOf(object) == nil {
			w.create(object)
		}
	}
	for _, link := range s.AllLinks() {
		w.linkAfterItsEnds(link)
	}
	for _, object := range objects {
		for _, attribute := range object.Class.AllAttributes() {
			if cell := s.Cell(object, attribute); cell.Value != nil || cell.Property != nil && attribute.Init != nil {
				w.set(object, attribute, cell.Value)
			}
		}
	}
	return w.String()
}

type stateWriter struct {
	strings.Builder
	state *state.State
	// names holds the shortest name by which the model knows each type.
	names   map[model.Type]string
	written map[*state.Link]bool
	// hidden holds the names that stand for variables, and not for objects.
	hidden map[string]bool
}

func newStateWriter(m *model.Model, s *state.State) *stateWriter {
	w := &stateWriter{state: s, names: map[model.Type]string{}, written: map[*state.Link]bool{}}
	for name, t := range m.Types {
		if known, ok := w.names[t]; !ok || len(name) < len(known) || len(name) == len(known) && name < known {
			w.names[t] = name
		}
	}
	for t, name := range w.names {
		w.names[t] = escaped(name)
	}
	return w
}

// escaped writes each part of a name that is no plain word, or is a reserved one, as `_'name'`.
func escaped(name string) string {
	parts := strings.Split(name, "::")
	for i, part := range parts {
		imported := strings.Split(part, "#")
		if len(imported) > 2 || lexicon.Reserved[part] || slices.ContainsFunc(imported, func(word string) bool { return !scan.IsName(word) }) {
			parts[i] = "_" + quote(part)
		}
	}
	return strings.Join(parts, "::")
}

func (w *stateWriter) create(object *value.Object) {
	fmt.Fprintf(w, "!new %s('%s')\n", w.names[object.Class], object.Name)
}

func (w *stateWriter) set(object *value.Object, attribute *model.Property, v value.Value) {
	holder := w.literal(object)
	if object.Class.Attribute(attribute.Name) != attribute {
		// A namesake hides it, and USE casts only down.
		holder = w.names[attribute.Owner] + ".byUseId(" + quote(object.Name) + ")"
	}
	fmt.Fprintf(w, "!%s.%s := %s\n", holder, escaped(attribute.Name), w.literal(v))
}

// linkAfterItsEnds writes a link once, after the links whose objects stand at its ends.
func (w *stateWriter) linkAfterItsEnds(link *state.Link) {
	if w.written[link] {
		return
	}
	w.written[link] = true
	for _, object := range link.Objects {
		if own := w.state.LinkOf(object); own != nil {
			w.linkAfterItsEnds(own)
		}
	}
	w.link(link)
}

func (w *stateWriter) link(link *state.Link) {
	if link.Object == nil {
		fmt.Fprintf(w, "!insert (%s) into %s\n", w.ends(link), escaped(link.Association.Name))
	} else {
		fmt.Fprintf(w, "!new %s('%s') between (%s)\n", w.names[link.Object.Class], link.Object.Name, w.ends(link))
	}
}

func (w *stateWriter) ends(link *state.Link) string {
	ends := make([]string, len(link.Objects))
	for i, object := range link.Objects {
		ends[i] = w.literal(object)
		if len(link.QualifiersAt(i)) > 0 {
			ends[i] += "{" + w.literals(nil, link.QualifiersAt(i)) + "}"
		}
	}
	return strings.Join(ends, ", ")
}

func (w *stateWriter) literals(names []string, values []value.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = w.literal(v)
		if names != nil {
			texts[i] = escaped(names[i]) + " = " + texts[i]
		}
	}
	return strings.Join(texts, ", ")
}

func (w *stateWriter) literal(v value.Value) string {
	switch v := v.(type) {
	case *value.Object:
		if w.hidden[v.Name] {
			return "@" + escaped(v.Name)
		}
		return escaped(v.Name)
	case value.String:
		return quote(string(v))
	case value.Enum:
		return w.names[v.Enum] + "::" + escaped(v.Name)
	case *value.Collection:
		return v.Kind.String() + "{" + w.literals(nil, v.Members) + "}"
	case *value.Record:
		if v.Class == nil {
			return "Tuple{" + w.literals(v.Names, v.Values) + "}"
		}
		return w.names[v.Class] + "(" + w.literals(nil, v.Values) + ")"
	}
	return value.Format(v)
}

// quote writes a string in ASCII, which USE reads the same whatever its machine's encoding.
func quote(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '\'' || unit == '\\':
			quoted.WriteString(`\` + string(rune(unit)))
		case unit < ' ' || unit >= unicode.MaxASCII:
			fmt.Fprintf(&quoted, `\u%04x`, unit)
		default:
			quoted.WriteByte(byte(unit))
		}
	}
	return "'" + quoted.String() + "'"
}
