// Package uncertain is the core's partial models: objects and links with MAVO annotations, the mappings
// between two such models, and rewrite rules. It must not know their syntax, or how they are solved.
package uncertain

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Mark is the value of one annotation.
type Mark uint8

// The marks.
const (
	Strict Mark = iota // E, P, C or COMP
	Loose              // M, S, V or INC
	Either             // `?`, only in a rule
)

// Admits reports whether a rule's mark matches a model's.
func (m Mark) Admits(other Mark) bool { return m == Either || m == other }

// Axis is one of the three things that can be uncertain about an atom.
type Axis int

// The axes, in the order in which their letters are written.
const (
	May Axis = iota
	Set
	Variable
)

// Axes lists them all.
var Axes = []Axis{May, Set, Variable}

// Letter is how a mark is written on the axis.
func (a Axis) Letter(m Mark) string { return string([]string{"EM?", "PS?", "CV?"}[a][m]) }

// Marks is an atom's annotation, by axis.
type Marks [3]Mark

// Admits reports whether a rule's marks match a model's.
func (m Marks) Admits(other Marks) bool {
	return m[May].Admits(other[May]) && m[Set].Admits(other[Set]) && m[Variable].Admits(other[Variable])
}

// Letters writes all three marks or, if brief, only those that are not the default.
func (m Marks) Letters(brief bool) string {
	letters := ""
	for _, axis := range Axes {
		if !brief || m[axis] != Strict {
			letters += axis.Letter(m[axis])
		}
	}
	return letters
}

// Setting is a value that all the objects of an atom have.
type Setting struct {
	Attribute *model.Property
	Value     value.Value
}

// Atom is an object or a link of a partial model.
type Atom struct {
	// Named holds, for a link, its whole text.
	model.Named
	Marks Marks
	// MarksAt is the brackets with the blanks after them, or the empty span where they would go.
	MarksAt source.Span
	// Text is all that is written of the atom.
	Text source.Span

	// Class is nil for a link, and for a rule's object of any class.
	Class    *model.Class
	Settings []Setting

	Association *model.Association
	Ends        []*Atom
}

// NewLink makes a link between some objects, given in the order of the association's ends.
func NewLink(a *model.Association, marks Marks, ends ...*Atom) *Atom {
	name := Spell(a.Name)
	order := slices.Clone(ends)
	// A reference has no name but that of its feature, and is read from the object that holds it.
	for _, end := range slices.Backward(a.Ends) {
		if len(ends) != 2 || end.Owner == nil || end.Implicit {
			continue
		}
		if a.Name == end.Owner.Name+"_"+end.Name || !scan.IsName(a.Name) && (name == Spell(a.Name) || end.FullName() == a.Name) {
			name = Spell(end.Owner.Name) + "::" + Spell(end.Name)
			order = []*Atom{ends[1-end.Index], ends[end.Index]}
		}
	}
	names := make([]string, len(order))
	for i, end := range order {
		names[i] = Spell(end.Name)
	}
	return &Atom{Named: model.Named{Name: name + "(" + strings.Join(names, ", ") + ")"}, Marks: marks, Association: a, Ends: ends}
}

