package partial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
)

// match maps a pattern's atoms to different atoms of a model.
type match map[*uncertain.Atom]*uncertain.Atom

// matcher looks for the places where a rule applies to a model.
type matcher struct {
	ctx  context.Context
	rule *uncertain.Rule
	in   *uncertain.Model
}

func (m match) uses(atom *uncertain.Atom) bool {
	for _, used := range m {
		if used == atom {
			return true
		}
	}
	return false
}

// fits reports whether an atom has a pattern's letters, class and values.
func fits(pattern, atom *uncertain.Atom) bool {
	return pattern.Association == atom.Association && pattern.Marks.Admits(atom.Marks) &&
		(pattern.Class == nil || atom.Class.Is(pattern.Class)) &&
		!slices.ContainsFunc(pattern.Settings, func(s uncertain.Setting) bool { return !atom.Has(s) })
}

// inOrder puts each link right after its ends, so that a wrong choice shows early.
func inOrder(pattern *uncertain.Model) []*uncertain.Atom {
	var order constraint.Set[*uncertain.Atom]
	for _, link := range pattern.Links() {
		order.Add(link.Ends...)
		order.Add(link)
	}
	order.Add(pattern.Atoms...)
	return order.List
}

// extend reports whether the rest of a pattern can be matched so that accept agrees. If so, found holds that match.
func (m matcher) extend(found match, rest []*uncertain.Atom, accept func() bool) bool {
	if len(rest) == 0 || m.ctx.Err() != nil {
		return m.ctx.Err() == nil && accept()
	}
	next := rest[0]
	if known := found[next]; known != nil {
		return fits(next, known) && m.extend(found, rest[1:], accept)
	}
	for _, atom := range m.in.Atoms {
		standsFor := func(a, b *uncertain.Atom) bool { return found[a] == b }
		if fits(next, atom) && slices.EqualFunc(next.Ends, atom.Ends, standsFor) && !found.uses(atom) {
			found[next] = atom
			if m.extend(found, rest[1:], accept) {
				return true
			}
			delete(found, next)
		}
	}
	return false
}

// allows checks all that a rule asks beside its From.
func (m matcher) allows(found match) bool {
	rule := m.rule
	for _, object := range rule.From.Objects() {
		dangles := func(link *uncertain.Atom) bool { return slices.Contains(link.Ends, found[object]) && !found.uses(link) }
		if rule.Heir(object) == nil && slices.ContainsFunc(m.in.Atoms, dangles) {
			return false
		}
		for _, image := range rule.Images(object) {
			reclassified := image.Class != nil && found[rule.Origins(image)[0]].Class != found[object].Class
			if overwrites(image, object, found[object]) || reclassified {
				return false
			}
		}
	}
	if slices.ContainsFunc(rule.To.Objects(), func(merged *uncertain.Atom) bool { return m.clashes(merged, found) }) {
		return false
	}
	for _, link := range rule.To.Links() {
		keptAs := func(end, theirs *uncertain.Atom) bool {
			return slices.ContainsFunc(rule.Origins(end), func(origin *uncertain.Atom) bool {
				return found[origin] == theirs && rule.Heir(origin) == end
			})
		}
		parallel := func(other *uncertain.Atom) bool {
			return other.Association == link.Association && !found.uses(other) && slices.EqualFunc(link.Ends, other.Ends, keptAs)
		}
		if rule.Origins(link) == nil && slices.ContainsFunc(m.in.Atoms, parallel) {
			return false
		}
	}
	return !slices.ContainsFunc(rule.Forbids, func(forbid *uncertain.Model) bool {
		wider := maps.Clone(found)
		for _, object := range forbid.Objects() {
			if shared := rule.From.Object(object.Name); shared != nil {
				wider[object] = found[shared]
			}
		}
		return m.extend(wider, inOrder(forbid), func() bool { return true })
	})
}

// clashes reports whether an object of To would inherit two values of one attribute.
func (m matcher) clashes(merged *uncertain.Atom, found match) bool {
	inherited := &uncertain.Atom{}
	for _, origin := range m.rule.Origins(merged) {
		for _, s := range found[origin].Settings {
			if states(inherited, s.Attribute) && !inherited.Has(s) && !states(merged, s.Attribute) {
				return true
			}
			inherited.Settings = append(inherited.Settings, s)
		}
	}
	return false
}

// overwrites reports whether an image would change a value of a matched atom that its origin in the rule does not mention.
func overwrites(image, origin, matched *uncertain.Atom) bool {
	return slices.ContainsFunc(matched.Settings, func(had uncertain.Setting) bool {
		return !origin.Has(had) && states(image, had.Attribute) && !image.Has(had)
	})
}

func states(atom *uncertain.Atom, attribute *model.Property) bool {
	return slices.ContainsFunc(atom.Settings, func(s uncertain.Setting) bool { return s.Attribute == attribute })
}

