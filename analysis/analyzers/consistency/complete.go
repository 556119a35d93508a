package consistency

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// Completion is a valid state that holds all of a given one.
type Completion struct {
	State *state.State
	// Changes only add: objects, links, and values for attributes that had none.
	Changes []state.Change
}

// Complete adds to a state the fewest objects, then links, then values that make it valid. If nothing does, the error is a *Clash.
func Complete(ctx context.Context, m *model.Model, given *state.State) (*Completion, error) {
	switch {
	case m.Faulty:
		return nil, errFaulty
	case isValid(ctx, m, given):
		return &Completion{State: given}, nil
	case given.HasReclassified():
		return nil, errors.New("the search does not follow objects that have changed their class")
	}
	read := footprintOf(constraint.Of(m))
	read.Add(machineReads(m))
	facts := factsOf(given, read)
	wanted := keeping(m, given, facts)
	wanted.extras = func(e *encode.Encoder) (set []smt.Bool) {
		for _, attribute := range read.Attributes {
			for _, atom := range e.Could(attribute.Owner) {
				set = append(set, e.And(e.Initial.Is(atom, nil), e.Initial.Get(atom, attribute).Null.Not()))
			}
		}
		return set
	}
	var best *Completion
	obstacle, doubt := newChecker(ctx, m, nil).least(wanted, func(sketch *encode.Sketch) bool {
		completed := extended(given, numbered(sketch))
		valid := isValid(ctx, m, completed.State)
		if valid {
			best = completed
		}
		return valid
	})
	switch {
	case best != nil:
		best.polish(ctx, m)
		return best, nil
	case obstacle != nil:
		return nil, &Clash{m, given, facts, obstacle}
	}
	return nil, doubt
}

func isValid(ctx context.Context, m *model.Model, s *state.State) bool {
	result, err := validate.Check(ctx, validate.Job{Model: m, State: s})
	return err == nil && len(result.Diagnostics) == 0
}

// extended adds to a state what a sketch has more. The first objects of each class in the sketch are the given ones.
func extended(given *state.State, sketch *encode.Sketch) *Completion {
	c := &Completion{State: given.Clone()}
	b := &builder{State: c.State, made: map[*model.Class][]*value.Object{}}
	for _, object := range given.Objects() {
		b.made[object.Class] = append(b.made[object.Class], object)
	}
	for _, sketched := range slices.SortedStableFunc(slices.Values(sketch.Objects), func(a, b *value.Object) int { return a.ID - b.ID }) {
		if class := sketched.Class; sketched.ID == len(b.made[class]) {
			b.made[class] = append(b.made[class], c.create(class))
		}
	}
	// A link object may stand at the end of a plain link.
	for _, ofObjects := range []bool{true, false} {
		waits := func(link encode.SketchLink) bool { return (link.Object != nil) != ofObjects }
		c.insert(given, b, slices.DeleteFunc(slices.Clone(sketch.Links), waits))
	}
	for _, v := range sketch.Values {
		object, held := b.object(v.Object), Mapped(v.Value, b.object, sameType)
		initialised := v.Attribute.Init != nil && !given.Alive(object)
		if !isGiven(given, object, v.Attribute) && (initialised || !value.Equal(held, c.State.Value(object, v.Attribute))) {
			c.State.Set(object, v.Attribute, held, source.Span{})
			c.Changes = append(c.Changes, state.Change{Kind: state.SetValue, Object: object, Attribute: v.Attribute, Value: held})
		}
	}
	return c
}

func (c *Completion) create(class *model.Class) *value.Object {
	number := 1
	for c.State.Named(objectName(class, "", number)) != nil {
		number++
	}
	object := c.State.Create(class, objectName(class, "", number), class.At)
	for _, machine := range class.AllMachines() {
		c.State.EnterState(object, machine.Starts()...)
	}
	// The command that makes a link makes its object too.
	if class.Association == nil {
		c.Changes = append(c.Changes, state.Change{Kind: state.AddObject, Object: object})
	}
	return object
}

