package ecore

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// modelOfState gives the model of a state: the metamodel of its root with the others that it names, and the documents on each
// of those and on what they refer to. If that is more than the first has, it is a model apart, so that no state changes the
// answer for another.
func modelOfState(h notation.Host, own string, others []string) *notation.Model {
	first := h.Model(own)
	parts := slices.DeleteFunc(slices.Clone(others), func(name string) bool { return first.Inputs[name] != nil })
	reached := map[string]bool{}
	for _, name := range append([]string{own}, others...) {
		for input, file := range h.Model(name).Inputs {
			reached[input] = file != nil && input != own && h.Notation(input) == Notation
		}
	}
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		if reached[name] {
			parts = append(parts, h.PartsBeside(name)...)
		}
	}
	if !slices.ContainsFunc(parts, func(name string) bool { return first.Inputs[name] == nil }) {
		return first
	}
	for _, part := range first.Parts {
		parts = append(parts, part.File.Path)
	}
	slices.Sort(parts)
	return joined(h, strings.Join(append([]string{own}, slices.Compact(parts)...), "\x00"))
}

// joined makes one model of a metamodel and some parts, for all states that need just those.
func joined(h notation.Host, paths string) *notation.Model {
	return notation.Remember(h, "joined metamodels", paths, func(h notation.Host, paths string) *notation.Model {
		names := strings.Split(paths, "\x00")
		first := xmi.Tree(h, names[0])
		m := Build(h, first.File, first, names[1:])
		m.Key = names[0]
		m.Reload = func(h notation.Host) notation.Subject { return joined(h, paths) }
		return m
	})
}

// noMetamodel says that the metamodel of some objects is missing. One of Eclipse's own comes with the tool.
func noMetamodel(at source.Span, what, namespace string) source.Diagnostic {
	d := source.Errorf(at, source.Unresolved, "%s has no metamodel: no `.ecore` file near it has the nsURI `%s`; "+
		"put that file in this folder, or name it in `xsi:schemaLocation`", what, namespace)
	d.Subject = namespace
	if notation.URI(namespace).IsEclipses() {
		d.Severity = source.Warning
	}
	return d
}

// isOfOtherNamespace reports whether a prefix stands for another metamodel than that of the file's first object.
func isOfOtherNamespace(e *xmi.Element, prefix string) bool {
	root := e.Document.Roots[0]
	return e.Namespace(prefix).Present() && e.Namespace(prefix).Text != root.Namespace(root.Prefix).Text
}
