package mend

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// abbreviation is a name that the model has for a value: a local variable, a query or a derived attribute.
type abbreviation struct{ short, value expr.Expr }

// abbreviate writes each part of an expression by its name, the largest parts first. known lists the names that may fit a part.
func abbreviate(e expr.Expr, known func(part expr.Expr) []abbreviation) expr.Expr {
	if isConnective(e) || e.Type() == model.Boolean || model.IsNumber(e.Type()) || model.ObjectClass(e.Type()) != nil {
		for _, name := range known(e) {
			if shorter := name.in(e); shorter != nil {
				e = shorter
				break
			}
		}
	}
	return repair.Rebuild(e, func(part expr.Expr) expr.Expr { return abbreviate(part, known) })
}

// in gives nil unless an expression is the value, denies it, or compares a sum that holds it.
func (a abbreviation) in(e expr.Expr) expr.Expr {
	switch {
	case saysSame(e, a.value):
		return a.short
	case a.value.Type() == model.Boolean && saysSame(e, not(a.value)):
		return not(a.short)
	}
	op, left, right := comparison(e)
	own := linearOf(a.value)
	if left == nil || !model.IsNumber(left.Type()) || !model.IsNumber(a.value.Type()) || len(own.terms) < 2 {
		return nil
	}
	difference := linearOf(left).plus(linearOf(right), -1)
	for _, sign := range []int{1, -1} {
		if rest := difference.plus(own, -sign); len(rest.terms) == len(difference.terms)-len(own.terms) {
			return balanced(repair.Test(op, linear{}.plus(linearOf(a.short), sign).plus(rest, 1).expr(), repair.Integer(0)))
		}
	}
	return nil
}

// saysSame is alike, and also for sums and comparisons whose terms stand in another order.
func saysSame(a, b expr.Expr) bool {
	if model.IsNumber(a.Type()) && model.IsNumber(b.Type()) {
		return linearOf(a).plus(linearOf(b), -1).isZero()
	}
	opA, leftA, rightA := comparison(a)
	opB, leftB, rightB := comparison(b)
	if leftA == nil || leftB == nil || !model.IsNumber(leftA.Type()) || !model.IsNumber(leftB.Type()) {
		return alike(a, b)
	}
	x, y := linearOf(leftA).plus(linearOf(rightA), -1), linearOf(leftB).plus(linearOf(rightB), -1)
	return opA == opB && x.plus(y, -1).isZero() || opA == repair.Mirrored[opB] && x.plus(y, 1).isZero()
}

// namedValues lists what the local variables hold where the guard will stand.
func (p *prediction) namedValues(op *model.Operation) (names []abbreviation) {
	action.Walk(op.Body.Stmt, func(s action.Stmt) {
		for _, v := range action.Assigned(s) {
			held := p.locals[keyOf(v)]
			if held != nil && !repair.IsTemporary(v) && sizeOf(held) > 1 && s.Span().End <= p.anchor.Span().Start {
				names = append(names, abbreviation{repair.Read(v), held})
			}
		}
	})
	slices.Reverse(names)
	return names
}

// queriesFor lists the calls of queries, the derived attributes and the totals, on the objects in an expression.
func (g Guard) queriesFor(e expr.Expr, totals []equation) (names []abbreviation) {
	p := newPrediction(g.Operation, nil)
	parts := freeParts(e)
	for _, object := range parts {
		class := model.ObjectClass(object.Type())
		if class == nil {
			continue
		}
		for _, attribute := range class.AllAttributes() {
			if code := attribute.Derive; code != nil && !code.Broken {
				names = append(names, abbreviation{repair.Get(object, attribute), p.now(code.Expr, frame{0: object})})
			}
		}
		for _, total := range totals {
			if class.Is(total.attribute.Owner) {
				names = append(names, abbreviation{repair.Get(object, total.attribute), p.now(total.value, frame{0: object})})
			}
		}
		for _, owner := range class.Lineage() {
			for _, query := range owner.Operations {
				names = append(names, p.callsOf(query, object, parts)...)
			}
		}
	}
	names = slices.DeleteFunc(names, func(a abbreviation) bool { return !g.helps(a) })
	slices.SortStableFunc(names, func(a, b abbreviation) int { return sizeOf(b.value) - sizeOf(a.value) })
	return names
}

// totals lists the attributes that the model's invariants define by a loop.
func (g Guard) totals(condition expr.Expr) (found []equation) {
	if !mentions(condition, isLoop) {
		return nil
	}
	for _, invariant := range g.Model.Invariants {
		for _, eq := range equationsIn(invariant) {
			if eq.isDefinition() && eq.attribute.Owner == invariant.Class && mentions(eq.value, isLoop) {
				found = append(found, eq)
			}
		}
	}
	return found
}

// helps reports whether a name is shorter than its value, or stands for an attribute that only its own class can read.
func (g Guard) helps(a abbreviation) bool {
	if read, ok := a.value.(*expr.Attribute); ok {
		outline := g.Model.Outlines[read.Property.At]
		if outline != nil && outline.Visibility != "public" && read.Property.Owner != g.Operation.Owner {
			return true
		}
	}
	return sizeOf(a.short) < sizeOf(a.value)
}

// callsOf lists the calls of a query with at most one parameter.
func (p *prediction) callsOf(query *model.Operation, object expr.Expr, arguments []expr.Expr) (calls []abbreviation) {
	if query.Query == nil || query.Query.Broken || len(query.Pre) > 0 || len(query.Parameters) > 1 {
		return nil
	}
	call := func(inputs frame) {
		calls = append(calls, abbreviation{p.query(query, inputs), p.now(query.Query.Expr, inputs)})
	}
	if len(query.Parameters) == 0 {
		call(frame{0: object})
		return calls
	}
	for _, argument := range arguments {
		if model.Conforms(argument.Type(), query.Parameters[0].Type) {
			call(frame{0: object, 1: argument})
		}
	}
	return calls
}

// freeParts lists the different parts of an expression that lie in no loop's body.
func freeParts(e expr.Expr) (parts []expr.Expr) {
	var visit func(expr.Expr)
	visit = func(e expr.Expr) {
		if !among(parts, e) {
			parts = append(parts, e)
		}
		if loop, loops := e.(*expr.Loop); loops {
			visit(loop.Source)
		} else {
			expr.Children(e, visit)
		}
	}
	visit(e)
	return parts
}
