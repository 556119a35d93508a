package partial

import (
	"context"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// Subject is a partial model with its metamodel.
type Subject struct {
	Metamodel *model.Model
	*uncertain.Model
}

// finite reports whether the atoms bound the number of objects, so that one closed scope holds every concretization.
func (s Subject) finite(question *model.Code) bool {
	return s.Open == uncertain.Strict && !slices.ContainsFunc(s.Objects(), func(a *uncertain.Atom) bool { return a.Is(uncertain.Set) }) &&
		!readsCollections(footprint(s.Metamodel, question))
}

// layout gives each object atom slots of its own. The slots after those belong to no atom.
type layout struct {
	scope  *encode.Scope
	owners []*uncertain.Atom
}

// lay makes a layout of some width.
func (s Subject) lay(w width, question *model.Code) layout { return s.layAmong(kinds, w, question) }

// layAmong is lay for some choice of the classes that an atom's objects can have.
func (s Subject) layAmong(kinds func(*model.Class) []*model.Class, w width, question *model.Code) layout {
	var l layout
	var classes []*model.Class
	degree := map[*uncertain.Atom]int{}
	for _, link := range s.Links() {
		for _, end := range link.Ends {
			degree[end]++
		}
	}
	for _, atom := range s.Objects() {
		if !atom.Is(uncertain.Set) {
			classes = append(classes, kinds(atom.Class)...)
		} else {
			classes = append(classes, w.room(kinds(atom.Class), w.members+w.perLink*degree[atom])...)
		}
		l.owners = append(l.owners, slices.Repeat([]*uncertain.Atom{atom}, len(classes)-len(l.owners))...)
	}
	if s.Open == uncertain.Loose && w.spare > 0 {
		classes = append(classes, w.room(around(s.Metamodel, s.Atoms, question), w.spare)...)
	}
	l.scope = newScope(s.Metamodel, classes, question)
	for _, atom := range s.Objects() {
		for _, setting := range atom.Settings {
			if model.IsNumber(setting.Attribute.Type) && setting.Value != nil {
				l.scope.Thresholds.Add(setting.Attribute, value.AsRat(setting.Value))
			}
		}
	}
	return l
}

// room lists the slots for at least so many objects of each of some classes.
func (w width) room(classes []*model.Class, least int) []*model.Class {
	slots := slices.Repeat(classes, least)
	for _, class := range classes {
		slots = append(slots, slices.Repeat([]*model.Class{class}, max(0, min(w.counts[class], maxRoom)-least))...)
	}
	return slots
}

// maxRoom is the most slots for one class in one set.
const maxRoom = 2000

// query is the concretizations of a partial model in one scope, with a switch for each thing that a core can name.
type query struct {
	*formula
	Subject
	layout
	nodes       []*node
	nodeOf      map[*uncertain.Atom]*node
	switches    map[*uncertain.Atom]smt.Bool
	constraints *constraint.Selectors
	complete    smt.Bool
	// exact asks for a state in which nothing depends on what the formula cannot express.
	exact smt.Bool
	// answer is whether the question, if any, is true.
	answer encode.Truth
}

func (s Subject) newQuery(ctx context.Context, l layout, question *model.Code) (*query, error) {
	f := newFormula(ctx, s.Metamodel, l.scope, len(l.scope.Atoms))
	q := &query{
		formula: f, Subject: s, layout: l, nodeOf: map[*uncertain.Atom]*node{}, switches: map[*uncertain.Atom]smt.Bool{},
		constraints: constraint.NewSelectors(f.Builder), complete: f.NewBool(), exact: f.Exact,
	}
	return q, f.Try(func() {
		f.TieAllLinkObjects()
		for _, atom := range slices.Concat(s.Objects(), s.Links()) {
			q.add(atom)
		}
		present := func(n *node) smt.Bool { return f.Or(constant(!n.IsLink()), q.switches[n.Atom]) }
		distinct, covered := f.together(f.Initial, q.nodes, present)
		f.Assume(distinct)
		if s.Open == uncertain.Strict {
			f.Assume(f.Implies(q.complete, f.And(covered, q.coveredOutside())))
		}
		q.require(smt.True, f.valid(f.Initial, q.constraints.Of))
		if question != nil {
			q.answer = f.Values.Truth(f.OCL.Run(question, f.Initial, "question", q.inputs()...))
		}
	})
}

func (q *query) add(atom *uncertain.Atom) {
	n := q.newNode(atom)
	q.nodes = append(q.nodes, n)
	q.nodeOf[atom] = n
	q.switches[atom] = q.NewBool()
	if atom.IsLink() {
		for _, end := range atom.Ends {
			n.ends = append(n.ends, q.nodeOf[end])
		}
		q.labelLink(n)
	} else {
		q.labelObject(n)
	}
	q.require(q.switches[atom], q.meets(q.Initial, n))
}

// labelObject takes an object that several atoms share to lie in a slot of the C atom, or else of one of the others:
// in a closed scope, of the first.
func (q *query) labelObject(n *node) {
	classes := kinds(n.Class)
	before := map[*model.Class]smt.Bool{}
	for slot, class := range q.Scope.Atoms {
		var owner *uncertain.Atom
		if slot < len(q.owners) {
			owner = q.owners[slot]
		}
		// An open scope holds only some members of a set, and another atom or a choice may have brought one in.
		strays := q.Scope.Open && n.Is(uncertain.Set) && (owner == nil || owner.Is(uncertain.Variable))
		shares := q.Scope.Open || owner != nil && (!owner.Is(uncertain.Variable) || q.nodeOf[owner] != nil)
		switch exists := q.Initial.Is(slot, nil); {
		case owner == n.Atom:
			if earlier, known := before[class]; known && !q.Scope.Open {
				q.Assume(q.Implies(exists, earlier))
			}
			n.labels = append(n.labels, label{objectAt(slot), exists})
			before[class] = exists
		case slices.Contains(classes, class) && (strays || n.Is(uncertain.Variable) && shares):
			n.labels = append(n.labels, label{objectAt(slot), q.implying(exists)})
		}
	}
	q.Assume(q.Or(n.loose[uncertain.Set], q.AtMost(1, n.whens()...)))
}

// coveredOutside is what COMP says of the objects outside an open scope: each is a member of a set, and so is linked by a link atom.
func (q *query) coveredOutside() smt.Bool {
	if !q.Scope.Open {
		return smt.True
	}
	var facts []smt.Bool
	none := func(count smt.Num) smt.Bool { return q.Le(count, q.Int(0)) }
	for _, class := range q.meta.Classes {
		if class.Kind == model.PlainClass && !slices.ContainsFunc(q.Objects(), func(a *uncertain.Atom) bool {
			return a.Is(uncertain.Set) && slices.ContainsFunc(kinds(a.Class), func(kind *model.Class) bool { return kind.Is(class) })
		}) {
			facts = append(facts, none(q.Outside(class)))
		}
	}
	for _, a := range q.meta.Associations {
		if len(a.Ends) != 2 || !a.Simple() {
			continue
		}
		for _, near := range a.Ends {
			for _, slot := range q.Could(near.Class()) {
				ways := []smt.Bool{none(q.Initial.Partners(slot, near).Extra)}
				for _, n := range q.nodes {
					// A P link that exists has its ends inside.
					if n.Association == a && n.Is(uncertain.Set) && n.ends[1-near.Index].Is(uncertain.Set) {
						ways = append(ways, n.ends[near.Index].holds(slot))
					}
				}
				facts = append(facts, q.Or(ways...))
			}
		}
	}
	return q.And(facts...)
}

// inputs gives what each object atom stands for: one object or null, or a set.
func (q *query) inputs() []encode.Value {
	var inputs []encode.Value
	for _, atom := range q.Objects() {
		n := q.nodeOf[atom]
		one := encode.Value{Sort: encode.ObjectSort, Null: q.Or(n.whens()...).Not()}
		list := &encode.List{Kind: model.Set}
		for _, l := range n.labels {
			one.Options = append(one.Options, encode.Option{Index: l.slot(), When: l.when})
			list.Members = append(list.Members, encode.Member{When: l.when, Value: encode.Atom(l.slot())})
		}
		if !atom.Is(uncertain.Set) {
			inputs = append(inputs, one)
			continue
		}
		if q.Scope.Open {
			list.Extra = q.NewInt()
			q.Assume(q.Le(q.Int(0), list.Extra), q.Le(list.Extra, q.Outside(atom.Class)))
		}
		inputs = append(inputs, encode.Value{Sort: encode.CollectionSort, List: list})
	}
	return inputs
}

func (q *query) require(on smt.Bool, t encode.Truth) {
	q.Assume(q.Implies(on, t.May), q.Implies(q.And(on, q.exact), t.Must))
}

// ask looks for a concretization in which some facts hold.
func (q *query) ask(facts ...smt.Bool) smt.Result { return q.check(q.assumptions(facts...)...) }

// assumptions lists some facts, and the switch of every atom and constraint.
func (q *query) assumptions(facts ...smt.Bool) []smt.Bool {
	on := append(slices.Concat(facts, q.constraints.Switches), q.complete)
	for _, n := range q.nodes {
		on = append(on, q.switches[n.Atom])
	}
	return on
}

// Core is a minimal set of things that no state meets together.
type Core struct {
	Atoms       []*uncertain.Atom
	Constraints []constraint.Constraint
	// Complete says that the lack of INC takes part.
	Complete bool
}

// core follows a check that found no concretization.
func (q *query) core() Core {
	blamed, _ := q.solver.MinimalCore(q.ctx)
	core := Core{Constraints: q.constraints.In(blamed), Complete: slices.Contains(blamed, q.complete)}
	for _, n := range q.nodes {
		if slices.Contains(blamed, q.switches[n.Atom]) {
			core.Atoms = append(core.Atoms, n.Atom)
		}
	}
	return core
}
