package assist

import (
	"strings"

	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// helpers lists the ATL helpers of a type, or with nil those of the module.
func (w *walk) helpers(of model.Type) (found []*mapping.Helper) {
	for _, h := range w.Helpers {
		if (h.Self == nil) == (of == nil) && (of == nil || model.Conforms(of, h.Self.Type)) {
			found = append(found, h)
		}
	}
	return found
}

func (w *walk) helperType(of model.Type, name string) model.Type {
	for _, h := range w.helpers(of) {
		if h.Name == name {
			return h.Result
		}
	}
	return nil
}

func (w *walk) helperItems(of model.Type) (items []Item) {
	for _, h := range w.helpers(of) {
		item := withParameters(itemOf(h), h.Parameters)
		item.Callable = strings.HasPrefix(strings.TrimSpace(h.At.File.Text[h.At.End:]), "(")
		items = append(items, item)
	}
	return items
}

// laterTargets lists the target elements that the rule declares after the cursor, since a binding can name those too.
func (w *walk) laterTargets() (targets []variable) {
	for _, declared := range w.Declared() {
		if declared.Declared().Start < w.Offset {
			continue
		}
		v, isVariable := declared.(*model.Variable)
		if !isVariable {
			break
		}
		if after := sketch.Read(source.Span{File: v.At.File, Start: v.At.End, End: v.At.File.Line(v.At.Line()).End}); after.Word(0) == ":" && after.Word(2) == "!" {
			targets = append(targets, variable{v.Name, v.Type})
		}
	}
	return targets
}
