package render

import (
	"io"

	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

type stateJSON struct {
	Objects []objectJSON `json:"objects"`
	Links   []linkJSON   `json:"links"`
}

type objectJSON struct {
	Name       string            `json:"name"`
	Class      string            `json:"class"`
	Attributes map[string]string `json:"attributes"`
}

type linkJSON struct {
	Association string     `json:"association"`
	Objects     []string   `json:"objects"`
	Qualifiers  [][]string `json:"qualifiers,omitempty"`
	Object      string     `json:"object,omitempty"`
}

// StatesAsJSON writes states, with values as USE prints them.
func StatesAsJSON(w io.Writer, states []*state.State, diagnostics []Diagnostic) error {
	return JSON(w, struct {
		States      []stateJSON  `json:"states"`
		Diagnostics []Diagnostic `json:"diagnostics"`
	}{each(states, jsonOf), diagnostics})
}

func jsonOf(s *state.State) stateJSON {
	objects := each(s.Objects(), func(o *value.Object) objectJSON {
		attributes := map[string]string{}
		for _, attribute := range o.Class.AllAttributes() {
			if attribute.Derive == nil {
				attributes[attribute.Name] = value.Format(s.Value(o, attribute))
			}
		}
		return objectJSON{o.Name, o.Class.Name, attributes}
	})
	return stateJSON{objects, each(s.AllLinks(), func(l *state.Link) linkJSON {
		link := linkJSON{Association: l.Association.Name, Objects: each(l.Objects, func(o *value.Object) string { return o.Name })}
		for _, key := range l.Qualifiers {
			link.Qualifiers = append(link.Qualifiers, each(key, value.Format))
		}
		if l.Object != nil {
			link.Object = l.Object.Name
		}
		return link
	})}
}
