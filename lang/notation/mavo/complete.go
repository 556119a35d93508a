package mavo

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

var shape = &sketch.Notation{Lexicon: sketch.Dashes, OneToALine: true}

const keywords = "partial refinement refine from forbid to map import"

var completer = &complete.Completer{
	Sketch: shape,
	Starts: complete.StartsWith("partial refine refinement"),
	Check:  checkAtCursor,
	After: map[string]func(*complete.Cursor) []source.Suggestion{
		"":  complete.Only("import partial refinement refine"),
		"[": complete.Only(""),
	},
	Namers:   "partial refine refinement",
	Operands: "true false " + keywords,
	Keywords: keywords,
}

func checkAtCursor(c *complete.Cursor) {
	read := func(file *source.File, report *source.Report) *source.File {
		r := &reader{File: &File{Source: file, Metamodel: c.Model}, tokens: lexicon.Tokens(file.Text), report: report}
		r.declared = map[string]source.Span{}
		if loaded, ok := c.Syntax.(*File); ok {
			r.Models = slices.Clone(loaded.Models)
		}
		r.declarations()
		return file
	}
	read(complete.Parse(c, c.Before.At.Text(), c.Rest(), read), c.Report)
}

// suggestObjects answers the probe, if it is where an atom starts or an object is named.
func (r *reader) suggestObjects(at source.Span, startsAtom bool, models ...*uncertain.Model) {
	r.report.SuggestOperands(at, func() (list []source.Suggestion) {
		if startsAtom {
			list = complete.Links(r.Metamodel)
		}
		for _, m := range models {
			if m != nil {
				nearestFirst := complete.Each(m.Objects())
				slices.Reverse(nearestFirst)
				list = append(list, nearestFirst...)
			}
		}
		return append(list, complete.Types(r.Metamodel, "")...)
	})
}

func attributes(class *model.Class) []source.Suggestion {
	if class == nil {
		return nil
	}
	return complete.Suffixed(complete.OfKind(ocl.Properties(class), source.KindAttribute), " = ")
}

// values lists what can end the name of a value.
func values(of model.Type, name string) []source.Suggestion {
	enum, isEnum := of.(*model.Enum)
	switch qualifier, _ := splitLast(name); {
	case !isEnum:
		return complete.Keywords("true false null")
	case qualifier == "":
		return append(complete.Each(enum.Literals), complete.Of(enum))
	}
	return complete.Each(enum.Literals)
}