// Spell escapes a name that is not one word.
func Spell(name string) string {
	if scan.IsName(name) {
		return name
	}
	return "_" + Quote(name)
}

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`)

// Quote writes a string literal.
func Quote(text string) string { return "'" + escaper.Replace(text) + "'" }

// IsLink tells a link from an object.
func (a *Atom) IsLink() bool { return a.Association != nil }

// Is reports whether the atom is M, S or V.
func (a *Atom) Is(axis Axis) bool { return a.Marks[axis] == Loose }

// Has reports whether the atom states a value.
func (a *Atom) Has(s Setting) bool {
	same := func(own Setting) bool { return own.Attribute == s.Attribute && value.Equal(own.Value, s.Value) }
	return slices.ContainsFunc(a.Settings, same)
}

// Noun is "object" or "link".
func (a *Atom) Noun() string {
	if a.IsLink() {
		return "link"
	}
	return "object"
}

// SymbolKind implements model.Declaration.
func (*Atom) SymbolKind() source.Kind { return source.KindObject }

// Signature is the atom with what its annotation allows.
func (a *Atom) Signature() string {
	text := "[" + a.Marks.Letters(false) + "] " + a.Name
	if a.Class != nil {
		text += " : " + a.Class.Name
	}
	meanings := [3][3]string{
		{"must exist", "may or may not exist", "E or M"},
		{"is at most one " + a.Noun(), "may be several " + a.Noun() + "s", "P or S"},
		{"differs from every other C atom", "may be the same " + a.Noun() + " as another atom", "C or V"},
	}
	for _, axis := range Axes {
		text += "\n-- " + axis.Letter(a.Marks[axis]) + ": " + meanings[axis][a.Marks[axis]]
	}
	return text
}

// Demand says how many things an atom of a partial model stands for.
func (a *Atom) Demand() string {
	counts := [2][2]string{{"exactly one %s", "one %s or more"}, {"at most one %s", "any number of %ss"}}
	text := "stands for " + fmt.Sprintf(counts[a.Marks[May]][a.Marks[Set]], a.Noun())
	if a.Class != nil && !a.Class.Abstract && len(a.Class.Subs) > 0 {
		text += " of class " + a.Class.Name + " itself, and of no subclass"
	} else if a.Class != nil && a.Class.Abstract {
		text += " of a subclass of the abstract " + a.Class.Name
	}
	if a.Settings != nil {
		text += ", with these values"
	}
	return text
}

// Model is a partial model, or one side of a rule.
type Model struct {
	model.Named
	// Open is Loose if a concretization may have objects and links that no atom stands for.
	Open Mark
	// OpenAt is the brackets around that mark, or the empty span where they would go.
	OpenAt source.Span
	Atoms  []*Atom
	// Broken marks a model with an error in its text.
	Broken bool
}

// World is "COMP", "INC" or "?".
func (m *Model) World() string { return []string{"COMP", "INC", "?"}[m.Open] }

// SymbolKind implements model.Declaration.
func (*Model) SymbolKind() source.Kind { return source.KindPartialModel }

// Signature is the model with what its annotation allows.
func (m *Model) Signature() string {
	meanings := []string{"every object and link belongs to an atom", "there may be objects and links besides the atoms", "COMP or INC"}
	return strings.TrimSpace(m.Name+" ["+m.World()+"]") + "\n-- " + m.World() + ": " + meanings[m.Open]
}

// Objects lists the atoms that are no links.
func (m *Model) Objects() []*Atom { return slices.DeleteFunc(slices.Clone(m.Atoms), (*Atom).IsLink) }

// Links lists the other atoms.
func (m *Model) Links() []*Atom {
	return slices.DeleteFunc(slices.Clone(m.Atoms), func(a *Atom) bool { return !a.IsLink() })
}

// Object finds an object by name, or gives nil.
func (m *Model) Object(name string) *Atom {
	if i := slices.IndexFunc(m.Atoms, func(a *Atom) bool { return a.Name == name && !a.IsLink() }); i >= 0 {
		return m.Atoms[i]
	}
	return nil
}

// FreeName is a stem, with a number if an object has that name already.
func (m *Model) FreeName(stem string) string {
	return source.FreeName(stem, func(name string) bool { return m.Object(name) != nil })
}

// Linkable reports whether a link is no more than its ends, so that an atom can stand for it.
func Linkable(a *model.Association) bool {
	const mostEnds = 6
	return a.Class == nil && !a.Computed() && len(a.Ends) <= mostEnds && !a.Qualified()
}

// Settable reports whether an atom can state an attribute's value.
func Settable(attribute *model.Property) bool {
	_, isEnum := attribute.Type.(*model.Enum)
	isPrimitive := slices.Contains([]model.Type{model.Boolean, model.Integer, model.Real, model.String}, attribute.Type)
	return attribute.Derive == nil && (isEnum || isPrimitive)
}
