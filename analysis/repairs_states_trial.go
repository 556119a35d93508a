package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// stateText is a state in some notation.
type stateText interface {
	// build reads and checks a copy of the text with the edits for some changes. It gives nil if that makes no state.
	build(ctx context.Context, changes []state.Change, edits []source.Edit) *builtState
}

// builtState is one version of a state, with all that is wrong with it and with its text.
type builtState struct {
	model *model.Model
	state *state.State
	found []source.Diagnostic
	// edit writes changes into the text. It gives nil if the notation cannot say them.
	edit func([]state.Change) []source.Edit
	// renamed holds the name before the edits of each object that now has another.
	renamed map[string]string
}

func (b *builtState) formerName(object string) string { return cmp.Or(b.renamed[object], object) }

// complaint is a diagnostic without what an edit moves or rewords.
type complaint struct {
	code            source.Code
	subject, object string
}

func (b *builtState) complaintOf(d source.Diagnostic) complaint {
	return complaint{d.Code, d.Subject, b.formerName(d.Object)}
}

// mendedBy reports whether another version has lost a violation and has no new diagnostic.
func (b *builtState) mendedBy(after *builtState, violation source.Diagnostic) bool {
	allowed := map[complaint]int{}
	for _, d := range b.found {
		allowed[b.complaintOf(d)]++
	}
	delete(allowed, b.complaintOf(violation))
	for _, d := range after.found {
		if allowed[after.complaintOf(d)]--; allowed[after.complaintOf(d)] < 0 {
			return false
		}
	}
	return true
}

// lostIn lists the objects that another version lacks.
func (b *builtState) lostIn(after *builtState) (lost []string) {
	kept := map[string]bool{}
	for _, object := range after.state.Objects() {
		kept[after.formerName(object.Name)] = true
	}
	for _, object := range b.state.Objects() {
		if !kept[object.Name] {
			lost = append(lost, object.Name)
		}
	}
	return lost
}

// linkName tells links apart across versions.
type linkName struct{ association, objects string }

func (b *builtState) nameOf(link *state.Link) linkName {
	var names strings.Builder
	for _, object := range link.Objects {
		names.WriteString(b.formerName(object.Name) + "\x00")
	}
	return linkName{link.Association.Name, names.String()}
}

// relinksJust reports whether another version has the links that some changes give, and no others. An edit can
// do more than it says: to remove an element from a list redirects the references that count on its position.
func (b *builtState) relinksJust(changes []state.Change, after *builtState, lost []string) bool {
	surplus := map[linkName]int{}
	for _, link := range after.state.AllLinks() {
		surplus[after.nameOf(link)]++
	}
	links := b.state.AllLinks()
	for _, change := range changes {
		switch change.Kind {
		case state.AddLink:
			links = append(links, change.Link)
		case state.RemoveLink:
			links = slices.DeleteFunc(links, func(link *state.Link) bool { return link == change.Link })
		}
	}
	gone := map[string]bool{}
	for _, name := range lost {
		gone[name] = true
	}
	for _, link := range links {
		if !slices.ContainsFunc(link.Objects, func(object *value.Object) bool { return gone[object.Name] }) {
			surplus[b.nameOf(link)]--
		}
	}
	maps.DeleteFunc(surplus, func(_ linkName, count int) bool { return count == 0 })
	return len(surplus) == 0
}
