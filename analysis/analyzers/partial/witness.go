package partial

import (
	"cmp"
	"slices"
	"strconv"

	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// Concretization is a valid state that a partial model stands for.
type Concretization struct {
	State *state.State
	// Members holds what each object atom stands for.
	Members map[*uncertain.Atom][]*value.Object
}

// witness builds the state that the solver found, and gives nil unless the evaluator accepts it.
func (q *query) witness(found *smt.Model) *Concretization {
	sketch := q.Decoder(found).Sketch()
	c := &Concretization{State: state.New(), Members: map[*uncertain.Atom][]*value.Object{}}
	made := map[int]*value.Object{}
	linkObjects := 0
	for _, sketched := range sketch.Objects {
		made[sketched.ID] = c.State.Create(sketched.Class, q.nameFor(c.State, sketched), sketched.Class.At)
		if sketched.Class.Association != nil {
			linkObjects++
		}
	}
	for _, v := range sketch.Values {
		c.State.Set(made[v.Object.ID], v.Attribute, rebound(v.Value, made), source.Span{})
	}
	for _, sketched := range sketch.Links {
		link := &state.Link{Association: sketched.Association, Qualifiers: sketched.Qualifiers}
		for _, end := range sketched.Objects {
			link.Objects = append(link.Objects, made[end.ID])
		}
		if sketched.Object != nil {
			link.Object = made[sketched.Object.ID]
			linkObjects--
		}
		c.State.Insert(link)
	}
	for _, atom := range q.Objects() {
		for _, l := range q.nodeOf[atom].labels {
			if found.Bool(l.when) {
				c.Members[atom] = append(c.Members[atom], made[l.slot()])
				// The solver makes up the strings that it only compares.
				for _, s := range atom.Settings {
					c.State.Set(made[l.slot()], s.Attribute, s.Value, source.Span{})
				}
			}
		}
	}
	result, err := validate.Check(q.ctx, validate.Job{Model: q.meta, State: c.State})
	if err != nil || len(result.Diagnostics) > 0 || linkObjects != 0 {
		return nil
	}
	return c
}

// nameFor names an object after the atom that owns its slot, or else after its class.
func (q *query) nameFor(s *state.State, sketched *value.Object) string {
	stem := stemOf(sketched.Class)
	if sketched.ID < len(q.owners) {
		stem = q.owners[sketched.ID].Name
		if !q.owners[sketched.ID].Is(uncertain.Set) {
			return stem
		}
	}
	for n := 1; ; n++ {
		if name := stem + strconv.Itoa(n); s.Named(name) == nil && q.Object(name) == nil {
			return name
		}
	}
}

// rebound gives a decoded value with the objects of the state in it.
func rebound(v value.Value, made map[int]*value.Object) value.Value {
	each := func(parts []value.Value) []value.Value {
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i] = rebound(part, made)
		}
		return parts
	}
	switch v := v.(type) {
	case *value.Object:
		return made[v.ID]
	case *value.Collection:
		return value.Collect(v.Kind, each(v.Members))
	case *value.Record:
		return value.NewRecord(v.Class, v.Names, each(v.Values))
	}
	return v
}

// goal is a question with the answer that a concretization must give. The zero goal asks nothing.
type goal struct {
	question *model.Code
	holds    bool
}

func (g goal) in(q *query) encode.Truth {
	switch {
	case g.question == nil:
		return encode.Certainly(smt.True)
	case g.holds:
		return q.answer
	}
	return q.answer.Not()
}

// metBy has the evaluator answer the question.
func (g goal) metBy(q *query, c *Concretization) bool {
	if g.question == nil {
		return true
	}
	var inputs []value.Value
	for _, atom := range q.Objects() {
		var members []value.Value
		for _, member := range c.Members[atom] {
			members = append(members, member)
		}
		if atom.Is(uncertain.Set) {
			inputs = append(inputs, value.Collect(model.Set, members))
		} else {
			inputs = append(inputs, append(members, nil)[0])
		}
	}
	e := eval.New(q.ctx, c.State)
	holds := false
	return e.Try(func() { holds = e.Run(g.question, inputs...) == value.True }) == nil && holds == g.holds
}

func stemOf(class *model.Class) string { return cmp.Or(source.Small(class.Name), "object") }
