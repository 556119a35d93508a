package graph

import (
	"slices"
	"strconv"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// plan is all that a rule reads, taken before its first write.
type plan struct {
	rule *Rule
	// kept lists the variables that hold what was read, and reads what each gets.
	kept  []*model.Variable
	reads []expr.Expr
	// values holds the value of each update.
	values []expr.Expr
	inner  []*innerPlan
}

// innerPlan is the plan of an inner rule. matches holds a tuple for each of its matches, with a part for each kept variable.
type innerPlan struct {
	*plan
	matches *model.Variable
}

func (p *plan) keep(v *model.Variable, read expr.Expr) {
	p.kept = append(p.kept, v)
	p.reads = append(p.reads, read)
}

// planOf plans a rule whose match, with those around it, is bound. made lists the objects that those around it create.
func (l *lowering) planOf(r *Rule, bound []*model.Variable, made []Object) *plan {
	p := &plan{rule: r}
	made = slices.Concat(made, r.Create)
	for _, u := range r.Set {
		value := u.Value
		if !isConstant(value) && !slices.ContainsFunc(made, func(o Object) bool { return expr.Uses(value, o.Variable) }) {
			v := l.variable("new "+u.Object.Name+"."+u.Attribute.Name, value.Type())
			p.keep(v, value)
			value = read(v, value.Span())
		}
		p.values = append(p.values, value)
	}
	for _, rule := range r.Each {
		inner := l.planOf(rule, slices.Concat(bound, rule.inputs()), made)
		for _, v := range rule.inputs() {
			inner.keep(v, repair.Read(v))
		}
		all := l.allMatches(inner, bound)
		matches := l.variable("matches of "+rule.Name, all.Type())
		p.keep(matches, all)
		p.inner = append(p.inner, &innerPlan{inner, matches})
	}
	return p
}

// isConstant reports whether an expression is made of literals alone, as -1 is.
func isConstant(e expr.Expr) bool {
	if apply, ok := e.(*expr.Apply); ok {
		return !slices.ContainsFunc(apply.Arguments, func(operand expr.Expr) bool { return !isConstant(operand) })
	}
	_, isLiteral := e.(*expr.Literal)
	return isLiteral
}

func partName(i int) string { return "part" + strconv.Itoa(i) }

// allMatches gives a sequence with what a plan keeps of each match of its rule.
func (l *lowering) allMatches(p *plan, bound []*model.Variable) expr.Expr {
	// The first part keeps the tuple of a rule that reads nothing from being empty.
	tuple := &model.Tuple{Names: []string{"match"}, Types: []model.Type{model.Boolean}}
	for i, v := range p.kept {
		tuple.Names = append(tuple.Names, partName(i))
		tuple.Types = append(tuple.Types, v.Type)
	}
	row := &expr.Construct{Node: expr.Node{Of: tuple}, Names: tuple.Names, Parts: append([]expr.Expr{repair.True}, p.reads...)}
	rows := expr.Node{Of: model.CollectionOf(model.Sequence, tuple)}
	oneRow := &expr.Collection{Node: rows, Kind: model.Sequence, Items: []expr.Item{{First: row}}}
	noRows := &expr.Collection{Node: rows, Kind: model.Sequence}
	all := repair.Choose(l.applicable(p.rule, bound), oneRow, noRows)

	var loops []*expr.Loop
	for rest := p.rule.Match; len(rest.Objects) > 0; {
		next, among := pick(&rest, bound)
		inOrder := repair.Apply(model.CollectionOf(model.Sequence, next.Type), expr.Convert, among)
		loops = append(loops, &expr.Loop{Node: rows, Kind: expr.Collect, Source: inOrder, Variables: []*model.Variable{next}})
		bound = append(slices.Clip(bound), next)
	}
	for _, loop := range slices.Backward(loops) {
		loop.Body, all = all, loop
	}
	return all
}

// everywhere takes one step of a plan's rule, and then of each inner rule at each of its matches.
func (l *lowering) everywhere(p *plan, step func(*plan)) {
	step(p)
	for _, inner := range p.inner {
		outer := l.stmts
		here := at(inner.rule.At)
		match := l.variable("match of "+inner.rule.Name, model.MemberOf(inner.matches.Type))
		l.stmts = nil
		for i, v := range inner.kept {
			part := &expr.Part{Node: expr.Node{At: here.At, Of: v.Type}, Source: repair.Read(match), Name: partName(i)}
			l.stmts = append(l.stmts, &action.Assign{Node: here, Variable: v, Value: part})
		}
		l.everywhere(inner.plan, step)
		if len(l.stmts) > len(inner.kept) {
			body := &action.Block{Node: here, Stmts: l.stmts}
			outer = append(outer, &action.For{Node: here, Variable: match, Source: read(inner.matches, here.At), Body: body})
		}
		l.stmts = outer
	}
}
