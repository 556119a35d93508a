// Package assist answers what an editor asks while the user types: the completions at a cursor, the call that it is
// in, and what a name means that no check has seen. The notation's own checker finds the names, in the present
// text and with the model of the last check. This package must not know any notation, or wait for a check.
//
// Nothing is offered where a name is declared. A word that may yet be either, as after "forAll(" or at the start of a
// rule's item, gets the usual list until its ":" or "|" is there.
package assist

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// Completion is what can stand in the place of the word at the cursor.
type Completion struct {
	// Typed is the part of that word before the cursor, and Called says that a parenthesis follows the word.
	Typed  source.Span
	Called bool
	// Items has the most likely first. With Cut, more would match a longer word.
	Items []Item
	Cut   bool
}

// Item is a suggestion, and its name with the quotes that it needs.
type Item struct {
	source.Suggestion
	Written string
}

// MaxItems bounds a completion: a state can have many thousands of objects.
const MaxItems = 200

// Cursor is a place in the present text of a file. Its Completer is nil for a notation that has none.
type Cursor struct {
	At        source.Span
	Completer *complete.Completer
	Known     complete.Context
	// DocComment reads the comment on a declaration, in any notation.
	DocComment func(source.Span) string
}

func (c Cursor) place() *complete.Cursor { return c.Completer.At(c.At.File, c.At.Start, c.Known) }

// Complete lists what can be written at the cursor.
func (c Cursor) Complete() Completion {
	if c.Completer == nil {
		return Completion{}
	}
	place := c.place()
	all, rest := place.Suggestions(), c.At.File.Text[place.Word.End:]
	done := Completion{Typed: c.At.File.Span(place.Word.Start, c.At.Start), Called: strings.HasPrefix(rest, "(")}
	// An editor narrows a short list itself, and more cleverly.
	done.Cut = len(all) > MaxItems
	if done.Cut {
		all = matching(all, done.Typed.Text())
	}
	seen := map[string]bool{}
	for _, s := range all {
		if strings.HasPrefix(strings.TrimLeft(rest, " \t"), strings.TrimSpace(s.Suffix)) {
			s.Suffix = ""
		}
		if len(done.Items) < MaxItems && !seen[s.Name+s.Suffix] {
			seen[s.Name+s.Suffix] = true
			done.Items = append(done.Items, Item{c.documented(s), c.written(s)})
		}
	}
	return done
}

// matching keeps the names that start with a word, and then those that contain it.
func matching(all []source.Suggestion, typed string) []source.Suggestion {
	var starting, containing []source.Suggestion
	for _, s := range all {
		switch at := strings.Index(strings.ToLower(s.Name), strings.ToLower(typed)); {
		case at == 0:
			starting = append(starting, s)
		case at > 0:
			containing = append(containing, s)
		}
	}
	return append(starting, containing...)
}

func (c Cursor) written(s source.Suggestion) string {
	if c.Completer.Quote == nil || s.Kind == source.KindKeyword {
		return s.Name
	}
	return c.Completer.Quote(s)
}

func (c Cursor) documented(s source.Suggestion) source.Suggestion {
	if s.Doc == "" {
		s.Doc = c.DocComment(s.Declared.Outer())
	}
	return s
}

// Describe finds what the name at the cursor stands for, and gives the name's place.
func (c Cursor) Describe() (source.Suggestion, source.Span, bool) {
	if c.Completer == nil || complete.WordAt(c.At.File, c.At.Start).Text() == "" {
		return source.Suggestion{}, source.Span{}, false
	}
	place := c.place()
	for _, s := range place.Suggestions() {
		if s.Name == place.Word.Text() && s.Kind != source.KindKeyword {
			return c.documented(s), place.Word, true
		}
	}
	return source.Suggestion{}, source.Span{}, false
}

const maxCallsTried = 5

// Call finds the innermost call whose parentheses hold the cursor: its overloads, and the index of the parameter there.
func (c Cursor) Call() (overloads []source.Suggestion, argument int) {
	if c.Completer == nil {
		return nil, 0
	}
	place := c.place()
	open := place.Open()
	for _, arguments := range open[:min(len(open), maxCallsTried)] {
		for _, s := range place.Callees(arguments) {
			overloads = append(overloads, c.documented(s))
		}
		if overloads != nil {
			return overloads, parameterAt(arguments, overloads)
		}
	}
	return nil, 0
}

// parameterAt goes by the name of the last argument if it has one, and else by its position.
func parameterAt(arguments complete.Arguments, overloads []source.Suggestion) int {
	if named := arguments.Named; len(named) > arguments.Commas {
		isMeant := func(parameter string) bool { return complete.ParameterName(parameter) == named[len(named)-1] }
		for _, s := range overloads {
			if i := slices.IndexFunc(s.Parameters, isMeant); i >= 0 {
				return i
			}
		}
	}
	return arguments.Commas
}

// TypeOf is the type of the values that a symbol stands for or gives, or nil.
func TypeOf(symbol source.Symbol) model.Type { return complete.TypeOf(symbol) }
