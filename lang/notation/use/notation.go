package use

import (
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation"
	"umlls/lang/notation/use/write"
	"umlls/lang/source"
	"umlls/lang/syntax/format"
)

// Notation is that of `.use` models.
var Notation = &notation.Notation{
	Extensions: []string{".use"},
	Disowns:    notation.DisownsWithout(`(?:model|import|class|enum|association|context)\s`, "`model` line and no class"),
	Dialect:    model.USE,
	Declare:    declareModel,
	// USE checks the wholes of a part in each state.
	OwnRules:          []string{"uniqueMemberNames", "oneOwnerPerPart"},
	ChecksPlainDesign: true,
	Repairs:           repairs,
	NewOperation:      newOperation,
	Sketch:            modelSketch,
	Completer:         modelCompleter,
	Formatter:         &format.Formatter{Read: Written, Layout: format.USE(DeclarationStarts)},
	Renaming:          notation.Renaming{NameRole: nameRole},
}

func declareModel(h notation.Host, m *notation.Model) {
	cache := notation.Keep[Cache](h, "USE trees", m.File.Path)
	u := loadUnit(m.File, m.Opener(h), cache, &m.Report)
	m.Model = u.model
	m.Counts = u.counts
	m.Bodies = u.bodies
	if m.HasErrors() && len(m.Model.Hidden) == 0 {
		m.Model.Faulty = m.HasErrorOutside(m.Bodies)
	}
	// The file's own text must not see what a document or a sheet adds.
	if h.Editor() && len(m.Parts) == 0 {
		m.Revisers = append(m.Revisers, u.revise)
	}
	cache.Settle(h, &m.Loaded)
}

func repairs(_ *notation.Model, op *model.Operation, _ source.Span) repair.Syntax {
	if op.Notation != model.InUSE {
		return nil
	}
	return write.For(op)
}

func newOperation(_ *notation.Model, op *repair.Operation) (source.Edit, error) {
	if notation.Extension(op.Owner.At.File.Path) != ".use" {
		return source.Edit{}, repair.ErrNoSyntax
	}
	return write.Operation(op)
}

func nameRole(end *model.Property, name string) (source.Edit, bool) {
	declared := end.Declared()
	if strings.HasSuffix(strings.TrimSpace(declared.File.Text[:declared.Start]), "role") {
		return source.Edit{}, false
	}
	at := end.MultiplicityAt
	at.Start = at.End + strings.IndexByte(at.File.Text[at.End:], ']') + 1
	at.End = at.Start
	return source.Edit{Span: at, Text: " role " + name}, true
}
