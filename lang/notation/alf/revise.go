package alf

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// declared is an operation or activity, with what the core said of it before it had its body.
type declared struct {
	*names.Element
	broken bool
	query  *model.Code
}

func (p *Program) noteBody(e *names.Element) {
	d := declared{Element: e}
	if op := e.CoreOperation; op != nil {
		d.broken, d.query = op.Broken, op.Query
	}
	p.bodies[e.Definition().Piece.Span(e.Definition().Block().At)] = d
}

func spareUnits(h notation.Host, roots []string, given []*syntax.File) map[string]bool {
	isGiven, spare := map[string]bool{}, map[string]bool{}
	for _, unit := range given {
		isGiven[unit.Source.Path] = true
	}
	for _, root := range roots {
		for _, name := range h.FilesIn(root) {
			if unit, isAlf := strings.CutSuffix(path.Base(name), extension); isAlf && !isGiven[name] {
				spare[unit] = true
			}
		}
	}
	return spare
}

// reviser follows edits to the bodies in some units and sheets.
func (p *Program) reviser(files []*syntax.File) notation.Reviser {
	byFile := make(map[*source.File]*syntax.File, len(files))
	for _, file := range files {
		byFile[file.Source] = file
	}
	tied := len(p.behaviours) > 0 || p.lowerer.Tied() || slices.ContainsFunc(p.space.Elements, holdsContents)
	return func(edits *source.Revision) *notation.Change {
		file := byFile[edits.Before]
		if file == nil {
			return nil
		}
		change := notation.NewChange(edits)
		trees, ok := file.Revise(edits, change.Revision)
		for _, r := range trees {
			ok = ok && (!tied || r.Bodies == nil) && sameAmong(r.Old.Mentions, r.New.Mentions, p.spare) && p.revise(r, file.Sheet, change)
		}
		if !ok {
			return nil
		}
		return change
	}
}

func holdsContents(e *names.Element) bool {
	return e.Kind == names.Property && e.Typed().HoldsContents()
}

func sameAmong(a, b []string, among map[string]bool) bool {
	isOther := func(name string) bool { return !among[name] }
	return slices.Equal(slices.DeleteFunc(slices.Clone(a), isOther), slices.DeleteFunc(slices.Clone(b), isOther))
}

func (p *Program) revise(r syntax.Revised, sheet bool, change *notation.Change) bool {
	p.revising.Lock()
	defer p.revising.Unlock()
	defer func() { p.space.Report = p.report }()
	for i, side := range []*notation.Pieces{&change.Before, &change.After} {
		tree := []syntax.Placed{r.Old, r.New}[i]
		p.space.Report = &side.Report
		for _, members := range r.Bodies {
			d := p.bodies[r.Old.BodyOf(members[0])]
			if d.Element == nil || d.CoreOperation == nil || d.IsDestructor() {
				return false
			}
			for _, err := range members[i].Block().Errors {
				side.Report.Add(syntax.Diagnostic(err, tree.Piece))
			}
			actions, ties := p.lowerer.Again(d.Element, names.Declaration{Member: members[i], Piece: tree.Piece})
			if ties || action.Any(actions.Stmt, callsDestructor) {
				return false
			}
			op := *d.CoreOperation
			op.Body, op.Query = actions, d.query
			op.Broken = d.broken || actions.Broken
			op.Query = cmp.Or(op.Query, queryOf(&op, hasQuery))
			side.Operations[d.CoreOperation] = &op
			if isConfined(actions) {
				side.Bodies = append(side.Bodies, actions.At)
			}
			if sheet {
				side.Bodies = append(side.Bodies, tree.Piece.File.Span(0, len(tree.Piece.File.Text)))
			}
		}
	}
	return true
}

// callsDestructor matters because a destructor that nothing calls stands for a run of its own.
func callsDestructor(s action.Stmt) bool {
	call, ok := s.(*action.Call)
	return ok && slices.ContainsFunc(call.Versions(), func(op *model.Operation) bool { return op.Finalises })
}
