package assist

import (
	"slices"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

const maxCallsTried = 5

// Call finds the innermost call whose parentheses hold the cursor: its overloads, and the index of the parameter at the cursor.
func Call(c Cursor) (overloads []Item, argument int) {
	if c.File == nil || sketch.NotationOf(c.File.Path) == nil {
		return nil, 0
	}
	text := readUpTo(c.File, c.Offset)
	// What follows an unclosed quote is a string, whatever commas and brackets it has.
	for i, token := range text.Tokens {
		if at := text.Span(i); token.Type == scan.Bad && strings.ContainsAny(token.Value, `'"`) && at.Line() == c.File.LineAt(c.Offset) {
			text = readUpTo(c.File, at.Start)
			break
		}
	}
	w := walkOver(c, text, c.File.Span(c.Offset, c.Offset))
	for depth := 1; depth <= min(len(w.open), maxCallsTried); depth++ {
		b := w.open[len(w.open)-depth]
		if overloads = w.overloads(b); overloads == nil {
			continue
		}
		if given := w.namesGiven(b); len(given) > b.commas {
			for _, item := range overloads {
				if i := slices.Index(item.parameterNames(), given[len(given)-1]); i >= 0 {
					return overloads, i
				}
			}
		}
		return overloads, b.commas
	}
	return nil, 0
}

// overloads lists what an open bracket may hold the arguments of.
func (w *walk) overloads(b block) (found []Item) {
	if w.Word(b.opener) != "(" || !w.IsName(b.opener-1) {
		return nil
	}
	c := w.Cursor
	c.Offset = w.Span(b.opener - 1).Start
	callee := walkTo(c)
	if callee == nil {
		return nil
	}
	callee.space, callee.onlyOperands = w.space, true
	for _, item := range callee.candidates() {
		if item.Name != w.Word(b.opener-1) || !item.Callable && item.Parameters == nil {
			continue
		}
		// The core and the Alf units both list what a unit declares.
		item.Callable = true
		if !slices.ContainsFunc(found, func(other Item) bool {
			return other.Signature() == item.Signature() || item.declared.Known() && other.declared == item.declared
		}) {
			found = append(found, item.documented())
		}
	}
	return found
}

// namesGiven lists the names before each `=>` in an open bracket.
func (w *walk) namesGiven(b block) (given []string) {
	for i := b.opener + 1; i < len(w.Tokens); i++ {
		if w.Word(i) == "=>" {
			given = append(given, w.Word(i-1))
		} else if w.Word(i) == "(" {
			if i = w.Partner(i); i < 0 {
				break
			}
		}
	}
	return given
}

func (i Item) parameterNames() (names []string) {
	for _, parameter := range i.Parameters {
		head, _, _ := strings.Cut(parameter, ":")
		names = append(names, strings.TrimSpace(head))
	}
	return names
}

// withParameterNames lists what can start an argument in Alf, where a call names all of its parameters or none.
func (w *walk) withParameterNames(b block) []Item {
	given := w.namesGiven(b)
	if w.onlyOperands || len(given) < b.commas {
		return nil
	}
	var named []Item
	for _, callee := range w.overloads(b) {
		for i, name := range callee.parameterNames() {
			if _, of, typed := strings.Cut(callee.Parameters[i], ":"); typed && !slices.Contains(given, name) {
				named = append(named, Item{Name: name, Kind: source.KindVariable, Type: strings.TrimSpace(of), Suffix: " => "})
			}
		}
	}
	if given != nil {
		return named
	}
	return slices.Insert(w.operands(), 0, named...)
}
