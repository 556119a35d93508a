package ide

import (
	"cmp"
	"slices"
	"strings"

	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// renamingEdits lists, by file and place, the edits that give an entity another name, with all that is named after it.
func (s Features) renamingEdits(uses []index.Use, e index.Entity, name string) []source.Edit {
	var edits []source.Edit
	change := func(in source.Span, from, to string) bool {
		at, found := nameIn(in, from)
		if found {
			edits = append(edits, source.Edit{Span: at, Text: to})
		}
		return found
	}
	xml := slices.DeleteFunc(slices.Clone(s.Files()), func(file *source.File) bool { return !s.notationOf(file.Path).XML })
	renamed := map[index.Key]bool{}
	for _, namesake := range s.Index().Namesakes(e) {
		renamed[namesake.Key] = true
		if inPaths := s.notationOf(namesake.Path).Renaming.InPaths; inPaths != nil {
			for _, step := range inPaths(xml, namesake.Core) {
				change(step, e.Name, name)
			}
		}
		if !s.isImplicitRole(namesake) {
			change(namesake.Declared, e.Name, name)
		}
	}
	if edit, implicit := s.nameRole(e, name); implicit {
		edits = append(edits, edit)
	}
	isRenamed := func(class *model.Class) bool { return class != nil && renamed[index.EntityOf(class).Key] }
	for _, u := range uses {
		inXML := s.notationOf(u.Span.File.Path).XML
		switch object, isObject := u.Core.(*value.Object); {
		case renamed[u.Key] && s.isIdentifier(u):
		case renamed[u.Key]:
			// The step to a link object is its class's name without the capital.
			if !change(u.Span, e.Name, name) {
				change(u.Span, model.RoleName(e.Name), model.RoleName(name))
			}
		case isObject && isRenamed(object.Class) && !inXML:
			// A script numbers the objects that it does not name.
			if _, spelt := nameIn(u.Declared, u.Name); !spelt && strings.HasPrefix(u.Name, e.Name) {
				change(u.Span, u.Name, name+u.Name[len(e.Name):])
			}
		case u.Kind == source.KindRole && isRenamed(u.Core.(*model.Property).Class()) && s.isNamedAfterClass(u.Entity):
			if !change(u.Span, model.RoleName(e.Name), model.RoleName(name)) {
				change(u.Span, e.Name, name)
			}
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

// stepsTo lists the steps of a path in XML that may be a renamed entity: the class in `Class/feature`, and each
// containment in `@parts.0/@parts.2`.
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

// isIdentifier reports whether a reference goes by an identifier, which may look like the name and does not change with it.
func (s Features) isIdentifier(u index.Use) bool {
	byID := s.notationOf(u.Span.File.Path).Renaming.ByID
	return byID != nil && byID(u.Span)
}

// nameRole gives the edit that names a role which takes its name from its class. It reports false for any other entity.
func (s Features) nameRole(e index.Entity, name string) (source.Edit, bool) {
	if write := s.notationOf(e.Path).Renaming.NameRole; write != nil && e.Kind == source.KindRole {
		return write(e.Core.(*model.Property), name)
	}
	return source.Edit{}, false
}

func (s Features) isImplicitRole(e index.Entity) bool {
	_, implicit := s.nameRole(e, e.Name)
	return implicit
}

func (s Features) isNamedAfterClass(role index.Entity) bool {
	_, spelt := nameIn(role.Declared, role.Name)
	return s.isImplicitRole(role) || role.Core.(*model.Property).Implicit || !spelt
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
