package source

import (
	"slices"
	"sort"
	"strings"
)

// Revision is how two versions of a file differ.
type Revision struct {
	Before, After *File
	// Hunks are in order, and do not touch.
	Hunks []Hunk
}

// Hunk is some text of the older version, and what stands in its place.
type Hunk struct{ Old, New Span }

// The most that Compare takes on.
const (
	maxHunks     = 1000
	maxHunkLines = 64
)

// Compare finds the lines that differ. It gives nil if there are many: it is for a few edits to a long text,
// and passes over the rest as fast as memory can be read.
func Compare(before, after *File) *Revision {
	r := &Revision{Before: before, After: after}
	for old, now := 0, 0; len(r.Hunks) < maxHunks; {
		same := commonPrefix(before.Text[old:], after.Text[now:])
		if old+same == len(before.Text) && now+same == len(after.Text) {
			return r
		}
		same = strings.LastIndexByte(before.Text[old:old+same], '\n') + 1
		old, now = old+same, now+same
		gone, come, found := rejoin(before.Text[old:], after.Text[now:])
		if !found {
			break
		}
		r.Hunks = append(r.Hunks, Hunk{before.Span(old, old+gone), after.Span(now, now+come)})
		old, now = old+gone, now+come
	}
	return nil
}

func commonPrefix(a, b string) (length int) {
	limit := min(len(a), len(b))
	for _, step := range []int{4096, 64, 1} {
		for length+step <= limit && a[length:length+step] == b[length:length+step] {
			length += step
		}
	}
	return length
}

// rejoin finds the fewest lines to skip in two texts, after which they go on alike for three lines or both end.
func rejoin(a, b string) (inA, inB int, found bool) {
	const alike = 3
	starts := func(text string) []int {
		list := []int{0}
		for line := range strings.Lines(text) {
			if list = append(list, list[len(list)-1]+len(line)); len(list) > maxHunkLines+alike {
				break
			}
		}
		return list
	}
	as, bs := starts(a), starts(b)
	for skipped := 1; skipped <= maxHunkLines; skipped++ {
		for i := max(0, skipped-len(bs)+1); i <= skipped && i < len(as); i++ {
			if j := skipped - i; a[as[i]:as[min(i+alike, len(as)-1)]] == b[bs[j]:bs[min(j+alike, len(bs)-1)]] {
				return as[i], bs[j], true
			}
		}
	}
	return 0, 0, false
}

// Covering is the revision with some spans of the older version counted as changed too.
func (r *Revision) Covering(spans ...Span) *Revision {
	parts := slices.Clone(r.Hunks)
	for _, at := range spans {
		parts = append(parts, Hunk{at, at})
	}
	slices.SortStableFunc(parts, func(a, b Hunk) int { return a.Old.Start - b.Old.Start })
	wider, growth := &Revision{Before: r.Before, After: r.After}, 0
	for _, part := range parts {
		if n := len(wider.Hunks); n == 0 || wider.Hunks[n-1].Old.End < part.Old.Start {
			wider.Hunks = append(wider.Hunks, Hunk{part.Old, r.After.Span(part.Old.Start+growth, 0)})
		}
		last := &wider.Hunks[len(wider.Hunks)-1]
		growth += len(part.New.Text()) - len(part.Old.Text())
		last.Old.End = max(last.Old.End, part.Old.End)
		last.New.End = last.Old.End + growth
	}
	return wider
}

// Move gives the place in the newer version for one in the older, and leaves any other as it is. It fails for changed text.
func (r *Revision) Move(at Span) (moved Span, stays bool) {
	if at.File != r.Before {
		return at, true
	}
	next := sort.Search(len(r.Hunks), func(i int) bool { return r.Hunks[i].Old.End > at.Start })
	if next < len(r.Hunks) && r.Hunks[next].Old.Start < max(at.End, at.Start+1) {
		return at, false
	}
	growth := 0
	if next > 0 {
		growth = r.Hunks[next-1].New.End - r.Hunks[next-1].Old.End
	}
	return r.After.Span(at.Start+growth, at.End+growth), true
}

