package validate

import (
	"context"
	"maps"
	"slices"
	"sort"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// revision is what a checker knows when it is told what has changed.
type revision struct {
	// touched lists the properties that may differ of each object, and nil for all of them.
	touched map[*value.Object][]*model.Property
	names   map[string]bool
	changed *keySet
	// only, while it is set, holds the objects that a check is limited to.
	only []value.Value
	// explained holds, for the invariant at hand, the earlier violations that still stand.
	explained map[string]source.Diagnostic
}

// Revise gives the diagnostics of Check, in time that grows with what has changed and not with the state. The job's state is a fork
// of that of its Earlier, and its model differs only in invariants. It fails if the order of the objects could matter.
func Revise(ctx context.Context, job Job, touched map[*value.Object][]*model.Property) ([]source.Diagnostic, bool) {
	c := newChecker(ctx, job)
	if c.Earlier == nil {
		return nil, false
	}
	c.Log = &eval.Log{}
	c.revision = &revision{touched: touched, names: map[string]bool{}, changed: &keySet{}}
	regrouped := false
	for object, properties := range touched {
		c.names[object.Name] = true
		for _, property := range properties {
			c.touch(object, property)
			regrouped = regrouped || property != nil && property.Association != nil && property.Association.Kind != model.PlainAssociation
		}
	}
	for _, association := range job.Model.Associations {
		c.revisePart(association, isLocal(association), func() { c.association(association) })
	}
	c.revisePart(ofAttributes, true, c.attributes)
	if regrouped {
		reported := len(c.result.Diagnostics)
		c.wholesAndParts()
		if len(c.result.Diagnostics) > reported {
			return nil, false
		}
	} else {
		c.result.Diagnostics = append(c.result.Diagnostics, c.Earlier.parts[ofWholes]...)
	}
	for _, invariant := range job.invariantsToCheck() {
		c.reviseInvariant(invariant)
	}
	return c.result.Diagnostics, ctx.Err() == nil
}

func (c *checker) touch(object *value.Object, property *model.Property) {
	c.changed.add(c.Log.PropertyKey(object.Name, property))
	if property != nil {
		return
	}
	for _, class := range object.Class.Lineage() {
		if c.Earlier.state.Alive(object) != c.Job.State.Alive(object) {
			c.changed.add(eval.ExtentKey(class))
		}
		for _, attribute := range class.Attributes {
			c.touch(object, attribute)
		}
		for _, role := range class.OwnRoles() {
			if role.From != model.LinkObject {
				c.touch(object, role.Association.Ends[role.From])
			}
		}
	}
}

// isLocal reports whether an object's own links tell if it meets an association's constraints.
func isLocal(a *model.Association) bool {
	refines := func(end *model.Property) bool { return end.Subsets != nil || end.Redefined != nil }
	return len(a.Ends) == 2 && a.Simple() && !slices.ContainsFunc(a.Ends, refines)
}

func (c *checker) revisePart(key any, local bool, check func()) {
	if !local && len(c.touched) > 0 {
		check()
		return
	}
	for _, d := range c.Earlier.parts[key] {
		if !c.names[d.Object] {
			c.report(d)
		}
	}
	if len(c.touched) > 0 {
		c.only = make([]value.Value, 0, len(c.touched))
		check()
		c.only = nil
	}
}

// members lists the objects of a class that are to be checked.
func (c *checker) members(class *model.Class) []value.Value {
	if c.revision == nil || c.only == nil {
		return c.Job.State.Extent(class).Members
	}
	c.only = c.only[:0]
	for object := range c.touched {
		if object.Class.Is(class) && c.Job.State.Alive(object) {
			c.only = append(c.only, object)
		}
	}
	return c.only
}

func (c *checker) reviseInvariant(invariant *model.Invariant) {
	earlier, known := c.Earlier.invariants[invariant]
	switch {
	case known && len(c.touched) == 0:
		c.result.Diagnostics = append(c.result.Diagnostics, c.Earlier.parts[invariant]...)
		return
	case earlier == nil || earlier.count[undecided] > 0 || earlier.explained == nil,
		c.changed.meets(earlier.shared) || c.changed.meets(earlier.explained.shared),
		invariant.Existential || !expr.Uses(invariant.Code.Expr, invariant.Code.Inputs[0]):
		if d := c.newDecision(invariant); d != nil {
			d.decide(earlier, c.changed)
			c.conclude(d)
		}
		return
	}
	affected := earlier.readers(c.changed)
	for object := range c.touched {
		if object.Class.Is(invariant.Class) && c.Job.State.Alive(object) && !c.Earlier.state.Alive(object) {
			affected[object.Name] = true
		}
	}
	var failing []*value.Object
	for _, old := range earlier.explained.instances {
		if !affected[old.object] {
			failing = append(failing, c.Job.State.Named(old.object))
		}
	}
	c.Allow(eval.MaxSteps)
	c.Remember()
	frame := c.Enter(invariant.Code, c.Job.State)
	for _, name := range slices.Sorted(maps.Keys(affected)) {
		object := c.Job.State.Named(name)
		if object == nil || !object.Class.Is(invariant.Class) {
			continue
		}
		if result, failure := c.evaluate(invariant, frame, object); result == fails {
			failing = append(failing, object)
		} else if failure != nil {
			c.undecided(object.At, invariant.FullName(), object.Name, failure)
		}
	}
	slices.SortFunc(failing, func(a, b *value.Object) int { return value.Compare(a, b) })
	maps.Copy(affected, earlier.explained.readers(c.changed))
	c.explained = map[string]source.Diagnostic{}
	for _, d := range c.Earlier.parts[invariant] {
		if d.Code == source.InvariantViolated && !affected[d.Object] {
			c.explained[d.Object] = d
		}
	}
	c.explain(invariant, nil, failing, false)
	c.explained = nil
}

// readers lists the objects for which something was read that has changed.
func (v *verdicts) readers(changed *keySet) map[string]bool {
	names := map[string]bool{}
	for i, key := range v.reads {
		if changed.has(key) {
			names[v.instances[sort.Search(len(v.instances), func(n int) bool { return int(v.instances[n].to) > i })].object] = true
		}
	}
	return names
}

func (c *checker) stillExplained(object *value.Object) (d source.Diagnostic, stands bool) {
	if c.revision != nil {
		d, stands = c.explained[object.Name]
	}
	return d, stands
}

// noteExplained puts what has been read since the last explanation down to an object's.
func (c *checker) noteExplained(object *value.Object) {
	switch {
	case c.explaining == nil:
	case len(c.Log.Own)+len(c.Log.Shared) > maxReads:
		c.Log = nil
		c.explaining = nil
	default:
		c.explaining.instances = append(c.explaining.instances, instance{object: object.Name, to: int32(len(c.Log.Own))})
	}
}
