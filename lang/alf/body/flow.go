package body

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/alf/names"
	"umlls/lang/alf/syntax"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/source"
)

// local is a parameter or a local name.
type local struct {
	// variable is nil for a name that holds one value after one branch and several after another.
	variable *model.Variable
	declared names.Typed
	symbol   source.Symbol
	// fixed says why it cannot be assigned, if it cannot.
	fixed string
	loose bool
}

// fact is what is known of a name at one point of a body. The zero fact is that of an unknown name.
type fact struct {
	*local
	known names.Ref
	lower int
	// shaky says that lower is only a guess, as for a name that a later round of a loop assigns.
	shaky bool
	// partial says that only some ways to this point define the name, so it may be defined anew.
	partial bool
}

// flow follows the names of a body through its branches.
type flow struct {
	facts map[string]fact
	// trail holds what each change replaced, so that a branch costs what it changes.
	trail []change
	// dead says that no run gets here.
	dead bool
	// made holds the variable of each name that the body defines, which branches share.
	made map[string]*model.Variable
	// changes counts the places that may assign each name.
	changes map[string]int
	// hidden holds the names in statements with a syntax error.
	hidden map[string]bool
}

type change struct {
	name string
	old  fact
}

func newFlow() flow {
	return flow{facts: map[string]fact{}, made: map[string]*model.Variable{}, hidden: map[string]bool{}}
}

func (f *flow) learn(name string, now fact) {
	f.trail, f.facts[name] = append(f.trail, change{name, f.facts[name]}), now
}

func (f *flow) localNames() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(f.facts)), func(name string) bool { return f.facts[name].local == nil })
}

// outcome is what one branch has changed. The zero outcome is that of an empty branch.
type outcome struct {
	facts map[string]fact
	dead  bool
}

// branch follows one of several ways, and comes back to where they part.
func (f *flow) branch(follow func()) outcome {
	mark, dead := len(f.trail), f.dead
	f.dead = false
	follow()
	result := outcome{map[string]fact{}, f.dead}
	for _, c := range f.trail[mark:] {
		result.facts[c.name] = f.facts[c.name]
	}
	for _, c := range slices.Backward(f.trail[mark:]) {
		f.facts[c.name] = c.old
	}
	f.trail, f.dead = f.trail[:mark], dead
	return result
}

// join keeps what holds whichever of some branches has run.
func (c *lowering) join(outcomes ...outcome) {
	joined := map[string]fact{}
	allDead := !slices.ContainsFunc(outcomes, func(o outcome) bool { return !o.dead })
	for _, changed := range outcomes {
		for name := range changed.facts {
			if _, done := joined[name]; !done {
				joined[name] = c.joinName(name, outcomes, allDead)
			}
		}
	}
	for name, now := range joined {
		c.learn(name, now)
	}
	c.dead = c.dead || allDead
}

func (c *lowering) joinName(name string, outcomes []outcome, allDead bool) (joined fact) {
	var inDeadBranch fact
	lacking := false
	for _, o := range outcomes {
		f, changed := o.facts[name]
		if !changed {
			f = c.facts[name]
		}
		switch {
		case o.dead && !allDead:
			if f.local != nil {
				inDeadBranch = f
			}
		case f.local == nil:
			lacking = true
		case joined.local == nil:
			joined = f
		default:
			joined = fact{c.joinLocals(joined.local, f.local), names.Common(joined.known, f.known),
				min(joined.lower, f.lower), joined.shaky || f.shaky, joined.partial || f.partial}
			if !names.Conforms(joined.known, joined.declared.Of) {
				joined.known = joined.declared.Of
			}
		}
	}
	if joined.local == nil {
		joined = inDeadBranch
	}
	if lacking && joined.local != nil {
		joined.lower, joined.shaky, joined.partial = 0, true, true
	}
	return joined
}

