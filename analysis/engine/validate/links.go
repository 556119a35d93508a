package validate

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// association checks the constraints on an association's ends.
func (c *checker) association(a *model.Association) {
	c.Allow(eval.MaxSteps)
	c.Remember()
	for _, end := range a.Ends {
		failure := c.Try(func() {
			if len(a.Ends) > 2 {
				c.manyEnded(end)
			} else if !end.Multiplicity.Free() || end.Subsets != nil || end.Redefined != nil {
				c.binary(end)
			}
		})
		if failure != nil {
			c.undecided(end.At, end.FullName(), "", failure)
		}
	}
}

func (c *checker) binary(end *model.Property) {
	near := end.Opposite()
	role := roleTo(end)
	var hops []eval.Hop
	gather := func(hop eval.Hop) { hops = append(hops, hop) }
	for _, member := range c.members(near.Class()) {
		object := member.(*value.Object)
		hops = hops[:0]
		c.Follow(c.Job.State, object, role, nil, gather)
		c.multiplicity(object, role, hops)
		for _, general := range end.Subsets {
			c.subset(object, role, hops, general)
		}
	}
	c.redefinition(end)
}

// multiplicity counts an object's partners, for each qualifier value apart.
func (c *checker) multiplicity(object *value.Object, role *model.Role, hops []eval.Hop) {
	end := role.Association.Ends[role.To]
	groups := [][]eval.Hop{hops}
	if len(role.Qualifiers()) > 0 && len(hops) > 0 {
		groups = groupBy(hops, func(hop eval.Hop) string { return keyOf(hop, role.From) })
	}
	for _, group := range groups {
		count := len(group)
		if a := role.Association; !a.Simple() || len(end.Qualifiers) > 0 || a.Repeats() {
			count = len(held(group, end).Members)
		}
		if end.Multiplicity.Allows(count) {
			continue
		}
		read := cause.Links(c.Job.State, object, role, group)
		what := read.Name()
		if len(role.Qualifiers()) > 0 && len(group) > 0 {
			what += "[" + keyOf(group[0], role.From) + "]"
		}
		if !c.doubtful(read) {
			c.reportCount(object, end, what+" has", held(group, end), read)
		}
		return
	}
}

func (c *checker) reportCount(object *value.Object, end *model.Property, who string, found *value.Collection, read *cause.Read) {
	has := "no " + end.Type.String()
	if len(found.Members) > 0 {
		has = fmt.Sprintf("%s (%s)", source.Count(len(found.Members), "object"), names(found.Members))
	}
	d := source.Errorf(object.At, source.MultiplicityViolated, "%s breaks the multiplicity %s of %s: %s %s, but needs %s",
		object.Name, end.Multiplicity, end.FullName(), who, has, end.Multiplicity.InWords())
	d.Subject = end.FullName()
	d.Object = object.Name
	cause.Blame(&d, read)
	c.report(d.See(end.MultiplicityAt, "the multiplicity is declared here"))
}