// insert adds those of some links that the given state lacks.
func (c *Completion) insert(given *state.State, b *builder, links []encode.SketchLink) {
	matched := map[*state.Link]bool{}
	for _, sketched := range links {
		moved := mappedLink(sketched, b.object, sameType)
		link := &state.Link{Association: moved.Association, Objects: moved.Objects, Qualifiers: moved.Qualifiers, Object: moved.Object}
		// A formula does not know the qualifiers of a given link, so only the objects count.
		candidates := given.Links(link.Objects[0], link.Association.Ends[0])
		same := func(old *state.Link) bool { return !matched[old] && slices.Equal(old.Objects, link.Objects) }
		if i := slices.IndexFunc(candidates, same); i >= 0 {
			matched[candidates[i]] = true
			continue
		}
		c.State.Insert(link)
		c.Changes = append(c.Changes, state.Change{Kind: state.AddLink, Link: link})
	}
}

// polish makes the added values like those of an example.
func (c *Completion) polish(ctx context.Context, m *model.Model) {
	newPolisher(ctx, m, c.State, nil).values(func(object *value.Object, attribute *model.Property) bool {
		return slices.ContainsFunc(c.Changes, func(change state.Change) bool { return change.Object == object && change.Attribute == attribute })
	})
	for i, change := range c.Changes {
		if change.Kind == state.SetValue {
			c.Changes[i].Value = c.State.Value(change.Object, change.Attribute)
		}
	}
}

// Clash says that no valid state was found to hold all of a given one.
type Clash struct {
	model    *model.Model
	given    *state.State
	facts    []*fact
	obstacle *conflict
}

func (*Clash) Error() string { return "no addition makes the state valid" }

// Explain names facts and constraints that clash, none of which can be left out. It stands on the last fact, or else at a place.
func (c *Clash) Explain(ctx context.Context, otherwise source.Span) source.Diagnostic {
	all := constraint.Of(c.model)
	members := slices.DeleteFunc(slices.Clone(c.obstacle.members), func(member constraint.Constraint) bool { return member.Sub != nil })
	goalOf := func(facts []*fact) goal { return goal{stated: keeping(c.model, c.given, facts)} }
	proved := c.obstacle.proved()
	refutes := func(list constraints, facts []*fact) bool {
		if proved {
			return prove(ctx, list, goalOf(facts), nil).proved
		}
		return c.refutedWithinBounds(ctx, list, goalOf(facts))
	}
	facts := constraint.Minimal(c.facts, func(some []*fact) bool { return refutes(members, some) })
	// A proof that was too large for the whole state may do for a few facts.
	if !proved && prove(ctx, members, goalOf(facts), nil).proved {
		proved = true
	} else if !proved && prove(ctx, all, goalOf(facts), nil).proved {
		proved, members = true, all
	}
	members = constraint.Minimal(members, func(some constraints) bool { return refutes(some, facts) })

	d := source.Errorf(otherwise, source.Contradiction, "")
	d.Subject, d.Cause, d.CauseTitles = c.model.Name, constraint.Names(members), constraint.Titles(members)
	var texts []string
	for _, f := range facts {
		texts = append(texts, f.text)
		if f.at.Known() {
			d = d.See(f.at, "%s", f.text)
		}
		if f.at.File == otherwise.File && f.at.Start >= d.Span.Start {
			d.Span = f.at
		}
	}
	for _, member := range members {
		d = d.See(member.At(), "%s takes part in it", member.Title())
	}
	claim := "can make the state valid"
	if len(members) > 0 {
		claim = "can meet " + source.List(d.CauseTitles, "and", 6)
	}
	if texts != nil {
		claim += " while " + source.List(texts, "and", 6)
	}
	d.Message = "no addition " + claim + " (proved for any number of objects)"
	if !proved {
		d.Message = fmt.Sprintf("no state with %s %s; a larger one may (not proved either way)", scopeInWords(c.obstacle.within), claim)
	}
	return d
}

func (c *Clash) refutedWithinBounds(ctx context.Context, list constraints, g goal) bool {
	scope, err := sizes{c.obstacle.within, max(2, g.stated.values)}.scope(footprintOf(list, g))
	if err != nil {
		return false
	}
	q, err := newQuery(ctx, scope, list, []goal{g}, nil)
	if err != nil {
		return false
	}
	q.solver.Limits.Conflicts = maxShrinkConflicts
	return q.check(q.reached[g]) == smt.Unsat
}
