package mend

import (
	"regexp"
	"slices"
	"strings"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// level is one of the blocks around an action.
type level struct {
	stmts []action.Stmt
	// index is that of the statement that is, or holds, the action.
	index int
	// parent holds the block. It is nil for the body.
	parent action.Stmt
}

func flatten(s action.Stmt) []action.Stmt {
	block, ok := s.(*action.Block)
	if !ok {
		return []action.Stmt{s}
	}
	var all []action.Stmt
	for _, inner := range block.Stmts {
		all = append(all, flatten(inner)...)
	}
	return all
}

// pathTo lists the blocks around an action, the outermost first, or gives nil.
func pathTo(block, parent, wanted action.Stmt) []level {
	stmts := flatten(block)
	for i, s := range stmts {
		var inner []level
		switch s := s.(type) {
		case *action.If:
			inner = append(pathTo(s.Then, s, wanted), pathTo(s.Else, s, wanted)...)
		case *action.For:
			inner = pathTo(s.Body, s, wanted)
		case *action.While:
			inner = pathTo(s.Body, s, wanted)
		}
		if s == wanted || inner != nil {
			return append([]level{{stmts, i, parent}}, inner...)
		}
	}
	return nil
}

// rest lists the statements that run from a place to the end of the operation, or of the loop's round.
func rest(path []level, depth, start int) []action.Stmt {
	stmts := slices.Clone(path[depth].stmts[start:])
	for ; depth > 0; depth-- {
		if _, branches := path[depth].parent.(*action.If); !branches {
			break
		}
		stmts = append(stmts, path[depth-1].stmts[path[depth-1].index+1:]...)
	}
	return stmts
}

// place is the statements of a block that a guard goes around.
type place struct {
	level
	first, last int
}

func changesState(s action.Stmt) bool {
	changes := false
	action.Walk(s, func(inner action.Stmt) {
		call, calls := inner.(*action.Call)
		changes = changes || tables.Writes(inner) || calls && call.Operation.Query == nil
	})
	return changes
}

// places lists where a guard could go. The first takes in all of the block's writes, so that none happens without the others.
func (l level) places() []place {
	first, last := l.index, l.index
	for i, s := range l.stmts {
		if changesState(s) {
			first = min(first, i)
			last = max(last, i)
		}
	}
	places := []place{l.place(first, last), l.place(l.index, last), l.place(l.index, l.index)}
	return slices.CompactFunc(places, func(a, b place) bool { return a.first == b.first && a.last == b.last })
}

// place stretches some actions to the whole statements that they come from.
func (l level) place(first, last int) place {
	for first > 0 && l.stmts[first-1].Span() == l.stmts[first].Span() {
		first--
	}
	for last+1 < len(l.stmts) && l.stmts[last+1].Span() == l.stmts[last].Span() {
		last++
	}
	return place{l, first, last}
}

var opensIf = regexp.MustCompile(`\bif[\s(]*$`)

// guard puts a condition around the statements, or into the `if` that holds just them.
func (p place) guard(condition expr.Expr) *repair.Guard {
	guard := &repair.Guard{Condition: condition, Around: p.stmts[p.first].Span().To(p.stmts[p.last].Span())}
	branch, ok := p.parent.(*action.If)
	if !ok || p.first > 0 || p.last < len(p.stmts)-1 || len(flatten(branch.Else)) > 0 || !followsIf(branch.Condition.Span()) {
		return guard
	}
	guard.Extends = branch.Condition
	old := repair.Conjuncts(branch.Condition)
	if added := slices.DeleteFunc(repair.Conjuncts(condition), func(part expr.Expr) bool {
		return slices.ContainsFunc(old, func(there expr.Expr) bool { return implies(there, part) })
	}); len(added) > 0 {
		guard.Condition = repair.All(added...)
	}
	for _, there := range old {
		if slices.ContainsFunc(repair.Conjuncts(guard.Condition), func(part expr.Expr) bool { return implies(part, there) }) {
			guard.Replaces = there
		}
	}
	return guard
}

func followsIf(condition source.Span) bool {
	const near = 80
	return condition.Known() && !strings.HasSuffix(condition.Text(), "}") &&
		opensIf.MatchString(condition.File.Text[max(0, condition.Start-near):condition.Start])
}

// lastSetUp is the last of the statements that set up the action's object. A row that completes it goes after that.
func (l level) lastSetUp(op *model.Operation) action.Stmt {
	last := l.stmts[l.index]
	object := tables.Subject(op, l.stmts[l.index])
	if _, sets := last.(*action.Set); sets || object == nil {
		return last
	}
	for _, next := range l.stmts[l.index+1:] {
		set, ok := next.(*action.Set)
		if !ok && next.Span() != last.Span() || ok && !repair.Same(set.Object, object) {
			break
		}
		last = next
	}
	return last
}