// groupBy splits a list by a key, keeping the order in which the keys first occur.
func groupBy[T any](list []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range list {
		k := key(item)
		if _, known := index[k]; !known {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

func keyOf(hop eval.Hop, end int) string {
	var parts []string
	for _, v := range hop.Key(end) {
		parts = append(parts, value.Format(v))
	}
	return strings.Join(parts, ", ")
}

// held gives what the multiplicity of an end counts among some links.
func held(hops []eval.Hop, end *model.Property) *value.Collection {
	found := make([]value.Value, len(hops))
	for i, hop := range hops {
		found[i] = hop.At(end.Index)
	}
	return value.Collect(model.KindOf(false, !end.Repeats()), found)
}

func names(objects []value.Value) string {
	texts := make([]string, len(objects))
	for i, object := range objects {
		texts[i] = object.(*value.Object).Name
	}
	return source.List(texts, "and", 5)
}

// manyEnded counts, for each combination of objects at the other ends, the objects at one end.
// The first object of a combination stands for it, and is reported once.
func (c *checker) manyEnded(end *model.Property) {
	if end.Multiplicity.Free() {
		return
	}
	a := end.Association
	s := c.Job.State
	others := slices.Delete(slices.Clone(a.Ends), end.Index, end.Index+1)
	role := &model.Role{Name: end.Name, Association: a, From: others[0].Index, To: end.Index}
	extents := make([][]value.Value, len(others))
	for i, other := range others {
		extents[i] = s.Extent(other.Class()).Members
	}
	for _, first := range extents[0] {
		object := first.(*value.Object)
		linked, combinations := c.linksByCombination(s, object, role, others)
		lists := slices.Concat([][]value.Value{{first}}, extents[1:])
		candidates := eval.Combinations(lists)
		if end.Multiplicity.Allows(0) {
			candidates = slices.Values(combinations)
		}
		for combination := range candidates {
			c.Spend(10)
			hops := linked[combinationKey(combination)]
			found := held(hops, end)
			if end.Multiplicity.Allows(len(found.Members)) {
				continue
			}
			if read := cause.Links(s, object, role, hops); !c.doubtful(read) {
				c.reportCount(object, end, "together, "+names(combination)+" have", found, read)
			}
			break
		}
	}
}

func (c *checker) linksByCombination(
	s *state.State, object *value.Object, role *model.Role, others []*model.Property,
) (linked map[string][]eval.Hop, combinations [][]value.Value) {
	linked = map[string][]eval.Hop{}
	c.Follow(s, object, role, nil, func(hop eval.Hop) {
		combination := make([]value.Value, len(others))
		for i, other := range others {
			combination[i] = hop.At(other.Index)
		}
		key := combinationKey(combination)
		if linked[key] == nil {
			combinations = append(combinations, combination)
		}
		linked[key] = append(linked[key], hop)
	})
	return linked, combinations
}

func combinationKey(objects []value.Value) string {
	return value.Format(&value.Collection{Members: objects})
}

func (c *checker) subset(object *value.Object, role *model.Role, hops []eval.Hop, general *model.Property) {
	if len(hops) == 0 {
		return
	}
	s := c.Job.State
	generalRole := roleTo(general)
	var generalHops []eval.Hop
	c.Follow(s, object, generalRole, nil, func(hop eval.Hop) { generalHops = append(generalHops, hop) })
	allowed := held(generalHops, general)
	strays := slices.DeleteFunc(slices.Clone(hops), func(hop eval.Hop) bool { return allowed.Has(hop.At(role.To)) })
	if len(strays) == 0 {
		return
	}
	end := role.Association.Ends[role.To]
	own := cause.Links(s, object, role, strays)
	other := cause.Links(s, object, generalRole, generalHops)
	if c.doubtful(other) {
		return
	}
	d := source.Errorf(object.At, source.SubsetsViolated, "%s breaks `%s subsets %s`: %s has %s, but %s does not",
		object.Name, end.FullName(), general.Name, own.Name(), names(held(strays, end).Members), other.Name())
	d.Subject = end.FullName()
	d.Object = object.Name
	cause.Blame(&d, own, other)
	c.report(d.See(end.At, "the subset is declared here"))
}

func roleTo(end *model.Property) *model.Role {
	return &model.Role{Name: end.Name, Association: end.Association, From: end.Opposite().Index, To: end.Index}
}

// redefinition finds objects that reach, through a redefined end, what the redefinition rules out for them.
func (c *checker) redefinition(end *model.Property) {
	s := c.Job.State
	for _, general := range end.Redefined {
		role := roleTo(general)
		for _, member := range s.Extent(end.Opposite().Class()).Members {
			object := member.(*value.Object)
			var strays []eval.Hop
			c.Follow(s, object, role, nil, func(hop eval.Hop) {
				if !hop.At(role.To).Class.Is(end.Class()) {
					strays = append(strays, hop)
				}
			})
			if len(strays) == 0 {
				continue
			}
			read := cause.Links(s, object, role, strays)
			const format = "%s breaks `%s redefines %s`: %s has %s, but may only have objects of %s"
			d := source.Errorf(object.At, source.RedefinesViolated, format,
				object.Name, end.FullName(), general.Name, read.Name(), names(held(strays, general).Members), end.Type)
			d.Subject = end.FullName()
			d.Object = object.Name
			cause.Blame(&d, read)
			c.report(d.See(end.At, "the redefinition is declared here"))
		}
	}
}

// strandedLinks finds objects that stand at an end whose class they have lost.
func (c *checker) strandedLinks() {
	s := c.Job.State
	if !s.HasReclassified() {
		return
	}
	for _, object := range s.Objects() {
		for _, cell := range s.Cells(object) {
			end := cell.Property
			if len(cell.Links) == 0 || s.IsKindOf(object, end.Class()) {
				continue
			}
			const format = "%s breaks %s: it is no longer of the class %s, but still has %s of %s"
			links := source.Count(len(cell.Links), "link")
			d := source.Errorf(object.At, source.MultiplicityViolated, format, object.Name, end.FullName(), end.Type, links, end.Association.Name)
			d.Subject = end.FullName()
			d.Object = object.Name
			d.Cause = []string{object.Name + "." + end.Association.Ends[(end.Index+1)%len(end.Association.Ends)].Name}
			d.Related = []source.Related{{Span: cell.Links[0].At, Message: "the link is made here", Blamed: true}}
			if !cell.Links[0].At.Known() {
				d.Related = nil
			}
			c.report(d.See(end.At, "the end is declared here"))
		}
	}
}
