package executability

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/encode"
	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/solver/smt"
)

// problem is the runs of a slice of an operation, from the valid states of one scope.
type problem struct {
	run
	ctx    context.Context
	book   *rulebook
	solver *smt.Solver
	// inputs holds self and the arguments.
	inputs []encode.Value
	// exact asks for a start that is valid whatever the formula leaves open.
	exact  smt.Bool
	broken map[*rule][]breach
}

// maxConflicts is the solver's budget for one check. Unlike a time-out, it gives the same answers on every machine.
const maxConflicts = 20_000

var errBudget = errors.New("the solver gave up")

// newProblem runs a slice. Its methods that build formulas must run inside Try, as this must.
func (a *analysis) newProblem(e *encode.Encoder, s *slice) *problem {
	p := &problem{
		run: run{Encoder: e, model: a.book.model, program: a.program, slice: s, state: e.Initial},
		ctx: a.ctx, book: a.book, exact: e.NewBool(), broken: map[*rule][]breach{},
	}
	op := a.program.op
	p.inputs = make([]encode.Value, resultSlot(op))
	for slot := range p.inputs {
		switch {
		case !s.needsInput(op, slot) || slot == 0 && op.Owner == nil:
			p.inputs[slot] = null
		case slot == 0:
			p.inputs[0] = p.receiver(op)
		default:
			p.inputs[slot] = p.argument(op.Parameters[slot-1])
		}
	}
	for _, pre := range op.Pre {
		if !pre.Code.Broken {
			p.require(p.condition(pre, nil, e.Initial, "pre", p.inputs))
		}
	}
	p.result = p.body(op, smt.True, "op", p.inputs)
	return p
}

func (p *problem) require(t encode.Truth) {
	if p.Assume(t.May); t.Must != t.May {
		p.Assume(p.Implies(p.exact, t.Must))
	}
}

// objectClass gives the class of a type whose values are objects, or nil.
func objectClass(t model.Type) *model.Class {
	if class, ok := t.(*model.Class); ok && class.Kind == model.PlainClass {
		return class
	}
	return nil
}

// input makes an arbitrary value. An open scope has atoms set aside for each input that is one object.
func (p *problem) input(t model.Type, declared model.Named, multiplicity model.Multiplicity) encode.Value {
	members := p.Scope.Values
	if multiplicity != nil {
		members += min(multiplicity.Lower(), maxObjects)
	}
	if objectClass(t) == nil {
		return p.Fresh(t, members, declared.At, "input "+declared.Name)
	}
	v := p.Fresh(t, 0, declared.At, "")
	p.Assume(v.Vague.Not())
	v.Vague = smt.False
	return v
}

// receiver is an object that runs this version of the operation.
func (p *problem) receiver(op *model.Operation) encode.Value {
	self := p.input(op.Owner, model.Named{Name: "self", At: op.At}, nil)
	p.Assume(self.Null.Not())
	self.Null = smt.False
	for _, option := range self.Options {
		if own := p.Scope.Atoms[option.Index]; own.Is(op.Owner) && slices.Contains(op.Owner.Operations, op) && redefines(own, op) {
			p.Assume(option.When.Not())
		}
	}
	return self
}

func redefines(class *model.Class, op *model.Operation) bool {
	return class.Operation(op.Name).Owner != op.Owner
}

// argument is any value that a parameter allows. One without a multiplicity allows null, as USE does.
func (p *problem) argument(parameter *model.Variable) encode.Value {
	m := parameter.Multiplicity
	v := p.input(parameter.Type, parameter.Named, m)
	switch {
	case m == nil:
	case v.Sort == encode.CollectionSort && m.Upper() > 1:
		v = p.WithoutNulls(v)
		p.require(p.Counted(v, m))
	case !m.Allows(0):
		p.Assume(v.Null.Not())
		v.Null = smt.False
	}
	return v
}

// assume makes the start state meet some rules.
func (p *problem) assume(rules []*rule) {
	var wholes []*model.Association
	for _, r := range rules {
		switch start := p.Initial; {
		case r.Invariant != nil:
			p.require(start.Invariant(r.Invariant, nil))
		case r.Parts != nil:
			wholes = append(wholes, r.Parts)
		case r.Property.Association != nil:
			p.require(start.End(r.Property, nil))
		default:
			p.require(start.Attribute(r.Property, nil))
		}
	}
	if len(wholes) > 0 {
		p.Assume(p.Initial.WholesAndParts(wholes, always))
	}
}

