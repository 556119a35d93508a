package names

import (
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// Refer records that a name stands for an element.
func (s *Space) Refer(at source.Span, e *Element) {
	if s.Report.Indexing && !s.quiet && at.File != libraryFile() {
		// What a hover asks for later must be worked out now, while nothing else reads the element.
		e.Signature()
		s.Report.Refer(at, e)
	}
}

// referPath records what each part of a name stands for, in a place that nothing else resolves.
func (s *Space) referPath(place Place, path *syntax.Path, wanted Wanted) {
	for i, segment := range path.Segments {
		want := Namespaces
		if i == len(path.Segments)-1 {
			want = wanted
		}
		for _, found := range s.Try(place, &syntax.Path{At: path.At, Segments: path.Segments[:i+1]}, want) {
			s.Refer(place.Piece.Span(segment.At), found.Element)
		}
		for _, argument := range segment.Arguments {
			s.referPath(place, argument.Type, Types)
		}
	}
}

// ReferTwins records the names that a stub and the declaration which completes it both write.
func (s *Space) ReferTwins(e *Element) {
	if !s.Report.Indexing || e.Subunit.Member == nil {
		return
	}
	for _, d := range []Declaration{e.Written, e.Subunit} {
		if d.Member == nil || e.Behaviour && d.Activity == nil {
			continue
		}
		place := Place{e, d.Piece}
		s.Refer(d.Piece.Span(d.Name().At), e)
		var signature *syntax.Signature
		switch {
		case d.Activity != nil:
			signature = d.Activity.Signature
		case d.Feature != nil:
			signature = d.Feature.Signature
		case d.Namespace != nil:
			for _, super := range d.Namespace.Supers {
				s.referPath(Place{e.Owner, d.Piece}, super, Types)
			}
		}
		if signature == nil || len(signature.Parameters) != len(e.Parameters) {
			continue
		}
		for i, parameter := range signature.Parameters {
			s.Refer(d.Piece.Span(parameter.Name.At), e.Parameters[i])
			s.referPath(place, parameter.Typed.Type, Types)
		}
		if signature.Result != nil {
			s.referPath(place, signature.Result.Type, Types)
		}
	}
}

// referHeaders records the names in the lines before each unit.
func (s *Space) referHeaders(e *Element) {
	if !s.Report.Indexing {
		return
	}
	for _, line := range e.importLines {
		s.referPath(Place{s.Root, line.piece}, line.Path, Anything)
	}
	if e.namespaceLine != nil {
		s.referPath(Place{s.Root, e.Subunit.Piece}, e.namespaceLine, Namespaces)
	}
}
