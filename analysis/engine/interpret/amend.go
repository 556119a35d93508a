package interpret

import (
	"context"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// IsPlain reports whether a statement only adds named objects, links between them, and constant values.
// It reads nothing of the state, so it can be taken out of a script or put into one without running the rest again.
func IsPlain(s action.Stmt) bool {
	named := func(x expr.Expr) bool {
		_, isName := x.(*expr.Global)
		return isName
	}
	switch s := s.(type) {
	case *action.Block:
		return !slices.ContainsFunc(s.Stmts, func(inner action.Stmt) bool { return !IsPlain(inner) })
	case *action.Set:
		return named(s.Object) && isConstant(s.Value)
	case *action.Link:
		computed := func(end action.LinkEnd) bool { return !named(end.Object) || end.Qualifiers != nil }
		return !s.Remove && !slices.ContainsFunc(s.Ends, computed)
	case *action.Create:
		name, _ := s.Name.(*expr.Literal)
		computesInit := func(a *model.Property) bool { return a.Init != nil && !isConstant(a.Init.Expr) }
		computes := func(c *model.Class) bool { return c.Machines != nil || slices.ContainsFunc(c.Attributes, computesInit) }
		namedAsWritten := name != nil && name.Value == value.String(s.NameAt.Text())
		return namedAsWritten && s.Ends == nil && !slices.ContainsFunc(s.Class.Lineage(), computes)
	}
	return false
}

func isConstant(x expr.Expr) bool {
	switch x := x.(type) {
	case *expr.Literal:
		return true
	case *expr.Apply:
		if x.Op == expr.ByName {
			return false
		}
	case *expr.Collection:
	default:
		return false
	}
	all := true
	expr.Children(x, func(operand expr.Expr) { all = all && isConstant(operand) })
	return all
}

type slot struct {
	object   *value.Object
	property *model.Property
}

// KeepOverwritten has the runner remember the values that are set again, which Amend needs.
func (r *Runner) KeepOverwritten() { r.overwritten = map[slot][]state.Cell{} }

func (r *Runner) set(object *value.Object, attribute *model.Property, v value.Value, at source.Span) {
	if r.overwritten != nil {
		if old := r.State.Cell(object, attribute); old.At.Known() {
			r.overwritten[slot{object, attribute}] = append(r.overwritten[slot{object, attribute}], old)
		}
	}
	r.State.Set(object, attribute, v, at)
}

// Amendment turns the state of a script of plain statements into that of an edited version of it.
// Its places may lie in either version. The runner that it comes from is not changed.
type Amendment struct {
	*Runner
	// Touched lists the properties that may differ of each object, and nil for one that has come or gone.
	Touched map[*value.Object][]*model.Property
	// Now is the offset, in the newer version, of the statement that is being read.
	Now int

	revision *source.Revision
}

// Amend takes back all that the changed text of the older version did. It gives nil if other text needs an object that this made.
func (r *Runner) Amend(ctx context.Context, revision *source.Revision, report *source.Report) *Amendment {
	a := &Amendment{Runner: New(ctx, report), Touched: map[*value.Object][]*model.Property{}, revision: revision}
	a.State = r.State.Fork()
	a.Evaluator = a.NewEvaluator(ctx)
	for _, hunk := range revision.Hunks {
		for word := range strings.FieldsFuncSeq(hunk.Old.Text(), func(r rune) bool { return !scan.IsName("x" + string(r)) }) {
			if object := a.State.Named(word); object != nil && !a.retract(object, r.overwritten) {
				return nil
			}
		}
	}
	return a
}

func (a *Amendment) retract(object *value.Object, overwritten map[slot][]state.Cell) bool {
	needed := false
	for _, cell := range slices.Clone(a.State.Cells(object)) {
		property := cell.Property
		gone := func(link *state.Link) bool { return a.revision.Changed(link.At) }
		if slices.ContainsFunc(cell.Links, gone) {
			a.setLinks(object, property, slices.DeleteFunc(slices.Clone(cell.Links), gone))
		} else if property.Association == nil && a.revision.Changed(cell.At) {
			var last state.Cell
			for _, earlier := range overwritten[slot{object, property}] {
				if !a.revision.Changed(earlier.At) {
					last = earlier
				}
			}
			a.replace(object, property, last)
		}
		needed = needed || a.State.Cell(object, property).At.File == a.revision.Before
	}
	if a.revision.Changed(object.At) {
		a.State.Destroy(object, object.At)
		a.Touched[object] = append(a.Touched[object], nil)
		return !needed
	}
	return true
}

func (a *Amendment) replace(object *value.Object, property *model.Property, cell state.Cell) {
	a.State.Replace(object, property, cell)
	a.Touched[object] = append(a.Touched[object], property)
}

func (a *Amendment) setLinks(object *value.Object, end *model.Property, links []*state.Link) {
	cell := state.Cell{Links: links}
	if len(links) > 0 {
		cell.At = links[len(links)-1].At
	}
	a.replace(object, end, cell)
}

// position is where a place stands in the newer version. What the model sets comes before all of it.
func (a *Amendment) position(at source.Span) int {
	at, _ = a.revision.Move(at)
	if at.File == a.revision.After {
		return at.Start
	}
	return -1
}

// Lookup knows only the objects that are made before the present statement.
func (a *Amendment) Lookup(name string, _ bool) (model.Type, source.Symbol) {
	object := a.State.Named(name)
	if object != nil && (object.At.File == a.revision.After || a.position(object.At) < a.Now) {
		return object.Class, object
	}
	return nil, nil
}

// Names lists those objects.
func (a *Amendment) Names() (names []string) {
	for _, object := range a.State.Objects() {
		if a.position(object.At) < a.Now {
			names = append(names, object.Name)
		}
	}
	return names
}

// Perform does a statement of the newer version as if in its place. It fails for one that is not plain or cannot run.
func (a *Amendment) Perform(s action.Stmt, slots int) bool {
	if !IsPlain(s) {
		return false
	}
	object := func(x expr.Expr) *value.Object { return a.State.Named(x.(*expr.Global).Name) }
	run := func() bool { return a.Run(&model.Body{Stmt: s, Dialect: model.USE, Slots: slots}) == nil }
	switch s := s.(type) {
	case *action.Block:
		return !slices.ContainsFunc(s.Stmts, func(inner action.Stmt) bool { return !a.Perform(inner, slots) })
	case *action.Set:
		owner := object(s.Object)
		last := a.State.Cell(owner, s.Property)
		if !run() {
			return false
		}
		a.Touched[owner] = append(a.Touched[owner], s.Property)
		if a.position(last.At) > s.At.Start {
			a.replace(owner, s.Property, last)
		}
	case *action.Link:
		if !run() {
			return false
		}
		for i, end := range s.Association.Ends {
			links := slices.Clone(a.State.Links(object(s.Ends[i].Object), end))
			slices.SortStableFunc(links, func(x, y *state.Link) int { return a.position(x.At) - a.position(y.At) })
			a.setLinks(object(s.Ends[i].Object), end, links)
		}
	case *action.Create:
		if !run() {
			return false
		}
		a.Touched[a.State.Named(s.NameAt.Text())] = []*model.Property{nil}
	}
	return true
}