func always(*model.Association) smt.Bool { return smt.True }

// check looks for a run with some properties. The model is nil if there is none. It must run inside Try.
func (p *problem) check(facts ...smt.Bool) (*smt.Model, error) {
	if slices.Contains(facts, smt.False) {
		return nil, nil
	}
	if p.solver == nil {
		p.solver = smt.NewSolver(p.Builder)
		p.solver.Limits = smt.Limits{Conflicts: maxConflicts, IntegerSteps: 500_000, Refinements: 30}
	}
	p.solver.Assert(p.Axioms()...)
	if p.solver.Check(p.ctx, facts...) != smt.Unknown {
		return p.solver.Model(), nil
	}
	if p.solver.WhyUnknown() == smt.Nonlinear {
		return nil, errors.New("the solver cannot decide its products of unknown numbers")
	}
	return nil, errBudget
}

// breach is one way to break a rule.
type breach struct {
	// atom is the object that breaks it, or noAtom.
	atom int
	encode.Truth
}

const noAtom = -1

// breaches lists the ways in which the runs end with a rule broken.
func (p *problem) breaches(r *rule) []breach {
	list, known := p.broken[r]
	if known {
		return list
	}
	for _, atom := range p.subjectsOf(r) {
		broken := p.breaks(r, p.state, atom)
		// The start is valid, so what is the same formula there is no breach.
		if r.Post != nil || broken.Must != broken.May || broken.May != smt.False && broken != p.breaks(r, p.Initial, atom) {
			list = append(list, breach{atom, broken})
		}
	}
	p.broken[r] = list
	return list
}

func (p *problem) subjectsOf(r *rule) []int {
	switch {
	case r.Invariant != nil && !r.Invariant.Existential && len(r.Invariant.Code.Inputs) == 1:
		return p.Could(r.Invariant.Class)
	case r.Property != nil && r.Property.Association == nil:
		return p.Could(r.Property.Owner)
	case r.Property != nil && len(r.Property.Association.Ends) == 2:
		atoms := slices.Concat(p.Could(r.Property.Opposite().Class()), p.Could(r.Property.Class()))
		slices.Sort(atoms)
		return slices.Compact(atoms)
	}
	return []int{noAtom}
}

// breaks says whether one of a rule's subjects breaks it in a state.
func (p *problem) breaks(r *rule, s *encode.State, atom int) encode.Truth {
	forObjects := func(class *model.Class, holds func() encode.Truth) encode.Truth {
		if is := s.Is(atom, class); is != smt.False {
			return p.When(is, holds())
		}
		return encode.Certainly(smt.True)
	}
	var holds encode.Truth
	switch property := r.Property; {
	case r.Post != nil:
		holds = p.condition(r.Post, p.Initial, s, "post"+s.Name, append(slices.Clip(p.inputs), p.result))
	case r.Parts != nil:
		holds = encode.Certainly(s.WholesAndParts(p.book.wholes, always))
	case r.Invariant != nil && atom == noAtom:
		holds = s.Invariant(r.Invariant, nil)
	case r.Invariant != nil:
		holds = forObjects(r.Invariant.Class, func() encode.Truth {
			path := ""
			if p.Scope.Open {
				path = fmt.Sprintf("%s:%p/%d", s.Name, r.Invariant, atom)
			}
			return p.Truth(p.Run(r.Invariant.Code, s, path, encode.Atom(atom)))
		})
	case property.Association == nil:
		holds = forObjects(property.Owner, func() encode.Truth { return p.Counted(p.withoutNulls(s.Get(atom, property)), property.Multiplicity) })
	case atom == noAtom:
		holds = s.End(property, nil)
		for _, atom := range p.Could(property.Class()) {
			holds = p.All(holds, p.stranded(s, atom, property).Not())
		}
	default:
		holds = forObjects(property.Opposite().Class(), func() encode.Truth { return s.EndOf(atom, property) })
		holds = p.All(holds, p.stranded(s, atom, property).Not())
	}
	return holds.Not()
}

