package analysis

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// Hover is what there is to say about a place.
type Hover struct {
	Span source.Span
	// Signature and Doc describe the name at the place, if there is one.
	Signature, Doc string
	// Explained lists the diagnostics at the place that have an Explanation.
	Explained []source.Diagnostic
	// Blames lists the diagnostics elsewhere in whose cause the place takes part.
	Blames []Blame
}

// Blame is a place's part in a diagnostic.
type Blame struct {
	Diagnostic source.Diagnostic
	Why        string
}

// Hover describes a place, or gives nil.
func (s *Snapshot) Hover(path string, offset int) *Hover {
	file := s.File(path)
	if file == nil {
		return nil
	}
	h := &Hover{}
	under := func(at source.Span) bool {
		touches := at.File == file && at.Touches(offset)
		if touches && (!h.Span.Known() || at.End-at.Start < h.Span.End-h.Span.Start) {
			h.Span = at
		}
		return touches
	}
	if reference, ok := s.referenceAt(file, offset); ok {
		h.Span, h.Signature, h.Doc = reference.Span, reference.Symbol.Signature(), docComment(reference.Symbol.Declared().Outer())
	}
	for _, d := range s.Diagnostics {
		blamed := slices.IndexFunc(d.Related, func(r source.Related) bool { return r.Blamed && under(r.Span) })
		switch here := d.Span.File == file && d.Span.Touches(offset) || d.MarkRelated && blamed >= 0; {
		case here && len(d.Explanation) > 0:
			under(d.Span)
			h.Explained = append(h.Explained, d)
		case !here && blamed >= 0:
			h.Blames = append(h.Blames, Blame{d, d.Related[blamed].Message})
		}
	}
	if h.Signature == "" && h.Explained == nil && h.Blames == nil {
		return nil
	}
	return h
}

// Definition finds the name at a place, and its declaration.
func (s *Snapshot) Definition(path string, offset int) (from, to source.Span, ok bool) {
	reference, ok := s.referenceAt(s.File(path), offset)
	// The standard library of Alf is in no file that an editor could open.
	if !ok || !reference.Symbol.Declared().Known() || s.File(reference.Symbol.Declared().File.Path) == nil {
		return from, to, false
	}
	return reference.Span, reference.Symbol.Declared().Outer(), true
}

// referenceAt prefers the name that an offset is in to one that it only ends.
func (s *Snapshot) referenceAt(file *source.File, offset int) (found source.Reference, ok bool) {
	search := func(made *product) {
		if file == nil || made.inputs[file.Path] != file {
			return
		}
		for _, reference := range made.report.References {
			if at := reference.Span; at.File == file && at.Touches(offset) && (!ok || found.Span.End == offset && at.End > offset) {
				found, ok = reference, true
			}
		}
	}
	for _, loaded := range s.models {
		search(&loaded.product)
	}
	for _, ran := range s.scripts {
		search(&ran.product)
	}
	for _, asked := range s.studies {
		search(&asked.product)
	}
	for _, team := range s.teams {
		search(&team.product)
	}
	return found, ok
}

// docComment is the comment that ends a declaration's line or, failing that, the comment lines above it.
func docComment(declared source.Span) string {
	if !declared.Known() || notationOf(declared.File.Path) >= ecoreModel {
		return ""
	}
	file, line := declared.File, declared.Line()
	comment := func(text string) (string, bool) {
		text = strings.TrimSpace(text)
		return strings.Trim(text, "-/ \t"), strings.HasPrefix(text, "--") || strings.HasPrefix(text, "//")
	}
	if rest := file.Text[declared.Start:max(declared.Start, file.Line(line).End)]; !strings.Contains(rest, "'") {
		if start := strings.Index(rest, "--"); start >= 0 {
			text, _ := comment(rest[start:])
			return text
		}
	}
	var lines []string
	for line--; line >= 1 && len(lines) < 20; line-- {
		text, isComment := comment(file.Line(line).Text())
		if !isComment {
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
