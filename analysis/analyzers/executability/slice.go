package executability

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
)

// slice is the part of a program that decides what some things hold in the end. What it leaves
// out can only make a run fail or be refused, so it has every run of the whole, and what is proved of it holds.
// The nil slice is the whole program.
type slice struct {
	kept   []bool // by step
	needs  constraint.Set[thing]
	inputs []bool // by slot
}

func (s *slice) keeps(at *step) bool { return s == nil || s.kept[at.index] }

func (s *slice) needsInput(slot int) bool { return s == nil || s.inputs[slot] }

// sliceFor gives the slice for some things. It also keeps a statement, if one is given.
func (p *program) sliceFor(things []thing, also action.Stmt) *slice {
	if p.triggers(p.op) || len(p.contracts) > 0 {
		// Which transition the run takes can depend on all of it, and so can which outcomes there are.
		return nil
	}
	s := &slice{kept: make([]bool, len(p.steps))}
	entered := map[*model.Operation]bool{}
	var keep func(list ...*step)
	keep = func(list ...*step) {
		for _, at := range list {
			for ; at != nil && !s.kept[at.index]; at = at.parent {
				s.kept[at.index] = true
				s.needs.Add(at.reads...)
				if !entered[at.op] {
					entered[at.op] = true
					keep(p.exits[at.op]...)
					keep(p.callers[at.op]...)
				}
				if call, ok := at.stmt.(*action.Call); ok && (call.Result != nil || at.refusable) {
					for _, callee := range call.Versions() {
						keep(p.exits[callee]...)
					}
				}
			}
		}
	}
	s.needs.Add(things...)
	keep(p.steps[0], p.stepOf[also], p.stepOf[p.fresh])
	keep(p.sweeping...)
	for i := 0; i < len(s.needs.List); i++ {
		keep(p.writers[s.needs.List[i]]...)
	}
	// The preconditions read the state before any write, so they bring in no step.
	for _, pre := range p.op.Pre {
		s.needs.Add(appendReads(nil, p.op, pre.Code.Expr)...)
	}
	s.inputs = make([]bool, resultSlot(p.op))
	for _, read := range s.needs.List {
		if v, ok := read.(local); ok && v.op == p.op && v.slot < len(s.inputs) {
			s.inputs[v.slot] = true
		}
	}
	return s
}

// touching lists the writes that can change whether a rule holds.
func (p *program) touching(r *rule) []*step {
	var steps constraint.Set[*step]
	for _, read := range r.reads {
		if _, isLocal := read.(local); !isLocal {
			steps.Add(p.writers[read]...)
		}
	}
	if len(p.upset.List) > 0 && r.Parts == nil && !r.OnTheWay && !p.leavesValues(r) {
		for _, class := range r.footprint().Classes {
			if p.upset.Has(class) {
				steps.Add(p.sweeping...)
				break
			}
		}
	}
	return steps.List
}

// leavesValues reports whether a rule only counts an attribute's plain values, which no destruction takes from an object that lives on.
func (p *program) leavesValues(r *rule) bool {
	if r.Property == nil || r.Property.Association != nil || p.opaque {
		return false
	}
	var held constraint.Footprint
	held.AddType(r.Property.Type)
	classifies := func(at *step) bool {
		_, is := at.stmt.(*action.Classify)
		return is
	}
	return held.Classes == nil && model.MemberOf(r.Property.Type) != model.Any && !slices.ContainsFunc(p.sweeping, classifies)
}
