package format

import (
	"cmp"
	"slices"
	"strings"
)

// cell is a word in the middle of a line, with a space before it.
type cell struct {
	index, row int
	// place counts the words before it in its row, and natural is its column without any padding.
	place, natural int
}

// keepAlignment adds spaces where the author lined words up: the like words of neighbouring lines, and the
// trailing comments of a paragraph. They stay lined up, as far left as they can be.
func keepAlignment(words []word, spaces []int) {
	type key struct {
		column  int
		comment bool
	}
	var columns [][]cell
	open := map[key]int{} // the column that a cell would join
	row, place, natural, paragraph := 0, 0, 0, 0
	for i := range words {
		w := &words[i]
		if w.breaks > 0 {
			row, place, natural = row+1, 0, 0
		}
		if w.breaks > 1 {
			paragraph = row
		}
		natural += spaces[i]
		if place > 0 && spaces[i] > 0 && w.blank != "" && !w.EOF() {
			next, at := cell{i, row, place, natural}, key{w.column, w.Type == comment}
			n, joins := open[at]
			if joins {
				above := columns[n][len(columns[n])-1]
				alike := above.row == row-1 && (above.place == place || words[above.index].Value == w.Value)
				joins = above.row >= paragraph && (at.comment || alike)
			}
			if !joins {
				n, columns = len(columns), append(columns, nil)
			}
			open[at], columns[n] = n, append(columns[n], next)
		}
		place, natural = place+1, advance(natural, w.Value)
		if strings.ContainsAny(w.Value, "\r\n") {
			row++
		}
	}
	columns = slices.DeleteFunc(columns, func(column []cell) bool {
		return len(column) == 1 || !slices.ContainsFunc(column, func(c cell) bool {
			return len(words[c.index].blank) > 1 || words[c.index].blank == "\t"
		})
	})
	slices.SortStableFunc(columns, func(a, b []cell) int { return cmp.Compare(words[a[0].index].column, words[b[0].index].column) })
	padding := make([]int, row+1)
	for _, column := range columns {
		target := 0
		for _, c := range column {
			target = max(target, c.natural+padding[c.row])
		}
		for _, c := range column {
			more := target - c.natural - padding[c.row]
			spaces[c.index], padding[c.row] = spaces[c.index]+more, padding[c.row]+more
		}
	}
}