func (c *lowering) joinLocals(a, b *local) *local {
	if a == b {
		return a
	}
	joined := *a
	if joined.declared, joined.loose = c.either(a.declared, b.declared), a.loose || b.loose; a.variable != b.variable {
		joined.variable = nil
	}
	return &joined
}

// define makes a new local name.
func (c *lowering) define(name syntax.Name, declared names.Typed) *local {
	declared.Lower = 0
	if declared.Many() && c.changes[name.Text] > 1 {
		declared.Kind = model.Sequence
	}
	of, v := declared.CoreType(), c.made[name.Text]
	if v != nil && sameShape(v.Type, of) {
		v.Type = model.Common(v.Type, of)
	} else {
		v = c.variable(model.Named{Name: name.Text, At: c.span(name.At)}, of)
		c.made[name.Text] = v
	}
	l := &local{variable: v, declared: declared, symbol: &localSymbol{model.Named{Name: name.Text, At: c.span(name.At)}, declared}}
	c.report.Refer(c.span(name.At), l.symbol)
	c.learn(name.Text, fact{local: l, known: declared.Of})
	return l
}

func sameShape(a, b model.Type) bool {
	x, aMany := a.(*model.Collection)
	y, bMany := b.(*model.Collection)
	return aMany == bMany && (!aMany || x.Kind == y.Kind)
}

// localSymbol is what a hover shows for a local name.
type localSymbol struct {
	model.Named
	typed names.Typed
}

// Signature is the name with its type.
func (s *localSymbol) Signature() string {
	if s.typed.Many() {
		return s.Name + ": " + s.typed.Of.String() + "[]"
	}
	return s.Name + ": " + s.typed.Of.String()
}

// bind makes a name stand for each member of something in turn; the result takes it away again.
func (c *lowering) bind(name syntax.Name, of names.Ref) (v *model.Variable, unbind func()) {
	named, old := model.Named{Name: name.Text, At: c.span(name.At)}, c.facts[name.Text]
	typed := names.Typed{Of: of, Lower: 1, Upper: 1}
	l := &local{variable: c.variable(named, of.InCore()), declared: typed, symbol: &localSymbol{named, typed}, fixed: "is a loop variable"}
	c.report.Refer(named.At, l.symbol)
	c.learn(name.Text, fact{local: l, known: of, lower: 1})
	return l.variable, func() { c.learn(name.Text, old) }
}

// value reads a local name.
func (c *lowering) value(f fact, at source.Span) operand {
	typed := f.declared
	typed.Of, typed.Lower = f.known, max(f.lower, typed.Lower)
	if f.variable == nil {
		return unknown(at, typed, "`%s` holds one value after one branch and several after another", at.Text())
	}
	if typed.Of.IsBroken() {
		return c.broken(at)
	}
	x := &expr.Var{Node: node(at, typed.CoreType()), Variable: f.variable}
	return operand{Typed: typed, x: x, raw: f.shaky, loose: f.loose}
}

// changesIn counts, for each name, the places in some text that may assign it.
func (c *lowering) changesIn(walk func(func(*syntax.Expr) bool)) map[string]int {
	counts := map[string]int{}
	note := func(e *syntax.Expr) {
		for e.Kind == syntax.Index || e.Kind == syntax.Feature {
			if e.Kind == syntax.Feature && !c.dataAttributes[e.Path.Last().Text] {
				return
			}
			e = e.Operands[0]
		}
		if e.Kind != syntax.Named {
			return
		}
		// `d.x = 1` assigns d if that is a data value, and `f::p = 1` assigns the parameter p.
		first, last := e.Path.Segments[0].Text, e.Path.Last().Text
		if first != last && c.dataAttributes[last] {
			counts[first]++
		} else if qualifier := e.Path.Qualifier(); qualifier == nil || qualifier.Last().Text == c.owner.Name {
			counts[last]++
		}
	}
	walk(func(e *syntax.Expr) bool {
		callee := e.Path
		if e.Kind == syntax.Call {
			callee = e.Operands[0].Path
		}
		switch {
		case e.Kind == syntax.Assignment || e.Kind == syntax.Step:
			note(e.Operands[0])
		case e.Kind != syntax.Arrow && e.Arguments == nil:
		case callee == nil || len(callee.Segments) == 0 || c.mayAssignArguments(callee.Last().Text):
			if e.Kind == syntax.Arrow {
				note(e.Operands[0])
			}
			for _, argument := range e.Arguments {
				note(argument.Value)
			}
		}
		return true
	})
	return counts
}

