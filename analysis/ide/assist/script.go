package assist

import (
	"maps"
	"slices"
	"strings"

	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// scriptNames is the objects and variables that a script has at a cursor.
type scriptNames struct {
	// last knows those of the state that the script ends in.
	last complete.Globals
	// gone holds those that the lines around the cursor name, and that are destroyed or out of scope by the end.
	gone map[string]source.Symbol
	// cursor is in the text that was run, and typed is the word before it now.
	cursor source.Span
	typed  string
}

// nearby is how many bytes on each side of the cursor are searched for names that the last state lacks.
const nearby = 8 << 10

// InScript narrows the names of a script's last state to those at the cursor. checked is the text that was run.
func (c *Cursor) InScript(last complete.Globals, names index.Index, checked *source.File) {
	word := complete.WordAt(c.At.File, c.At.Start)
	offset, unchecked := offsetIn(checked, c.At)
	s := &scriptNames{last: last, cursor: checked.Span(offset, offset), typed: c.At.File.Text[word.Start:c.At.Start]}
	s.findGone(names)
	c.Known.Globals, c.Known.Unchecked = s, unchecked
}

// offsetIn finds a cursor in an earlier version of its text. One in changed lines goes to the start of those, and gives them.
func offsetIn(earlier *source.File, cursor source.Span) (offset int, changed source.Span) {
	revision := source.Compare(earlier, cursor.File)
	if revision == nil {
		return min(cursor.Start, len(earlier.Text)), source.Span{}
	}
	growth := 0
	for _, hunk := range revision.Hunks {
		if hunk.New.Touches(cursor.Start) {
			return hunk.Old.Start, hunk.New
		}
		if hunk.New.End < cursor.Start {
			growth = hunk.New.End - hunk.Old.End
		}
	}
	return cursor.Start - growth, source.Span{}
}

func (s *scriptNames) findGone(names index.Index) {
	file, offset := s.cursor.File, s.cursor.Start
	around := file.Span(max(0, offset-nearby), min(len(file.Text), offset+nearby))
	// Only the variables of an operation that the script has entered come to an end.
	inOperation := strings.Contains(file.Text[around.Start:offset], "openter")
	rest := file.Text[around.Start:]
	if !inOperation && !strings.Contains(rest, "destroy") && !strings.Contains(rest, "reset") {
		return
	}
	s.gone = map[string]source.Symbol{}
	for _, use := range names.Within(around) {
		// An object that is never named again has been destroyed before the cursor.
		mayBeThere := use.Kind == source.KindVariable && inOperation || use.Kind == source.KindObject && use.Span.Start >= offset
		isNearest := use.Span.Start <= offset || s.gone[use.Name] == nil
		if of, _ := s.last.Lookup(use.Name, false); of == nil && mayBeThere && isNearest && s.isBefore(use.Core) {
			s.gone[use.Name] = use.Core
		}
	}
}

func (s *scriptNames) isBefore(symbol source.Symbol) bool {
	return symbol != nil && (symbol.Declared().File != s.cursor.File || symbol.Declared().Start < s.cursor.Start)
}

// Lookup finds even a name that is made later, since its type is still the best guess.
func (s *scriptNames) Lookup(name string, objectOnly bool) (model.Type, source.Symbol) {
	if symbol := s.gone[name]; symbol != nil {
		return complete.TypeOf(symbol), symbol
	}
	return s.last.Lookup(name, objectOnly)
}

// Names goes on past MaxItems only with names that start with the word at the cursor.
func (s *scriptNames) Names() (names []string) {
	for _, name := range s.last.Names() {
		if len(names) > 2*MaxItems {
			break
		}
		if len(names) > MaxItems && !strings.EqualFold(name[:min(len(name), len(s.typed))], s.typed) {
			continue
		}
		if _, symbol := s.last.Lookup(name, false); s.isBefore(symbol) {
			names = append(names, name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(s.gone))...)
}
