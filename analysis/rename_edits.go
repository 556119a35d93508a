package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/use"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// renamingEdits lists, by file and place, the edits that give an entity another name, with all that is named after it.
func (s *Snapshot) renamingEdits(uses []index.Use, e index.Entity, name string) []source.Edit {
	var edits []source.Edit
	change := func(in source.Span, from, to string) bool {
		at, found := nameIn(in, from)
		if found {
			edits = append(edits, source.Edit{Span: at, Text: to})
		}
		return found
	}
	renamed := map[index.Key]bool{}
	for _, namesake := range s.Index().Namesakes(e) {
		renamed[namesake.Key] = true
		for _, step := range stepsInEcore(s.Files, namesake) {
			change(step, e.Name, name)
		}
		if !isImplicitRole(namesake) {
			change(namesake.Declared, e.Name, name)
		}
	}
	if isImplicitRole(e) {
		edits = append(edits, use.NameRole(e.Core.(*model.Property), name))
	}
	isRenamed := func(class *model.Class) bool { return class != nil && renamed[index.EntityOf(class).Key] }
	for _, u := range uses {
		inXML := notationOf(u.Span.File.Path) >= ecoreModel
		switch object, isObject := u.Core.(*value.Object); {
		case renamed[u.Key] && inXML && isIdentifier(u):
		case renamed[u.Key]:
			// The step to a link object is its class's name without the capital.
			_ = change(u.Span, e.Name, name) || change(u.Span, use.RoleName(e.Name), use.RoleName(name))
		case isObject && isRenamed(object.Class) && !inXML:
			// A script numbers the objects that it does not name.
			if _, spelt := nameIn(u.Declared, u.Name); !spelt && strings.HasPrefix(u.Name, e.Name) {
				change(u.Span, u.Name, name+u.Name[len(e.Name):])
			}
		case u.Kind == source.KindRole && isRenamed(u.Core.(*model.Property).Class()) && isNamedAfterClass(u.Entity):
			_ = change(u.Span, use.RoleName(e.Name), use.RoleName(name)) || change(u.Span, e.Name, name)
		}
		if inXML {
			for _, step := range stepsTo(u, e, isRenamed) {
				change(step, e.Name, name)
			}
		}
	}
	slices.SortFunc(edits, func(a, b source.Edit) int {
		return cmp.Or(cmp.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start)
	})
	return slices.Compact(edits)
}

// stepsTo lists the steps of a path in XML that may be a renamed entity: the class in `Class/feature`, and each containment in `@parts.0/@parts.2`.
func stepsTo(u index.Use, renamed index.Entity, isRenamed func(*model.Class) bool) (steps []source.Span) {
	file := u.Span.File
	if feature, ok := u.Core.(*model.Property); ok && isRenamed(feature.Owner) {
		if at, spelt := nameIn(u.Span, u.Name); spelt && strings.HasSuffix(file.Text[:at.Start], "/") {
			steps = append(steps, file.Span(max(0, at.Start-len("//")-len(renamed.Name)), at.Start-len("/")))
		}
	}
	if u.Kind == source.KindObject && renamed.Kind == source.KindRole {
		start := u.Span.Start
		for step := range strings.SplitAfterSeq(u.Span.Text(), "/") {
			if strings.HasPrefix(step, "@") {
				steps = append(steps, file.Span(start, start+strings.IndexAny(step+"/", "./[")))
			}
			start += len(step)
		}
	}
	return steps
}

// isIdentifier reports whether a reference in a UML file goes by an `xmi:id`, which may look like the name and does not change with it.
func isIdentifier(u index.Use) bool {
	before := u.Span.File.Text[:u.Span.Start]
	return notationOf(u.Span.File.Path) == umlModel && (strings.HasSuffix(before, `type="`) || strings.HasSuffix(before, `href="`))
}

// isImplicitRole reports whether an entity is a USE role that takes its name from its class.
func isImplicitRole(e index.Entity) bool {
	return e.Kind == source.KindRole && notationOf(e.Path) == useModel && !strings.HasSuffix(strings.TrimSpace(e.Declared.File.Text[:e.Start]), "role")
}

func isNamedAfterClass(role index.Entity) bool {
	_, spelt := nameIn(role.Declared, role.Name)
	return isImplicitRole(role) || role.Core.(*model.Property).Implicit || !spelt
}

// nameIn finds a name as the last word of a span, which may also hold its qualifier, its quotes or an escaping `_`.
func nameIn(at source.Span, name string) (source.Span, bool) {
	text := strings.TrimRight(at.Text(), `'"`)
	before, found := strings.CutSuffix(text, name)
	if !found || name == "" {
		return at, false
	}
	if before = strings.TrimSuffix(before, "_"); before != "" && (scan.IsName("x"+before[len(before)-1:]) || before[len(before)-1] >= 0x80) {
		return at, false
	}
	return at.File.Span(at.Start+len(text)-len(name), at.Start+len(text)), true
}

// unitPathAfter is where a file belongs once its text has changed: Alf finds a unit by a path made of its qualified name.
func unitPathAfter(file *source.File, text string) string {
	if notationOf(file.Path) != alfText {
		return file.Path
	}
	var trees syntax.Cache
	conventional := func(unit *syntax.File) string {
		return "/" + path.Join(names.UnitPath(unit.Trees[0].Tree)...) + path.Ext(file.Path)
	}
	before, after := trees.Parse(file), trees.Parse(source.NewFile(file.Path, text))
	if before.Sheet {
		return file.Path
	}
	if root, follows := strings.CutSuffix("/"+file.Path, conventional(before)); follows {
		return (root + conventional(after))[1:]
	}
	return file.Path
}
