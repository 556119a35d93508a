package design

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// finding is a violation with its cause, which is nil if a limit stopped the search for it.
type finding struct {
	violation
	source.Diagnostic
	why *cause.Cause
}

// explain words a violation. It does not count if it may be due to what is missing, or has been reported already.
func (c *checker) explain(v violation) (found finding, counts bool) {
	object := v.element.object
	found = finding{violation: v}
	d := &found.Diagnostic
	*d = source.Diagnostic{Span: v.element.at, Code: source.InvariantViolated, Subject: v.rule.FullName(), Object: object.Name}
	if c.Rules.builtIn {
		d.Code = source.DesignRule
		d.Severity = source.Warning
	}
	d.Message = object.Name + " breaks " + d.Subject
	why, failure := cause.Find(c.Evaluator, v.rule.Code, object)
	if failure != nil {
		d.Message += "; its cause was not worked out, because " + failure.Message
		return found, true
	}
	c.result.involved[v.element.at] = true
	for _, read := range why.Reads {
		c.result.involved[c.elements[read.Object.ID].at] = true
	}
	// A built-in rule that has no value has met an unfinished element, and not a fault.
	if slices.ContainsFunc(why.Reads, c.doubtful) || c.Rules.builtIn && why.Tree.Value != value.False {
		return found, false
	}
	c.locate(why)
	found.why = why
	if c.Rules.builtIn {
		cause.Blame(d, why.Reads...)
	} else {
		(&cause.Cause{Tree: abridged(why.Tree, map[*cause.Node]*cause.Node{}), Reads: why.Reads}).Fill(d)
	}
	d.Related = slices.DeleteFunc(d.Related, isHidden)
	words := validate.OwnWords(c.Evaluator, v.rule, object)
	if !c.Rules.builtIn || words == "" {
		d.Message = d.Message + validate.Quoted(words)
		words = why.Sentence()
	}
	d.Message += ": " + words
	return found, !c.Rules.builtIn || !c.repeats(d)
}

// abridged copies a tree without the workings of the metamodel's own operations, of which it keeps what they read.
func abridged(n *cause.Node, done map[*cause.Node]*cause.Node) *cause.Node {
	if done[n] != nil {
		return done[n]
	}
	copied := *n
	copied.Children = nil
	done[n] = &copied
	for _, child := range n.Children {
		child = abridged(child, done)
		if child.Read == nil && IsBuiltIn(child.Expr.Span()) {
			copied.Children = append(copied.Children, child.Children...)
		} else {
			copied.Children = append(copied.Children, child)
		}
	}
	return &copied
}

// doubtful reports whether a property may have another value than it seems to, as a file is missing or has an error.
func (c *checker) doubtful(read *cause.Read) bool {
	e := c.elements[read.Object.ID]
	if c.feature(e.class, read.Property) == nil {
		return false
	}
	if c.Rules.builtIn && e.roughlyTyped && read.Property == "type" {
		return true
	}
	s := e.find(read.Property)
	if e.standing == unknown {
		return s == nil || s.links != nil
	}
	// A stand-in of an abstract metaclass could be of any of its subclasses.
	return e.partial && read.Property != "name" ||
		s != nil && slices.ContainsFunc(s.links, func(l link) bool { return l.to.standing == unknown && l.to.class.Abstract })
}

// repeats reports whether the front end has said something about the element, or about a place in the cause.
func (c *checker) repeats(d *source.Diagnostic) bool {
	return c.reported.overlaps(d.Span) || slices.ContainsFunc(d.Related, func(r source.Related) bool { return c.reported.overlaps(r.Span) })
}

// places holds, for each file, spans in order that do not touch.
type places map[*source.File][]source.Span

func illFormedPlaces(said []source.Diagnostic) places {
	var spans []source.Span
	for _, d := range said {
		if d.Code == source.WellFormedness {
			spans = append(spans, d.Span.Outer())
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	found := places{}
	for _, at := range spans {
		if list := found[at.File]; len(list) > 0 && at.Start <= list[len(list)-1].End {
			list[len(list)-1].End = max(at.End, list[len(list)-1].End)
		} else {
			found[at.File] = append(list, at)
		}
	}
	return found
}

func (p places) overlaps(at source.Span) bool {
	list := p[at.File]
	i := sort.Search(len(list), func(i int) bool { return list[i].End > at.Start })
	return i < len(list) && list[i].Start < at.End
}

// maxMembersShown bounds the places of one collection, all of which is to blame.
const maxMembersShown = 10

// locate gives each blamed property the places in the model's text that state it.
func (c *checker) locate(why *cause.Cause) {
	involved := map[*value.Object]bool{}
	for _, read := range why.Reads {
		involved[read.Object] = true
	}
	done := map[string]bool{}
	for _, read := range why.Reads {
		e := c.elements[read.Object.ID]
		f := c.feature(e.class, read.Property)
		if f == nil {
			continue
		}
		read.Origins = nil
		if done[read.Name()] {
			continue
		}
		done[read.Name()] = true
		from := func(at source.Span, format string, args ...any) {
			if at.Known() {
				message := read.Name() + fmt.Sprintf(format, args...)
				read.Origins = append(read.Origins, source.Related{Span: at, Message: message, Blamed: true})
			}
		}
		switch s := e.find(read.Property); {
		case s == nil:
			from(e.at, " is not given here, so it is %s", describe(c.state.Value(e.object, f.Property)))
		case s.links == nil:
			from(cmp.Or(s.at, e.at), " is %s here", value.Brief(s.data))
		case !f.ManyValued():
			from(s.links[0].at, " is %s here", s.links[0].to.object.Name)
		default:
			for _, l := range mattering(s.links, involved) {
				from(l.at, " holds %s here", l.to.object.Name)
			}
		}
	}
}

// mattering picks the links to elements that the cause reads further, or else the first few.
func mattering(links []link, involved map[*value.Object]bool) []link {
	var picked []link
	for _, l := range links {
		if involved[l.to.object] {
			picked = append(picked, l)
			if len(picked) == maxMembersShown {
				break
			}
		}
	}
	if picked == nil {
		return links[:min(len(links), maxMembersShown)]
	}
	return picked
}

func describe(v value.Value) string {
	if several, ok := v.(*value.Collection); v == nil || ok && len(several.Members) == 0 {
		return "empty"
	}
	return value.Brief(v)
}

// maxBreakersShown bounds the elements that the mark on a rule leads to.
const maxBreakersShown = 20

// markRules tells, at each of the custom rules, which elements break it.
func (c *checker) markRules(findings []finding) {
	for len(findings) > 0 {
		rule := findings[0].rule
		mark := source.Warningf(rule.At, source.InvariantBroken, "")
		var names []string
		for ; len(findings) > 0 && findings[0].rule == rule; findings = findings[1:] {
			names = append(names, findings[0].Object)
			if len(names) <= maxBreakersShown {
				mark = mark.See(findings[0].Span, "%s breaks it", findings[0].Object)
			}
		}
		verb := map[bool]string{true: " breaks ", false: " break "}[len(names) == 1]
		mark.Subject = rule.FullName()
		elements := source.Count(len(names), "element") + " in " + c.Files[0].Name()
		mark.Message = elements + verb + mark.Subject + ": " + source.List(names, "and", 5)
		c.result.Diagnostics = append(c.result.Diagnostics, mark)
	}
}
