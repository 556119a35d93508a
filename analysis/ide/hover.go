package ide

import (
	"slices"

	"umlls/analysis/check"
	"umlls/lang/core/contract"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Hover is what there is to say about a place.
type Hover struct {
	Span source.Span
	// Signature and Doc describe the name at the place, if there is one.
	Signature, Doc string
	// Frame says, of a contract, what a call may change.
	Frame string
	// Explained lists the diagnostics at the place that have an Explanation, and on a broken invariant its violations.
	Explained []source.Diagnostic
	// Blames lists the diagnostics elsewhere in whose cause the place takes part.
	Blames []Blame
}

// Blame is a place's part in a diagnostic.
type Blame struct {
	Diagnostic source.Diagnostic
	Why        string
}

// foldBlames counts the violations that have one cause once, as the editor shows them.
func foldBlames(blames []Blame) (folded []Blame) {
	var diagnostics []source.Diagnostic
	why := map[check.Identity]string{}
	for _, blame := range blames {
		diagnostics = append(diagnostics, blame.Diagnostic)
		why[check.IdentityOf(blame.Diagnostic)] = blame.Why
	}
	for _, entry := range source.Fold(diagnostics) {
		folded = append(folded, Blame{entry.Diagnostic, why[check.IdentityOf(entry.Members[0])]})
	}
	return folded
}

// Describe says what a name stands for in text that has changed since the snapshot, or gives nil.
func (s Features) Describe(cursor source.Span) *Hover {
	if item, at, known := s.cursor(cursor).Describe(); known {
		return &Hover{Span: at, Signature: item.Signature(), Doc: item.Doc}
	}
	return nil
}

// Hover describes a place, or gives nil.
func (s Features) Hover(path string, offset int) *Hover {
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
	if use, ok := s.Index().At(file.Span(offset, offset)); ok {
		h.Span, h.Signature = use.Span, use.Symbol.Signature()
		if use.Kind != source.KindVariable {
			h.Doc = s.docComment(use.Declared)
		}
		if op, isOperation := use.Symbol.(*model.Operation); isOperation && contract.Is(op) {
			h.Frame = contract.Of(op).InWords()
		}
	} else if item, at, known := s.cursor(file.Span(offset, offset)).Describe(); known && !item.Declared.Known() && item.Doc != "" {
		h.Span, h.Signature, h.Doc = at, item.Signature(), item.Doc
	}
	for _, d := range s.Diagnostics() {
		blamed := slices.IndexFunc(d.Related, func(r source.Related) bool { return r.Blamed && under(r.Span) })
		switch here := d.Span.File == file && d.Span.Touches(offset) || d.MarkRelated && blamed >= 0; {
		case here && len(d.Explanation) > 0:
			under(d.Span)
			h.Explained = append(h.Explained, d)
		case here && d.Code == source.InvariantBroken:
			under(d.Span)
			for _, entry := range source.Fold(s.violationsBehind(d)) {
				h.Explained = append(h.Explained, entry.Diagnostic)
			}
		case !here && blamed >= 0:
			h.Blames = append(h.Blames, Blame{d, d.Related[blamed].Message})
		}
	}
	h.Blames = foldBlames(h.Blames)
	if h.Signature == "" && h.Explained == nil && h.Blames == nil {
		return nil
	}
	return h
}

// violationsBehind lists the violations that a mark on an invariant sums up.
func (s Features) violationsBehind(mark source.Diagnostic) (violations []source.Diagnostic) {
	for _, d := range s.Diagnostics() {
		inSameFile := func(r source.Related) bool { return r.Span.File == d.Span.File }
		if d.Subject == mark.Subject && d.Object != "" && len(d.Explanation) > 0 && slices.ContainsFunc(mark.Related, inSameFile) {
			violations = append(violations, d)
		}
	}
	return violations
}
