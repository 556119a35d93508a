package diagram

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"umlls/lang/source"
)

// Scope says which part of something large is drawn. Its zero value is the whole.
type Scope struct {
	// Limit is the most classes or objects, or 0 for all. Enumerations do not count.
	Limit int
	// Around names the class or object in the middle. If it is empty, that is the one written at Cursor.
	Around string
	Cursor source.Span
}

// nearest picks up to limit things: the seeds, and then what is fewest steps from them. It keeps the order of all.
func nearest[T comparable](all, seeds []T, limit int, neighbours func(T) iter.Seq[T]) []T {
	if limit <= 0 || len(all) <= limit {
		return all
	}
	var queue []T
	picked := map[T]bool{}
	visited := 0
	pick := func(things iter.Seq[T]) {
		for thing := range things {
			if len(queue) == limit {
				return
			}
			if !picked[thing] {
				picked[thing] = true
				queue = append(queue, thing)
			}
		}
	}
	spread := func(from []T) {
		for pick(slices.Values(from)); visited < len(queue); visited++ {
			pick(neighbours(queue[visited]))
		}
	}
	spread(seeds)
	for i := 0; len(seeds) == 0 && len(queue) < limit; i++ {
		spread(all[i : i+1])
	}
	return slices.DeleteFunc(slices.Clone(all), func(thing T) bool { return !picked[thing] })
}

// pointer finds, of the things that it is shown, the nearest on a cursor's line, or else the last one before that line.
type pointer[T any] struct {
	cursor, line source.Span
	distance     int
	found        T
}

func pointAt[T any](cursor source.Span) *pointer[T] {
	p := &pointer[T]{cursor: cursor, distance: math.MaxInt}
	if cursor.Known() {
		p.line = cursor.File.Line(cursor.Line())
	}
	return p
}

func (p *pointer[T]) see(at source.Span, thing T) {
	at = at.Outer()
	if !at.Known() || at.File != p.cursor.File || at.Start > p.line.End {
		return
	}
	distance := max(0, at.Start-p.cursor.Start, p.cursor.Start-at.End)
	if at.Start < p.line.Start {
		distance = p.line.End - at.Start
	}
	if distance < p.distance {
		p.distance = distance
		p.found = thing
	}
}

// omit says how much a limit has left out.
func (d *Diagram) omit(shown, total int, nouns string) {
	d.Omitted = total - shown
	if d.Omitted == 0 {
		return
	}
	text := fmt.Sprintf("%d of %d %s", shown, total, nouns)
	if d.Focus != nil {
		text += ", around " + d.Focus.key
	}
	d.Notes = append(d.Notes, Element{Text: text, Mark: Faint})
}

// beyond adds a row that counts the neighbours of a box which are not drawn.
func beyond[T comparable](box *Box, neighbours iter.Seq[T], drawn map[T]*Box) {
	hidden := map[T]bool{}
	for other := range neighbours {
		if drawn[other] == nil {
			hidden[other] = true
		}
	}
	if len(hidden) > 0 {
		row := Element{Text: "… " + source.Count(len(hidden), "more neighbour"), Mark: Faint, At: box.At, Declared: box.Declared}
		box.Sections = append(box.Sections, []Element{row})
	}
}

// maxRows is the most rows of a section under a limit, not counting those that stand out.
const maxRows = 12

// trim drops the rows that are not needed, and the sections that this leaves empty.
func (f *Frame) trim(scope Scope) {
	for _, box := range f.Boxes {
		for i, section := range box.Sections {
			var kept []Element
			dropped := 0
			for _, row := range section {
				switch {
				case row.Mark < Changed && row.optional:
				case row.Mark < Changed && scope.Limit > 0 && len(kept) >= maxRows:
					dropped++
				default:
					kept = append(kept, row)
				}
			}
			if dropped > 0 {
				kept = append(kept, Element{Text: fmt.Sprintf("… %d more", dropped), Mark: Faint, At: box.At, Declared: box.Declared})
			}
			box.Sections[i] = kept
		}
		box.Sections = slices.DeleteFunc(box.Sections, func(section []Element) bool { return len(section) == 0 })
	}
}