func (c *lowering) mayAssignArguments(callee string) bool {
	folded := strings.ToLower(callee)
	inLibrary := func(prefix string) bool { return strings.HasPrefix(folded, prefix) }
	return c.outputs[callee] || slices.ContainsFunc([]string{"add", "remove", "replace", "clear", "read", "write", "peek", "open", "close"}, inLibrary)
}

// unsettle doubts what is known of the names that a loop assigns, since its later rounds start from other values.
func (c *lowering) unsettle(changes map[string]int) {
	for name := range changes {
		if f := c.facts[name]; f.local != nil && f.fixed == "" {
			if f.shaky = true; f.known.IsNull() || f.declared.Many() {
				f.known = f.declared.Of
			}
			c.learn(name, f)
		}
	}
}

// assume learns what follows from a condition having a value: that a name is not empty, or is of a narrower type.
func (c *lowering) assume(e *syntax.Expr, holds bool) {
	switch {
	case e.Kind == syntax.Unary && e.Text == "!":
		c.assume(e.Operands[0], !holds)
	case e.Kind == syntax.Binary && (e.Text == "&&" && holds || e.Text == "||" && !holds):
		c.assume(e.Operands[0], holds)
		c.assume(e.Operands[1], holds)
	case e.Kind == syntax.Binary && (e.Text == "!=" && holds || e.Text == "==" && !holds):
		for i, side := range e.Operands {
			if side.Kind == syntax.Null {
				c.narrow(e.Operands[1-i], names.Ref{})
			}
		}
	case e.Kind == syntax.Classification && holds && len(e.Path.Segments) > 0:
		if found := c.space.Try(c.where(), e.Path, names.Types); len(found) == 1 {
			c.narrow(e.Operands[0], found[0])
		}
	case e.Kind == syntax.Arrow && saysNotEmpty(e.Path, holds):
		c.narrow(e.Operands[0], names.Ref{})
	case e.Kind == syntax.Call && e.Operands[0].Kind == syntax.Named && len(e.Arguments) == 1 && saysNotEmpty(e.Operands[0].Path, holds):
		c.narrow(e.Arguments[0].Value, names.Ref{})
	}
}

func saysNotEmpty(function *syntax.Path, holds bool) bool {
	name := function.Last().Text
	return holds && strings.EqualFold(name, "notEmpty") || !holds && strings.EqualFold(name, "isEmpty")
}

func (c *lowering) narrow(e *syntax.Expr, to names.Ref) {
	if e.Kind == syntax.Assignment && e.Text == "=" {
		c.narrow(e.Operands[0], to)
		c.narrow(e.Operands[1], to)
	}
	name := e.Word()
	if e.Kind == syntax.This || name == "self" && c.facts[name].local == nil {
		name = receiver
		if c.facts[name].local == nil {
			c.learn(name, c.receiverFact())
		}
	}
	if f := c.facts[name]; f.local != nil {
		if f.lower = max(f.lower, 1); !to.IsAny() && names.Conforms(to, f.known) {
			f.known = to
		}
		c.learn(name, f)
	}
}

// receiver is the name under which the flow knows `this`; no text can declare it.
const receiver = "\x00"

func (c *lowering) receiverFact() fact {
	if f := c.facts[receiver]; f.local != nil && !f.partial {
		return f
	}
	return fact{local: &local{variable: c.self, declared: names.Typed{Of: c.this, Lower: 1, Upper: 1}}, known: c.this, lower: 1}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
