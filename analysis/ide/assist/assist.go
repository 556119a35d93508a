// Package assist knows what can be written at a cursor: completions, the call that the
// cursor is in, and what a name of the standard library means. Text under the cursor is
// rarely whole, so it walks tokens and never parses, the same way in every notation.
// It only suggests: it must not report an error or decide anything that a check relies on.
package assist

import (
	"strings"

	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Cursor is a place in a file, with what the last check knows around it.
type Cursor struct {
	File   *source.File
	Offset int
	// Model is the one that the file belongs to, if any. ATL has Metamodels by name instead.
	Model      *model.Model
	Metamodels map[string]*model.Model
	// Globals is set in a script.
	Globals ocl.Globals
	// Helpers are an ATL file's own and those of its libraries.
	Helpers []*mapping.Helper
	// Imports are those of an OCL document.
	Imports ocl.Namespace
	// Units are the Alf units of the model.
	Units []*syntax.File
	// Checked gives the symbols of the names in a span that the check could resolve, by their offsets.
	Checked func(source.Span) map[int]model.Declaration
	// Declared lists the file's own declarations that are no part of a model, such as rules and helpers.
	Declared func() []model.Declaration
}

// Item is something that can be written.
type Item struct {
	Name string
	// Written is the name with the quotes that it needs, if any. Only Complete sets it.
	Written string
	Kind    source.Kind
	// Callable items are written with parentheses.
	Callable   bool
	Parameters []string
	// Type is that of the value or result, as the notation writes it.
	Type string
	Doc  string
	// Suffix follows the name when it is inserted.
	Suffix string
	// Iterates marks an operation that takes a variable and a body, and Variable is a name for that which is still free.
	Iterates bool
	Variable string

	declared source.Span
}

// Call is the name with its parameters.
func (i Item) Call() string {
	if !i.Callable {
		return i.Name
	}
	return i.Name + "(" + strings.Join(i.Parameters, ", ") + ")"
}

// Signature is the item in one line.
func (i Item) Signature() string {
	if i.Type == "" {
		return i.Call()
	}
	return i.Call() + " : " + i.Type
}

// Completion is what can stand in the place of the word at the cursor.
type Completion struct {
	// Typed is the part of that word before the cursor, and Called says that a parenthesis follows the word.
	Typed  source.Span
	Called bool
	// Items has the most likely first. With Cut, more would match a longer word.
	Items []Item
	Cut   bool
}

// MaxItems bounds a completion: a state can have many thousands of objects.
const MaxItems = 200

// Complete lists what can be written at a cursor.
func Complete(c Cursor) Completion {
	w := walkTo(c)
	if w == nil {
		return Completion{}
	}
	done := Completion{Typed: c.File.Span(w.word.Start, c.Offset), Called: strings.HasPrefix(c.File.Text[w.word.End:], "(")}
	all, typed := w.candidates(), strings.ToLower(done.Typed.Text())
	// An editor narrows a short list itself, and more cleverly.
	done.Cut = len(all) > MaxItems
	seen, rest := map[string]bool{}, strings.TrimLeft(c.File.Text[w.word.End:], " \t")
	for _, fits := range []func(name, typed string) bool{strings.HasPrefix, strings.Contains} {
		for _, item := range all {
			if strings.HasPrefix(rest, strings.TrimSpace(item.Suffix)) {
				item.Suffix = ""
			}
			if len(done.Items) < MaxItems && !seen[item.Name+item.Suffix] && (!done.Cut || fits(strings.ToLower(item.Name), typed)) {
				item.Written = w.written(item)
				done.Items, seen[item.Name+item.Suffix] = append(done.Items, item.documented()), true
			}
		}
	}
	return done
}

func (w *walk) written(item Item) string {
	switch {
	case item.Kind == source.KindKeyword:
	case w.Notation == sketch.Alf && (item.declared.Known() || !scan.IsName(item.Name)):
		return syntax.Quote(item.Name)
	case w.Notation == sketch.OCL && !scan.IsName(item.Name):
		return "_'" + strings.ReplaceAll(item.Name, "'", `\'`) + "'"
	}
	return item.Name
}

func (i Item) documented() Item {
	if i.Doc == "" {
		i.Doc = sketch.DocComment(i.declared.Outer())
	}
	return i
}

// Describe finds the operation of the standard library that is named at a cursor.
func Describe(c Cursor) (Item, source.Span, bool) {
	w := walkTo(c)
	if w == nil || !w.IsFeature(len(w.Tokens)) {
		return Item{}, source.Span{}, false
	}
	for _, item := range w.candidates() {
		if item.Name == w.word.Text() && !item.declared.Known() && item.Doc != "" {
			return item, w.word, true
		}
	}
	return Item{}, source.Span{}, false
}

// TypeOf is the type of the values that a symbol stands for or gives, or nil.
func TypeOf(symbol source.Symbol) model.Type {
	switch s := symbol.(type) {
	case *model.Variable:
		return s.Type
	case *model.Property:
		return s.Type
	case *model.Operation:
		return s.Result
	case *model.Literal:
		return s.Enum
	case *value.Object:
		return s.Class
	case interface{ ValueType() model.Type }:
		return s.ValueType()
	}
	return nil
}
