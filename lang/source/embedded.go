package source

import "slices"

// host says where an embedded file's text stands in the file around it.
type host struct {
	at Span
	// offsets[i] is where byte i comes from, counted from at.Start; nil if the two texts are the same.
	offsets []int
	escape  func(string) string
}

// Embed makes a file of text that stands, escaped, at a span of another file, as OCL does in XML.
// offsets has an entry for each byte of the text and one for its end, or is nil if nothing is escaped.
func Embed(at Span, text string, offsets []int, escape func(string) string) *File {
	return &File{Path: at.File.Path, Text: text, host: &host{at, offsets, escape}}
}

// Spelt gives words that nobody wrote a place, so that a message can quote them. They lead back to s.
func (s Span) Spelt(text string) Span {
	offsets := make([]int, len(text)+1)
	offsets[len(text)] = s.End - s.Start
	return Embed(s, text, offsets, func(plain string) string { return plain }).Span(0, len(text))
}

// Outer is the span in the file that the user sees: itself, unless it lies in an embedded file.
func (s Span) Outer() Span {
	if s.File == nil || s.File.host == nil {
		return s
	}
	h := s.File.host
	if h.offsets != nil {
		s.Start, s.End = h.offsets[s.Start], h.offsets[s.End]
	}
	return h.at.File.Span(h.at.Start+s.Start, h.at.Start+s.End).Outer()
}

// Outer is the edit as it is made in the file that the user sees.
func (e Edit) Outer() Edit {
	for file := e.Span.File; file != nil && file.host != nil; file = file.host.at.File {
		e.Text = file.host.escape(e.Text)
	}
	return Edit{e.Span.Outer(), e.Text}
}

func (s Span) embedded() bool { return s.File != nil && s.File.host != nil }

func (f Fix) embedded() bool {
	return slices.ContainsFunc(f.Edits, func(e Edit) bool { return e.Span.embedded() })
}

// Outer is the fix as it is made in the files that the user sees.
func (f Fix) Outer() Fix {
	if f.embedded() {
		f.Edits = slices.Clone(f.Edits)
		for i, edit := range f.Edits {
			f.Edits[i] = edit.Outer()
		}
	}
	return f
}

// Outer is the diagnostic with all its places in the files that the user sees. What it shares with d is not changed.
func (d Diagnostic) Outer() Diagnostic {
	d.Span = d.Span.Outer()
	if slices.ContainsFunc(d.Related, func(r Related) bool { return r.Span.embedded() }) {
		d.Related = slices.Clone(d.Related)
		for i := range d.Related {
			d.Related[i].Span = d.Related[i].Span.Outer()
		}
	}
	if slices.ContainsFunc(d.Fixes, Fix.embedded) {
		d.Fixes = slices.Clone(d.Fixes)
		for i, fix := range d.Fixes {
			d.Fixes[i] = fix.Outer()
		}
	}
	return d
}

// Host is the span of another file that an embedded file stands at. For any other file it is nowhere.
func (f *File) Host() Span {
	if f.host == nil {
		return Span{}
	}
	return f.host.at
}