// withoutNulls leaves out what destroyed objects have left in a collection, which counts as no value.
func (p *problem) withoutNulls(v encode.Value) encode.Value {
	if v.Sort == encode.CollectionSort {
		list := *v.List
		list.Members = slices.Clone(list.Members)
		for i, member := range list.Members {
			list.Members[i].When = p.And(member.When, member.Value.Null.Not())
		}
		v.List = &list
	}
	return v
}

// stranded says when an atom stands at an end whose class it has lost.
func (p *problem) stranded(s *encode.State, atom int, end *model.Property) encode.Truth {
	if !p.program.declassifies || !slices.Contains(p.Could(end.Class()), atom) {
		return encode.Certainly(smt.False)
	}
	return encode.Certainly(p.And(s.Is(atom, nil), s.Is(atom, end.Class()).Not(), p.standsAt(s, atom, end)))
}

// keeps says whether a run ends with some rules met.
func (p *problem) keeps(rules ...*rule) encode.Truth {
	var parts []encode.Truth
	for _, r := range rules {
		for _, b := range p.breaches(r) {
			parts = append(parts, b.Not())
		}
	}
	return p.All(parts...)
}

// perhaps says when a run may end as a formula says: it does, or nothing is known of it.
func (p *problem) perhaps(f smt.Bool) smt.Bool { return p.Or(p.lost, p.And(p.failed.Not(), f)) }

// surely says when a run is followed exactly, and ends as a formula says.
func (p *problem) surely(f smt.Bool) smt.Bool {
	return p.And(p.lost.Not(), p.guessed.Not(), p.failed.Not(), f)
}

// acts says when a statement of the operation's own body has an effect.
func (p *problem) acts(s action.Stmt) smt.Bool {
	var ways []smt.Bool
	for _, w := range p.log {
		if w.action == s {
			ways = append(ways, p.effective(w))
		}
	}
	return p.Or(ways...)
}

// changed says whether a run ends in another state than it starts in.
func (p *problem) changed() encode.Truth {
	start, end := p.Initial, p.state
	var must, may []smt.Bool
	for atom := range p.Scope.Atoms {
		must = append(must, p.Xor(start.Is(atom, nil), end.Is(atom, nil)))
	}
	relinked := map[*model.Association]bool{}
	for _, w := range p.log {
		switch s := w.stmt.(type) {
		case *action.Set:
			for _, object := range w.objects {
				for _, option := range object.Options {
					same := p.Truth(p.Equal(start.Get(option.Index, s.Property), end.Get(option.Index, s.Property)))
					stays := p.And(start.Is(option.Index, s.Property.Owner), end.Is(option.Index, s.Property.Owner))
					must, may = append(must, p.And(stays, same.May.Not())), append(may, p.And(stays, same.Must.Not()))
				}
			}
		case *action.Classify:
			// To leave a class and come back drops its attributes.
			must, may = append(must, p.reclassified(start, end, w.objects[0])), append(may, p.effective(w))
		case *action.Link:
			must = p.appendRelinked(must, s.Association, relinked)
			if slices.ContainsFunc(s.Association.Ends, func(end *model.Property) bool { return end.Ordered }) {
				may = append(may, p.effective(w))
			}
		case *action.ClearLinks:
			if must = p.appendRelinked(must, s.Association, relinked); p.Scope.Open {
				may = append(may, p.effective(w))
			}
		}
	}
	sure := p.Or(must...)
	return encode.Truth{Must: sure, May: p.Or(append(may, sure, p.beyond)...)}
}

func (p *problem) appendRelinked(ways []smt.Bool, a *model.Association, done map[*model.Association]bool) []smt.Bool {
	if !done[a] && !a.Computed() {
		done[a] = true
		for t := range p.Tuples(a, nil, 0) {
			ways = append(ways, p.Xor(p.Initial.Stored(t), p.state.Stored(t)))
		}
	}
	return ways
}

// whyOpen says what keeps the formula from telling how a run ends.
func (p *problem) whyOpen(found *smt.Model) string {
	for _, o := range p.obstacles {
		if found.Bool(o.when) {
			return o.reason
		}
	}
	if len(p.Gaps) > 0 {
		return "the solver cannot express " + p.Gaps[0].What
	}
	return "the interpreter does not confirm the run that the solver found"
}
