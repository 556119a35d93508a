package ide

import (
	"slices"
	"strings"
	"unicode"

	"umlls/analysis/ide/assist"
	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Index ties names to declarations. It is empty unless the request was an editor's.
func (s Features) Index() index.Index {
	var parts []index.Part
	for subject := range s.Subjects() {
		loaded := subject.Base()
		parts = append(parts, index.Part{References: loaded.Report.References, Files: loaded.Inputs})
	}
	return index.New(parts)
}

// Opens reports whether a place is in a file that an editor could open, which the built-in libraries are not.
func (s Features) Opens(at source.Span) bool { return at.Known() && s.File(at.File.Path) != nil }

// Definition finds the name at a place, and its declaration.
func (s Features) Definition(cursor source.Span) (from, to source.Span, ok bool) {
	use, ok := s.Index().At(cursor)
	return use.Span, use.Declared, ok && s.Opens(use.Declared)
}

// TypeDefinition finds the name at a place, and the declaration of its type or of its members' type.
func (s Features) TypeDefinition(cursor source.Span) (from, to source.Span, ok bool) {
	use, found := s.Index().At(cursor)
	if !found {
		return from, to, false
	}
	declared, ok := model.MemberOf(assist.TypeOf(use.Core)).(source.Symbol)
	if !ok {
		return from, to, false
	}
	return use.Span, declared.Declared().Outer(), s.Opens(declared.Declared())
}

// References lists the names that stand for the same as the one at a place, in its file alone or everywhere.
func (s Features) References(cursor source.Span, everywhere bool) []index.Use {
	names, file := s.Index(), cursor.File
	use, ok := names.At(cursor)
	if !ok {
		return nil
	}
	if everywhere {
		file = nil
	}
	entities := []index.Entity{use.Entity}
	if use.Kind == source.KindOperation {
		entities = slices.DeleteFunc(names.Namesakes(use.Entity), func(e index.Entity) bool { return e.Kind != use.Kind })
	}
	return names.Uses(file, entities...)
}

// Names lists the names in a span, each without its qualifier or quotes. No two overlap, and none has a line break.
func (s Features) Names(within source.Span) []index.Use {
	var names []index.Use
	for _, use := range s.Index().Within(within) {
		if at, spelt := nameIn(use.Span, use.Name); spelt {
			use.Span = at
		}
		isWord := scan.IsName(use.Span.Text()) && use.Span.Text() != "self"
		if isWord && (names == nil || names[len(names)-1].Span.End <= use.Span.Start) {
			names = append(names, use)
		}
	}
	return names
}

// Heading is a declaration in a file's outline.
type Heading struct {
	index.Use
	Whole  source.Span
	Within []*Heading
}

// outlined drops the names that would only crowd a list of declarations.
func outlined(declarations []index.Use) []index.Use {
	declarations = slices.DeleteFunc(declarations, func(u index.Use) bool { return u.Kind == source.KindVariable || u.Name == "" })
	return slices.CompactFunc(declarations, func(a, b index.Use) bool { return a.Span == b.Span })
}

func (s Features) headings(file *source.File, text *sketch.Text) []*Heading {
	declarations := outlined(s.Index().Declarations(file))
	extents := make([]source.Span, len(declarations))
	for i, d := range declarations {
		extents[i] = d.Span
	}
	if text != nil && !text.Flat {
		extents = text.Extents(extents)
	}
	headings := make([]*Heading, len(declarations))
	for i, d := range declarations {
		headings[i] = &Heading{Use: d, Whole: extents[i]}
	}
	return headings
}

func (s Features) sketchOf(file *source.File) *sketch.Text {
	return s.notationOf(file.Path).Sketch.Read(file.Span(0, len(file.Text)))
}

// Outline lists a file's declarations, each within the one whose text holds it.
func (s Features) Outline(file *source.File) []*Heading {
	if file == nil {
		return nil
	}
	top := &Heading{Whole: file.Span(0, len(file.Text))}
	open := []*Heading{top}
	for _, heading := range s.headings(file, s.sketchOf(file)) {
		for open[len(open)-1].Whole.End < heading.Whole.End {
			open = open[:len(open)-1]
		}
		outer := open[len(open)-1]
		outer.Within, open = append(outer.Within, heading), append(open, heading)
	}
	return top.Within
}

// Folds lists the lines of a file that an editor can hide.
func (s Features) Folds(file *source.File) []sketch.Fold {
	if file == nil || s.notationOf(file.Path).Sketch == nil {
		return nil
	}
	text := s.sketchOf(file)
	var extents []source.Span
	for _, heading := range s.headings(file, text) {
		extents = append(extents, heading.Whole)
	}
	return text.Folds(extents)
}

// Search lists up to most declarations whose full names hold the letters of a query in order, the closest first.
func (s Features) Search(query string, most int) []index.Use {
	query = strings.ToLower(strings.Join(strings.Fields(query), ""))
	var ranked [4][]index.Use
	for _, d := range outlined(s.Index().Declarations(nil)) {
		switch name := strings.ToLower(d.Name); {
		case !s.Opens(d.Span):
		case name == query:
			ranked[0] = append(ranked[0], d)
		case strings.HasPrefix(name, query):
			ranked[1] = append(ranked[1], d)
		case strings.Contains(name, query):
			ranked[2] = append(ranked[2], d)
		case holdsInOrder(d.FullName(), query):
			ranked[3] = append(ranked[3], d)
		}
	}
	found := slices.Concat(ranked[:]...)
	return found[:min(len(found), most)]
}

func holdsInOrder(name, letters string) bool {
	for _, r := range name {
		letters = strings.TrimPrefix(letters, string(unicode.ToLower(r)))
	}
	return letters == ""
}

// Relatives lists the direct superclasses or subclasses of the class that is named at a place, in every model that has it.
func (s Features) Relatives(cursor source.Span, upwards bool) []index.Entity {
	names := s.Index()
	use, ok := names.At(cursor)
	if !ok {
		return nil
	}
	var found []index.Entity
	seen := map[any]bool{}
	for copied := range names.Copies(use.Entity) {
		class, isClass := copied.(*model.Class)
		if !isClass || seen[class] {
			continue
		}
		seen[class] = true
		relatives := class.Subs
		if upwards {
			relatives = nil
			for _, super := range class.Supers {
				relatives = append(relatives, super.Class)
			}
		}
		for _, relative := range relatives {
			if e := index.EntityOf(relative); !seen[e.Key] && s.Opens(e.Declared) {
				found, seen[e.Key] = append(found, e), true
			}
		}
	}
	return found
}
