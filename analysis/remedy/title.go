package remedy

import (
	"fmt"
	"strings"

	"umlls/lang/source"
	"umlls/lang/state"
	"umlls/lang/value"
)

// title says what some changes do, in the model's own names.
func title(changes []state.Change) string {
	phrases := make([]string, len(changes))
	for i, change := range changes {
		phrases[i] = phrase(change)
	}
	text := source.List(phrases, "and", len(phrases))
	return strings.ToUpper(text[:1]) + text[1:]
}

func phrase(change state.Change) string {
	switch {
	case change.Kind == state.AddObject:
		return fmt.Sprintf("create the %s %s", change.Object.Class.Name, change.Object.Name)
	case change.Kind == state.AddLink:
		return fmt.Sprintf("link %s in %s", ends(change.Link), change.Link.Association.Name)
	case change.Kind == state.RemoveLink:
		return fmt.Sprintf("unlink %s in %s", ends(change.Link), change.Link.Association.Name)
	case change.Value == nil:
		return fmt.Sprintf("clear %s.%s", change.Object.Name, change.Attribute.Name)
	}
	return fmt.Sprintf("set %s.%s to %s", change.Object.Name, change.Attribute.Name, value.Brief(change.Value))
}

func ends(link *state.Link) string {
	names := make([]string, len(link.Objects))
	for i, object := range link.Objects {
		names[i] = object.Name
	}
	return "(" + strings.Join(names, ", ") + ")"
}
