// Package query answers the questions that a user puts to a snapshot: the value of an expression, the least counts,
// a valid state, what a partial model stands for, and diagrams. Questions are put in OCL, and states are given back as
// SOIL. It must not know the disk, or how a report looks.
package query

import (
	"umlls/analysis/check"
	"umlls/lang/notation"
)

// Questions is what can be asked of a snapshot.
type Questions struct{ *check.Snapshot }

func (s Questions) models() []*notation.Model { return check.All[*notation.Model](s.Snapshot) }

func (s Questions) states() []*notation.State { return check.All[*notation.State](s.Snapshot) }

func (s Questions) partials() []*notation.PartialModels {
	return check.All[*notation.PartialModels](s.Snapshot)
}