// rewrite applies a rule at a match. It also gives what each atom of the rule's To has become.
// A new object takes no name of a reserved atom.
func rewrite(rule *uncertain.Rule, before *uncertain.Model, found match, reserved ...*uncertain.Atom) (*uncertain.Refinement, match) {
	after := &uncertain.Model{Named: before.Named, Open: rule.To.Open}
	if after.Open == uncertain.Either {
		after.Open = before.Open
	}
	step := &uncertain.Refinement{From: before, To: after}
	made := match{}
	heirs := match{}
	taken := &uncertain.Model{Atoms: slices.Concat(before.Atoms, reserved)}
	for _, to := range slices.Concat(rule.To.Objects(), rule.To.Links()) {
		made[to] = instance(rule, to, found, made, taken)
		taken.Atoms = append(taken.Atoms, made[to])
		for _, origin := range rule.Origins(to) {
			step.Map(found[origin], made[to])
			if rule.Heir(origin) == to {
				heirs[found[origin]] = made[to]
			}
		}
	}
	var atoms constraint.Set[*uncertain.Atom]
	for _, atom := range before.Atoms {
		if found.uses(atom) {
			atoms.Add(step.Images(atom)...)
			continue
		}
		kept := atom
		if slices.ContainsFunc(atom.Ends, found.uses) {
			ends := slices.Clone(atom.Ends)
			for i, end := range ends {
				ends[i] = cmp.Or(heirs[end], end)
			}
			kept = uncertain.NewLink(atom.Association, atom.Marks, ends...)
		}
		atoms.Add(kept)
		step.Pairs = append(step.Pairs, uncertain.Pair{From: atom, To: kept})
	}
	for _, to := range rule.To.Atoms {
		atoms.Add(made[to])
	}
	after.Atoms = atoms.List
	return step, made
}

// instance makes the atom that one of a rule's To stands for at a match.
func instance(rule *uncertain.Rule, to *uncertain.Atom, found, made match, taken *uncertain.Model) *uncertain.Atom {
	marks := to.Marks
	for axis, mark := range marks {
		if mark == uncertain.Either {
			marks[axis] = found[rule.Donor(to)].Marks[axis]
		}
	}
	if to.IsLink() {
		ends := make([]*uncertain.Atom, len(to.Ends))
		for i, end := range to.Ends {
			ends[i] = made[end]
		}
		return uncertain.NewLink(to.Association, marks, ends...)
	}
	atom := &uncertain.Atom{Marks: marks, Class: to.Class, Settings: slices.Clone(to.Settings)}
	atom.Name = taken.FreeName(to.Name)
	for _, origin := range rule.Origins(to) {
		atom.Class = found[origin].Class
		if rule.Heir(origin) == to && rule.Donor(to) == origin {
			atom.Name = found[origin].Name
		}
		for _, s := range found[origin].Settings {
			if !states(to, s.Attribute) && !atom.Has(s) {
				atom.Settings = append(atom.Settings, s)
			}
		}
	}
	return atom
}

// unchanged reports whether a step leaves the model as it was.
func unchanged(step *uncertain.Refinement) bool {
	same := func(a, b *uncertain.Atom) bool {
		return a.Name == b.Name && a.Marks == b.Marks && len(a.Settings) == len(b.Settings)
	}
	losesValue := func(pair uncertain.Pair) bool {
		return slices.ContainsFunc(pair.From.Settings, func(s uncertain.Setting) bool { return !pair.To.Has(s) })
	}
	sameAtoms := slices.EqualFunc(step.From.Atoms, step.To.Atoms, same)
	return step.From.Open == step.To.Open && sameAtoms && !slices.ContainsFunc(step.Pairs, losesValue)
}

// firstStep applies a rule where it first changes a model, or gives nil.
func firstStep(ctx context.Context, rule *uncertain.Rule, to *uncertain.Model, reserved []*uncertain.Atom) (step *uncertain.Refinement) {
	m := matcher{ctx, rule, to}
	found := match{}
	if rule.From.Open.Admits(to.Open) && m.extend(found, inOrder(rule.From), func() bool {
		if !m.wellTyped(found) || !m.allows(found) {
			return false
		}
		step, _ = rewrite(rule, to, found, reserved...)
		return !unchanged(step)
	}) {
		return step
	}
	return nil
}

// wellTyped reports whether the objects that `Any` has matched can stand at the ends of the links that the rule makes.
func (m matcher) wellTyped(found match) bool {
	for _, link := range m.rule.To.Links() {
		for i, end := range link.Ends {
			if end.Class == nil && !found[m.rule.Donor(end)].Class.Is(link.Association.Ends[i].Class()) {
				return false
			}
		}
	}
	return true
}

// stepsPerAtom, with leastSteps, is how long a transformation may go on.
const (
	stepsPerAtom = 8
	leastSteps   = 100
)

// Apply applies the first rule that changes a model until none does. It gives the result with its mapping, and the rule of each step.
func Apply(ctx context.Context, rules []*uncertain.Rule, to *uncertain.Model) (*uncertain.Refinement, []string, error) {
	whole := &uncertain.Refinement{From: to, To: to}
	for _, atom := range to.Objects() {
		whole.Map(atom, atom)
	}
	var applied []string
	for limit := leastSteps + stepsPerAtom*len(to.Atoms); ; {
		var step *uncertain.Refinement
		i := slices.IndexFunc(rules, func(rule *uncertain.Rule) bool {
			// Under the name of a dropped object, a new one would read as its image.
			step = firstStep(ctx, rule, whole.To, to.Atoms)
			return step != nil
		})
		switch {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case i < 0:
			return whole, applied, nil
		case len(applied) == limit:
			return nil, nil, fmt.Errorf("the transformation does not seem to terminate: %s still applies to %s after %d steps; "+
				"give it a `forbid` that its own result matches", rules[i].Name, to.Name, limit)
		}
		next := &uncertain.Refinement{From: to, To: step.To}
		for _, pair := range whole.Pairs {
			for _, image := range step.Images(pair.To) {
				next.Map(pair.From, image)
			}
		}
		whole = next
		applied = append(applied, rules[i].Name)
	}
}