// Carry is Move for the place of a diagnostic. If that is empty it stands for the whole file, or else
// belongs to the text on one of its sides, which must then both stay.
func (r *Revision) Carry(at Span) (moved Span, stays bool) {
	if at.File != r.Before || at.Start < at.End {
		return r.Move(at)
	}
	if at.Start == 0 {
		return r.After.Span(0, 0), true
	}
	moved, stays = r.Move(r.Before.Span(at.Start-1, at.End+1))
	return r.After.Span(moved.Start+1, moved.Start+1), stays
}

// Changed reports whether a place lies in text of the older version that has changed. The end of a text counts as its last part.
func (r *Revision) Changed(at Span) bool {
	if at.File == r.Before && at.Start == len(r.Before.Text) && at.Start > 0 {
		at.Start--
	}
	_, stays := r.Move(at)
	return !stays
}

// Adds reports whether the new text of some hunk has a string in it.
func (r *Revision) Adds(text string) bool {
	return slices.ContainsFunc(r.Hunks, func(hunk Hunk) bool { return strings.Contains(hunk.New.Text(), text) })
}

// Windows widens each hunk to whole declarations, given where each starts and then where the text ends.
// It takes two more on each side, since the words around a declaration decide where it starts and ends.
func (r *Revision) Windows(starts []int) []Hunk {
	const margin = 2
	var whole []Span
	for _, hunk := range r.Hunks {
		first := sort.SearchInts(starts, hunk.Old.Start+1) - 1
		last := sort.SearchInts(starts, hunk.Old.End)
		whole = append(whole, r.Before.Span(starts[max(first-margin, 0)], starts[min(last+margin, len(starts)-1)]))
	}
	return r.Covering(whole...).Hunks
}

// Splitter finds the offset of each declaration in a text, from 0 to the first that is not before a limit,
// or else to the text's end.
type Splitter func(text string, limit int) []int

// Split cuts both sides of a window into declarations, and leaves out those at either end that are the same.
// It gives the rest with the hunk that they fill. It fails if a declaration now runs past the window.
func (h Hunk) Split(split Splitter) (rest Hunk, old, now []Span, ok bool) {
	cut := func(window Span) (pieces []Span, whole bool) {
		starts := split(window.File.Text[window.Start:], window.End-window.Start)
		for i, end := range starts[1:] {
			pieces = append(pieces, window.File.Span(window.Start+starts[i], window.Start+end))
		}
		return pieces, pieces[len(pieces)-1].End == window.End
	}
	old, oldIsWhole := cut(h.Old)
	now, newIsWhole := cut(h.New)
	for min(len(old), len(now)) > 0 && old[0].Text() == now[0].Text() {
		h.Old.Start, h.New.Start = old[0].End, now[0].End
		old, now = old[1:], now[1:]
	}
	for min(len(old), len(now)) > 0 && old[len(old)-1].Text() == now[len(now)-1].Text() {
		h.Old.End, h.New.End = old[len(old)-1].Start, now[len(now)-1].Start
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	return h, old, now, oldIsWhole && newIsWhole
}

// Align adds the part of a hunk that lies between some words which it leaves as they are, and differs.
// It fails unless the two sides have the same words.
func (r *Revision) Align(h Hunk, old, now []Span) bool {
	if !slices.EqualFunc(old, now, func(a, b Span) bool { return a.Text() == b.Text() }) {
		return false
	}
	add := func(between Hunk) {
		if between.Old.Text() != between.New.Text() {
			r.Hunks = append(r.Hunks, between)
		}
	}
	for i := range old {
		add(Hunk{r.Before.Span(h.Old.Start, old[i].Start), r.After.Span(h.New.Start, now[i].Start)})
		h.Old.Start, h.New.Start = old[i].End, now[i].End
	}
	add(h)
	return true
}
