package transformation

import (
	"fmt"
	"maps"
	"slices"

	"umlls/analysis/analyzers/completeness"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Uncovered is a part of a metamodel that no rule addresses.
type Uncovered struct {
	source.Diagnostic
	// Unread is set for a source class.
	Unread *model.Class
}

// Uncovered lists what the rules and their helpers never read of the sources, and never make of the targets. It lists
// nothing for a refinement, which keeps what it does not touch, nor where an error may hide what a rule does.
func (c *Checker) Uncovered() (uncovered []Uncovered) {
	broken := slices.ContainsFunc(c.module.Rules, func(r *mapping.Rule) bool { return r.Broken })
	if c.module.Refining || c.partial || broken || len(c.module.Rules) == 0 {
		return nil
	}
	for _, metamodel := range c.module.Sources {
		if metamodel.Model != nil && !metamodel.Model.Faulty {
			uncovered = append(uncovered, c.unread(metamodel)...)
		}
	}
	for _, metamodel := range c.module.Targets {
		if metamodel.Model != nil && !metamodel.Model.Faulty {
			uncovered = append(uncovered, c.unwritten(metamodel)...)
		}
	}
	return uncovered
}

// uncoveredNote is placed on the module, since other modules may use the same metamodel.
func uncoveredNote(metamodel *mapping.Metamodel, verb, deed, name string, declared source.Span) Uncovered {
	d := source.Diagnostic{Span: metamodel.At, Severity: source.Information, Code: source.Incomplete, Subject: verb + " " + name}
	d.Message = "no rule " + fmt.Sprintf(deed, name)
	return Uncovered{Diagnostic: d.See(declared, "%s is declared here", name)}
}

// featuresOf gives the attribute that a need is about, or the declared ends of its association, the main one first.
func featuresOf(need completeness.Need) (features []*model.Property) {
	switch {
	case need.Verb == completeness.Set:
		features = append(features, need.Attribute)
	case need.Verb == completeness.Link && len(need.Association.Ends) == 2:
		features = append(features, need.Association.Ends[1], need.Association.Ends[0])
	}
	return slices.DeleteFunc(features, func(p *model.Property) bool { return p.Implicit || p.Supplied })
}

// needsOf leaves out the other metamodels that an Ecore file only refers to.
func needsOf(m *model.Model) []completeness.Need {
	foreign := func(at source.Span) bool { return len(m.Packages) > 0 && at.File != m.At.File }
	return slices.DeleteFunc(completeness.Needs(m), func(need completeness.Need) bool {
		if features := featuresOf(need); len(features) > 0 {
			return foreign(features[0].At)
		}
		return need.Verb != completeness.Create || foreign(need.Class.At)
	})
}

func (c *Checker) unread(metamodel *mapping.Metamodel) (uncovered []Uncovered) {
	usage := c.module.Usage
	if usage.ReadNames["*"] {
		return nil
	}
	isRead := func(p *model.Property) bool { return usage.Read[p] || usage.ReadNames[p.Name] }
	reached := reachedClasses(metamodel.Model, usage)
	isReached := func(class *model.Class) bool { return reached[class] }
	for _, need := range needsOf(metamodel.Model) {
		if features := featuresOf(need); len(features) > 0 {
			if !slices.ContainsFunc(features, isRead) {
				uncovered = append(uncovered, uncoveredNote(metamodel, "read", "reads %s", features[0].FullName(), features[0].At))
			}
		} else if !slices.ContainsFunc(need.Class.Lineage(), isReached) {
			note := uncoveredNote(metamodel, "read", "matches or reaches an object of %s", need.Class.Name, need.Class.At)
			if slices.ContainsFunc(need.Class.Family(), isReached) {
				note.Message += ", except those of a subclass"
			}
			note.Unread = need.Class
			uncovered = append(uncovered, note)
		}
	}
	return uncovered
}

// reachedClasses adds the classes that a value of an unknown type may lead to, by the name of the feature that is read.
func reachedClasses(m *model.Model, usage mapping.Usage) map[*model.Class]bool {
	reached := maps.Clone(usage.Classes)
	for _, a := range m.Associations {
		for _, end := range a.Ends {
			if usage.ReadNames[end.Name] {
				reached[end.Class()] = true
			}
		}
	}
	return reached
}

func (c *Checker) unwritten(metamodel *mapping.Metamodel) (uncovered []Uncovered) {
	// Two names may stand for one file, so its classes go by their places.
	written := map[source.Span]bool{}
	for _, r := range c.module.Rules {
		for _, e := range r.Elements {
			for _, class := range e.Class.Lineage() {
				written[class.At] = written[class.At] || !r.Abstract
			}
			for _, binding := range e.Bindings {
				written[binding.Feature.At] = true
			}
		}
	}
	isWritten := func(p *model.Property) bool { return written[p.At] || c.assigned(p) }
	for _, need := range needsOf(metamodel.Model) {
		if features := featuresOf(need); len(features) > 0 {
			if slices.ContainsFunc(features, isWritten) {
				continue
			}
			switch first := features[0]; {
			case first.Owner == nil:
				a := need.Association
				uncovered = append(uncovered, uncoveredNote(metamodel, "link", "creates a link of %s", a.Name, a.At))
			case first.Init != nil:
				const deed = "gives %s a value, except the initial one"
				uncovered = append(uncovered, uncoveredNote(metamodel, "set", deed, first.FullName(), first.At))
			default:
				uncovered = append(uncovered, uncoveredNote(metamodel, "set", "gives %s a value", first.FullName(), first.At))
			}
		} else if !written[need.Class.At] {
			uncovered = append(uncovered, uncoveredNote(metamodel, "create", "creates an object of %s", need.Class.Name, need.Class.At))
		}
	}
	return uncovered
}
