package design

import (
	"slices"
	"strings"

	"umlls/lang/core/value"
	"umlls/lang/source"
)

// removals offers to take a blamed generalization or transition out of a `.uml` file.
func (c *checker) removals(found finding, room int) (fixes []source.Fix) {
	var tried []*element
	for _, read := range c.newestFirst(found) {
		s := c.elements[read.Object.ID].find(read.Property)
		if s == nil {
			continue
		}
		for _, l := range slices.Backward(s.links) {
			if len(fixes) == room || len(tried) == maxChanges || c.Spent() > maxTrialSteps {
				return fixes
			}
			title := removalTitle(l.to)
			if title == "" || slices.Contains(tried, l.to) {
				continue
			}
			tried = append(tried, l.to)
			if c.mends(found.violation, without(l.to)...) && c.isLoose(l.to) {
				fixes = append(fixes, source.Fix{Title: title, Edits: []source.Edit{l.to.xml.Remove()}})
			}
		}
	}
	return fixes
}

// removalTitle is "" for an element that is more than a line between two others.
func removalTitle(e *element) string {
	from, to := e.find("source"), e.find("target")
	if e.xml == nil || e.standing != checked || from == nil || to == nil {
		return ""
	}
	kinds := map[string]string{"Generalization": "generalization", "Transition": "transition", "ProtocolTransition": "transition"}
	kind := kinds[e.class.Name]
	if kind == "" {
		return ""
	}
	return "Remove the " + kind + " from " + from.links[0].to.object.Name + " to " + to.links[0].to.object.Name
}

// without lists the changes that take an element out of all that leads back to it.
func without(gone *element) (changes []change) {
	seen := map[*element]bool{}
	for _, out := range gone.slots {
		for _, l := range out.links {
			if seen[l.to] {
				continue
			}
			seen[l.to] = true
			for _, back := range l.to.slots {
				if !slices.ContainsFunc(back.links, func(l link) bool { return l.to == gone }) {
					continue
				}
				var rest value.Value
				back.links = slices.DeleteFunc(slices.Clone(back.links), func(l link) bool { return l.to == gone })
				if len(back.links) > 0 {
					rest = back.value()
				}
				changes = append(changes, change{l.to, back.feature, rest})
			}
		}
	}
	return changes
}

// bytesPerStep is how much text can be searched in the time of one step of the evaluator.
const bytesPerStep = 500

// isLoose reports whether the rest of the file refers neither to an element nor to its parts, be it by position.
func (c *checker) isLoose(e *element) bool {
	whole := e.xml.Whole
	mentioned := func(text string) bool {
		_ = c.Try(func() { c.Spend(len(whole.File.Text) / bytesPerStep) })
		return strings.Contains(whole.File.Text[:whole.Start], text) || strings.Contains(whole.File.Text[whole.End:], text)
	}
	for parts := []*element{e}; len(parts) > 0; parts = parts[1:] {
		if id := parts[0].xml.ID(); id != "" && (mentioned(id+`"`) || mentioned(id+" ") || mentioned(id+"'")) {
			return false
		}
		if owned := parts[0].find("ownedElement"); owned != nil {
			for _, l := range owned.links {
				if l.to.owner == parts[0] {
					parts = append(parts, l.to)
				}
			}
		}
	}
	return !mentioned("/@")
}
