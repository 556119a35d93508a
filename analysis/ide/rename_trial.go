package ide

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/check"
	"umlls/analysis/fix"
	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// objection says what is wrong with the text after a renaming, or is empty. stuck says that a file should move and may not.
func (s Features) objection(after Features, renaming *Renaming, renamed index.Use, name string, stuck bool) string {
	moves := fix.NewMapper(source.Fix{Edits: renaming.Edits})
	moves.Paths = renaming.Moves
	if class, twice := newDoubleName(s, after, moves, name); class != nil {
		return fmt.Sprintf("%s would then have both an attribute and a role `%s`", class.Name, twice)
	}
	if problems := fix.NewProblems(s.textErrors(), after.textErrors(), moves); problems != nil {
		// A clash is the cause of any other error.
		isClash := func(d source.Diagnostic) bool { return d.Code == source.WellFormedness }
		d := problems[max(slices.IndexFunc(problems, isClash), 0)]
		if stuck && strings.Contains(d.Message, "no subunit") {
			return "the files of its subunits would have to move, which this editor cannot do"
		}
		// The check takes the renamed one for the older of the two, if it is the inherited one.
		if taken := attributeBelow(renamed.Core, name); taken != nil && isClash(d) {
			return fmt.Sprintf("it would clash with the attribute %s, at %s", taken.FullName(), placeOf(taken.At))
		}
		return fmt.Sprintf("at %s, %s", placeOf(d.Span), d.Message)
	}
	switch old, now := captured(slices.DeleteFunc(s.Index().All(), s.isElement), after.Index().All(), moves); {
	case now != nil:
		return fmt.Sprintf("`%s` at %s would then stand for the %s at %s", old.Span.Text(), placeOf(old.Span), now.Kind, placeOf(now.Declared))
	case old != nil:
		return fmt.Sprintf("`%s` at %s would then stand for nothing", old.Span.Text(), placeOf(old.Span))
	}
	return ""
}

// attributeBelow finds an attribute of some name that only the subclasses of a property's class have.
func attributeBelow(symbol source.Symbol, name string) *model.Property {
	property, isProperty := symbol.(*model.Property)
	if !isProperty || property.Owner == nil || property.Owner.Attribute(name) != nil {
		return nil
	}
	for _, heir := range property.Owner.Family() {
		if found := heir.Attribute(name); found != nil {
			return found
		}
	}
	return nil
}

func (s Features) textErrors() []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics()), func(d source.Diagnostic) bool { return !isTextError(d) })
}

// newDoubleName finds a class that has come to have an attribute and a role of one name, which is the given one or is made from it.
// A check allows that, but the attribute then hides the role.
func newDoubleName(before, after Features, moves fix.Mapper, name string) (*model.Class, string) {
	for _, name := range []string{name, model.RoleName(name)} {
		old := map[fix.Place]bool{}
		for _, class := range before.namingTwice(name) {
			at, _ := moves.Move(class.At)
			old[at] = true
		}
		for _, class := range after.namingTwice(name) {
			if !old[fix.PlaceOf(class.At)] {
				return class, name
			}
		}
	}
	return nil, ""
}

func (s Features) namingTwice(name string) (classes []*model.Class) {
	isOffered := func(role *model.Role) bool {
		end, isEnd := role.Symbol().(*model.Property)
		return !isEnd || !end.Implicit
	}
	for _, loaded := range check.All[*notation.Model](s.Snapshot) {
		for _, class := range loaded.Model.Classes {
			if class.At.Known() && class.Attribute(name) != nil && slices.ContainsFunc(class.Roles(name), isOffered) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// captured finds a name that has lost its meaning, with the meaning that it has instead, if any. Names that stood
// for one thing must still do so, and names that stood for two must not come to stand for one.
func captured(before, after []index.Use, moves fix.Mapper) (*index.Use, *index.Entity) {
	meanings := map[fix.Place][]index.Use{}
	for _, use := range after {
		at := fix.PlaceOf(use.Span)
		meanings[at] = append(meanings[at], use)
	}
	became, was := map[index.Key]index.Key{}, map[index.Key]index.Key{}
	// Declarations go first, so that a use is blamed and not what it refers to.
	declarations := slices.DeleteFunc(slices.Clone(before), func(use index.Use) bool { return !use.Declares() })
	for _, old := range slices.Concat(declarations, before) {
		at, _ := moves.Move(old.Span)
		now := meanings[at]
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
