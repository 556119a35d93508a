package xmi

import (
	"strings"

	"umlls/lang/source"
)

// Set gives a feature a value: it replaces the old one, or adds an attribute after the last.
func (e *Element) Set(feature, text string) source.Edit {
	if a := e.Attribute("", feature); a != nil {
		return source.Edit{Span: a.At, Text: a.Escape(text)}
	}
	if old := e.Get(feature); old.Text != "" {
		return source.Edit{Span: old.At, Text: escapeFor(old.At.File, text)}
	}
	end := e.At.End
	if len(e.Attributes) > 0 {
		end = e.Attributes[len(e.Attributes)-1].At.End + 1
	}
	return source.Edit{Span: e.At.File.Span(end, end), Text: " " + feature + `="` + escapeFor(e.At.File, text) + `"`}
}

// Remove takes the attribute away, with the blanks before it.
func (a *Attribute) Remove() source.Edit {
	return removal(a.At.File.Span(a.NameAt.Start, a.At.End+1))
}

// Remove takes the element away, with the blanks before it.
func (e *Element) Remove() source.Edit { return removal(e.Whole) }

func removal(at source.Span) source.Edit {
	at.Start = len(strings.TrimRight(at.File.Text[:at.Start], " \t\r\n"))
	return source.Edit{Span: at}
}
