package states

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"umlls/analysis/fix"
	"umlls/analysis/project"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// builtState is one version of a state.
type builtState struct {
	*notation.State
	subject notation.Subject
	// renamed holds the name before the edits of each object that now has another.
	renamed map[string]string
}

// build reads and checks a copy of a subject's text with some fixes. It gives nil if that makes no sound state.
func build(ctx context.Context, fork *project.Fork, subject notation.Subject, fixes ...source.Fix) *builtState {
	after, works := fix.Try(ctx, fork, subject, fixes...)
	if !works || stateIn(after) == nil || stateIn(after).Edit == nil {
		return nil
	}
	return &builtState{State: stateIn(after), subject: after}
}

// edited gives the state after the fix for some changes, or nil.
func (b *builtState) edited(ctx context.Context, fork *project.Fork, change source.Fix, changes []state.Change) *builtState {
	after := build(ctx, fork, b.subject, change)
	if after == nil || b.Place == nil {
		return after
	}
	names, moved := map[fix.Place]string{}, fix.NewMapper(change)
	for _, object := range b.objects() {
		if at, kept := moved.Move(b.Place(object)); kept {
			names[at] = object.Name
		}
	}
	added := slices.DeleteFunc(slices.Clone(changes), func(change state.Change) bool { return change.Kind != state.AddObject })
	after.renamed = map[string]string{}
	for _, object := range after.objects() {
		name, known := names[fix.PlaceOf(after.Place(object))]
		if !known && len(added) > 0 {
			name = added[0].Object.Name
			added = added[1:]
		}
		after.renamed[object.Name] = name
	}
	return after
}

func (b *builtState) objects() []*value.Object { return b.State.State.Objects() }

// found lists all that is wrong with the state and with its text.
func (b *builtState) found() []source.Diagnostic { return slices.Concat(b.Report.Diagnostics, b.Found) }

func (b *builtState) formerName(object string) string { return cmp.Or(b.renamed[object], object) }

// diagnosticKey is a diagnostic without what an edit moves or rewords.
type diagnosticKey struct {
	code            source.Code
	subject, object string
}

func (b *builtState) keyOf(d source.Diagnostic) diagnosticKey {
	return diagnosticKey{d.Code, d.Subject, b.formerName(d.Object)}
}

// mendedBy reports whether another version has lost a violation and has no new diagnostic.
func (b *builtState) mendedBy(after *builtState, violation source.Diagnostic) bool {
	allowed := map[diagnosticKey]int{}
	for _, d := range b.found() {
		allowed[b.keyOf(d)]++
	}
	delete(allowed, b.keyOf(violation))
	for _, d := range after.found() {
		allowed[after.keyOf(d)]--
		if allowed[after.keyOf(d)] < 0 {
			return false
		}
	}
	return true
}

// lostIn lists the objects that another version lacks.
func (b *builtState) lostIn(after *builtState) (lost []string) {
	kept := map[string]bool{}
	for _, object := range after.objects() {
		kept[after.formerName(object.Name)] = true
	}
	for _, object := range b.objects() {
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

// ownLinks counts the links that are written in the state's own file.
func (b *builtState) ownLinks() map[linkName]int {
	own := map[linkName]int{}
	for _, link := range b.State.State.AllLinks() {
		if link.At.Known() && link.At.File.Path == b.File.Path {
			own[b.nameOf(link)]++
		}
	}
	return own
}

// relinksJust reports whether another version has the links that some changes give, and no others. An edit can
// do more than it says: to remove an element from a list redirects the references that count on its position.
func (b *builtState) relinksJust(changes []state.Change, after *builtState, lost []string) bool {
	surplus := map[linkName]int{}
	for _, link := range after.State.State.AllLinks() {
		surplus[after.nameOf(link)]++
	}
	links := b.State.State.AllLinks()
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
