package syntax

import (
	"slices"

	"umlls/lang/source"
)

// Revised is a tree in two versions that differ only in blanks, comments and the bodies of members.
type Revised struct {
	Old, New Placed
	// Bodies pairs the members whose bodies differ, the old one first.
	Bodies [][2]*Member
}

// Revise reads the trees that some edits touch, and adds the parts of them that differ to a revision.
// It fails if a declaration differs.
func (f *File) Revise(edits, into *source.Revision) (trees []Revised, ok bool) {
	if isSheet(edits.After.Text) != f.Sheet {
		return nil, false
	}
	split := func(text string, limit int) []int { return pieceStarts(text, f.Sheet, limit) }
	for _, window := range edits.Windows(f.starts) {
		_, old, now, whole := window.Split(split)
		if !whole || len(old) != len(now) {
			return nil, false
		}
		for i, at := range old {
			n, _ := slices.BinarySearch(f.starts, at.Start)
			piece := source.Piece{File: edits.After, Offset: now[i].Start}
			r := Revised{Old: f.Trees[n], New: Placed{parseTree(now[i].Text(), f.Sheet), piece}}
			if !r.align(source.Hunk{Old: at, New: now[i]}, into) {
				return nil, false
			}
			trees = append(trees, r)
		}
	}
	return trees, true
}

func (r *Revised) align(h source.Hunk, into *source.Revision) bool {
	old, oldIsSound := r.Old.bodies()
	now, newIsSound := r.New.bodies()
	if !oldIsSound || !newIsSound || len(old) != len(now) {
		return false
	}
	for i := range old {
		if r.Old.BodyOf(old[i]).Text() != r.New.BodyOf(now[i]).Text() {
			r.Bodies = append(r.Bodies, [2]*Member{old[i], now[i]})
		}
	}
	words := func(at source.Span, side int) (kept []source.Span) {
		bodies, s := r.Bodies, newScanner(at.Text())
		for token := s.token(); !token.EOF(); token = s.token() {
			for len(bodies) > 0 && bodies[0][side].Block().At.End <= token.Pos.Offset {
				bodies = bodies[1:]
			}
			if start := token.Pos.Offset; len(bodies) == 0 || start < bodies[0][side].Block().At.Start {
				kept = append(kept, at.File.Span(at.Start+start, at.Start+start+len(token.Value)))
			}
		}
		return kept
	}
	return into.Align(h, words(h.Old, 0), words(h.New, 1))
}

// BodyOf is the place of a member's body.
func (p Placed) BodyOf(m *Member) source.Span { return p.Piece.Span(m.Block().At) }

// bodies lists the members that have one, in order, and reports whether all syntax errors are in them.
func (t *Tree) bodies() (members []*Member, sound bool) {
	errors := 0
	var visit func(list []*Member)
	visit = func(list []*Member) {
		for _, m := range list {
			if m.Namespace != nil && m.Namespace.Body != nil {
				visit(m.Namespace.Body.List)
			}
			if m.Block() != nil && !m.HasUnreadableSignature() {
				members = append(members, m)
				errors += len(m.Block().Errors)
			}
		}
	}
	visit(t.List)
	return members, errors == len(t.Errors)
}
