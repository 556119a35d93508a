package interpret

import (
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// objectsAt evaluates the ends of a link. It gives nil if an end that has an expression has no object.
func (r *Runner) objectsAt(ends []action.LinkEnd, f *eval.Frame) []*value.Object {
	objects := make([]*value.Object, len(ends))
	for i, end := range ends {
		if end.Object == nil {
			continue
		}
		objects[i] = r.living(end.Object, f)
		if objects[i] == nil {
			return nil
		}
	}
	return objects
}

// siblings lists, in their order, the links that have some objects at all ends but one.
func (r *Runner) siblings(end *model.Property, objects []*value.Object) []*state.Link {
	near := keeperOf(end)
	links := r.State.Links(objects[near.Index], near)
	r.Evaluator.Spend(len(links))
	return slices.DeleteFunc(slices.Clone(links), func(link *state.Link) bool {
		return !slices.Equal(link.Objects[:end.Index], objects[:end.Index]) || !slices.Equal(link.Objects[end.Index+1:], objects[end.Index+1:])
	})
}

// keeperOf is the end whose objects' lists of links give the order of another end.
func keeperOf(end *model.Property) *model.Property {
	return end.Association.Ends[(end.Index+1)%len(end.Association.Ends)]
}

func (r *Runner) readEnd(s *action.ReadEnd, f *eval.Frame) value.Value {
	var found []value.Value
	if objects := r.objectsAt(s.Ends, f); objects != nil {
		for _, link := range r.siblings(s.End, objects) {
			found = append(found, link.Objects[s.End.Index])
		}
	}
	return value.Arranged(model.Sequence, found)
}

func (r *Runner) placeLink(s *action.PlaceLink, f *eval.Frame) {
	r.Evaluator.Spend(writeCost)
	link := &state.Link{Association: s.Association, Objects: r.objectsAt(s.Ends, f), At: s.At}
	if link.Objects == nil {
		return
	}
	positions := map[*model.Property]int{}
	for i, x := range s.Positions {
		if x == nil {
			continue
		}
		if position, isNumber := r.Evaluator.Eval(x, f).(value.Int); isNumber {
			positions[s.Association.Ends[i]] = int(position)
		}
	}
	if s.Remove {
		r.removePlaced(link, positions)
		return
	}
	r.makeRoom(link)
	r.State.Insert(link)
	for end, position := range positions {
		r.move(link, end, position)
	}
}

// removePlaced removes all links like one or, at an end that can repeat an object, only that at a position.
func (r *Runner) removePlaced(like *state.Link, positions map[*model.Property]int) {
	for _, end := range like.Association.Ends {
		if position, given := positions[end]; given && end.Repeats() {
			siblings := r.siblings(end, like.Objects)
			if 1 <= position && position <= len(siblings) && slices.Equal(siblings[position-1].Objects, like.Objects) {
				r.State.Remove(siblings[position-1], like.At)
			}
			return
		}
	}
	r.unlink(like, false)
}

// makeRoom removes the links that a new one replaces.
func (r *Runner) makeRoom(link *state.Link) {
	if !link.Association.Repeats() {
		r.unlink(link, false)
	}
	for _, end := range link.Association.Ends {
		if end.ManyValued() {
			continue
		}
		for _, old := range r.siblings(end, link.Objects) {
			if old.Objects[end.Index] != link.Objects[end.Index] {
				r.State.Remove(old, link.At)
			}
		}
	}
}

// move puts the newest link of an ordered end before the one at a position, if there is such.
func (r *Runner) move(link *state.Link, end *model.Property, position int) {
	siblings := r.siblings(end, link.Objects)
	if position < 1 || position >= len(siblings) {
		return
	}
	near := keeperOf(end)
	cell := r.State.Cell(link.Objects[near.Index], near)
	others := slices.DeleteFunc(slices.Clone(cell.Links), func(other *state.Link) bool { return other == link })
	cell.Links = slices.Insert(others, slices.Index(others, siblings[position-1]), link)
	r.State.Replace(link.Objects[near.Index], near, cell)
}
