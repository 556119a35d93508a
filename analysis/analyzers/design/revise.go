package design

import (
	"slices"

	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

func hasCode(edit check.Edit, code source.Code) bool {
	all := slices.Concat(edit.Before.Report.Diagnostics, edit.After.Report.Diagnostics)
	return slices.ContainsFunc(all, func(d source.Diagnostic) bool { return d.Code == code })
}

// mayHide reports whether an edit may change what isWhole says.
func mayHide(m *notation.Model, edit check.Edit) bool {
	return !m.Notation.XML && len(m.Model.Hidden)+len(edit.After.Hidden) > 0 && hasCode(edit, source.Syntax)
}

// seesBodies reports whether an edit may change what the built-in rules found, which may be nil. They read no constraint
// and no body, but hold back a finding that rests on an operation with an error.
func (r *Result) seesBodies(edit check.Edit) bool {
	for old, now := range edit.After.Operations {
		if r != nil && r.involved[old.At] && (old.Broken != now.Broken || hasCode(edit, source.WellFormedness)) {
			return true
		}
	}
	return false
}
