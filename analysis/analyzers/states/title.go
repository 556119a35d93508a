package states

import (
	"fmt"

	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// title says what some changes do, in the model's own names.
func title(changes []state.Change) string {
	phrases := make([]string, len(changes))
	for i, change := range changes {
		phrases[i] = phrase(change)
	}
	return source.Capital(source.List(phrases, "and", len(phrases)))
}

func phrase(change state.Change) string {
	switch {
	case change.Kind == state.AddObject:
		return fmt.Sprintf("create the %s %s", change.Object.Class.Name, change.Object.Name)
	case change.Kind == state.AddLink:
		return fmt.Sprintf("link %s to %s", holder(change.Link), change.Link.Objects[1].Name)
	case change.Kind == state.RemoveLink && len(change.Link.Objects) == 2:
		return fmt.Sprintf("unlink %s from %s", change.Link.Objects[1].Name, holder(change.Link))
	case change.Kind == state.RemoveLink:
		return fmt.Sprintf("unlink %s in %s", change.Link.ObjectNames(), change.Link.Association.Name)
	case change.Value == nil:
		return fmt.Sprintf("clear %s.%s", change.Object.Name, change.Attribute.Name)
	}
	return fmt.Sprintf("set %s.%s to %s", change.Object.Name, change.Attribute.Name, value.Brief(change.Value))
}

// holder is the role by which the first object of a binary link reaches the second.
func holder(link *state.Link) string {
	return link.Objects[0].Name + "." + link.Association.Ends[1].Name
}
