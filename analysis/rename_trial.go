package analysis

import (
	"cmp"
	"slices"
	"sort"

	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// place is an offset that keeps its meaning in another version of the file's text.
type place struct {
	path   string
	offset int
}

// shifts says where a renaming puts each place.
type shifts struct {
	// after holds, for each file, how far the text after each edit moves.
	after map[string][]shift
	paths map[string]string
}

type shift struct{ from, by int }

func newShifts(sorted []source.Edit, paths map[string]string) shifts {
	s, by := shifts{map[string][]shift{}, paths}, map[string]int{}
	for _, edit := range sorted {
		path := edit.Span.File.Path
		by[path] += len(edit.Text) - len(edit.Span.Text())
		s.after[path] = append(s.after[path], shift{edit.Span.End, by[path]})
	}
	return s
}

func (s shifts) move(at source.Span) place {
	list, moved := s.after[at.File.Path], place{cmp.Or(s.paths[at.File.Path], at.File.Path), at.Start}
	if i := sort.Search(len(list), func(i int) bool { return list[i].from > at.Start }); i > 0 {
		moved.offset += list[i-1].by
	}
	return moved
}

// newError finds an error of the changed text that the old one does not have at that place.
func newError(before, after *Snapshot, moves shifts) *source.Diagnostic {
	old := map[place]bool{}
	for _, d := range before.Diagnostics {
		if isTextError(d) {
			old[moves.move(d.Span)] = true
		}
	}
	var found *source.Diagnostic
	for i, d := range after.Diagnostics {
		// A clash is the cause of any other error.
		if isTextError(d) && !old[place{d.Span.File.Path, d.Span.Start}] && (found == nil || d.Code == source.WellFormedness && found.Code != d.Code) {
			found = &after.Diagnostics[i]
		}
	}
	return found
}

// newDoubleName finds a class that has come to have an attribute and a role of one name, which is the given one or is made from it.
// A check allows that, but the attribute then hides the role.
func newDoubleName(before, after *Snapshot, moves shifts, name string) (*model.Class, string) {
	for _, name := range []string{name, use.RoleName(name)} {
		old := map[place]bool{}
		for _, class := range before.namingTwice(name) {
			old[moves.move(class.At.Outer())] = true
		}
		for _, class := range after.namingTwice(name) {
			if at := class.At.Outer(); !old[place{at.File.Path, at.Start}] {
				return class, name
			}
		}
	}
	return nil, ""
}

func (s *Snapshot) namingTwice(name string) (classes []*model.Class) {
	isOffered := func(role *model.Role) bool {
		end, isEnd := role.Symbol().(*model.Property)
		return !isEnd || !end.Implicit
	}
	for _, loaded := range s.models {
		for _, class := range loaded.model.Classes {
			if class.At.Known() && class.Attribute(name) != nil && slices.ContainsFunc(class.Roles(name), isOffered) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// captured finds a name that has lost its meaning, with the meaning that it has instead, if any. Names that stood
// for one thing must still do so, and names that stood for two must not come to stand for one.
func captured(before, after []index.Use, moves shifts) (*index.Use, *index.Entity) {
	meanings := map[place][]index.Use{}
	for _, use := range after {
		at := place{use.Span.File.Path, use.Span.Start}
		meanings[at] = append(meanings[at], use)
	}
	became, was := map[index.Key]index.Key{}, map[index.Key]index.Key{}
	// Declarations go first, so that a use is blamed and not what it refers to.
	declarations := slices.DeleteFunc(slices.Clone(before), func(use index.Use) bool { return !use.Declares() })
	for _, old := range slices.Concat(declarations, before) {
		now := meanings[moves.move(old.Span)]
		i := slices.IndexFunc(now, func(use index.Use) bool {
			next, hasNext := became[old.Key]
			earlier, hasEarlier := was[use.Key]
			return use.Kind == old.Kind && (!hasNext || next == use.Key) && (!hasEarlier || earlier == old.Key)
		})
		switch {
		case len(now) == 0:
			return &old, nil
		case i < 0:
			return &old, &now[0].Entity
		}
		became[old.Key], was[now[i].Key] = now[i].Key, old.Key
	}
	return nil, nil
}
