package consistency

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// change is one place of a conflict that could be written differently, in some ways of which the first that works is the smallest.
type change struct {
	// steps ascends, and lists the ways that are worth a trial.
	steps []int64
	// gradual says that the steps between those are ways too.
	gradual bool
	// write gives a fix with no edits for a way that cannot be written.
	write func(step int64) source.Fix
}

// changesOf lists what could be changed in a conflict: its numbers and multiplicities, and then what changes its sense.
func changesOf(members constraints) []change {
	var comparisons []comparison
	var properties []*model.Property
	// The last declared is the likeliest to be new.
	for _, member := range slices.Backward(members) {
		switch {
		case member.Invariant != nil && member.Invariant.Implied == "":
			comparisons = append(comparisons, comparisonsIn(member.Invariant)...)
		case member.Association != nil:
			properties = append(properties, member.Association.Ends...)
		case member.Attribute != nil:
			properties = append(properties, member.Attribute)
		}
	}
	landmarks := landmarksOf(members, properties)
	var changes []change
	for _, c := range comparisons {
		changes = append(changes, c.numberChanges(landmarks)...)
	}
	for _, property := range properties {
		changes = append(changes, widenings(property, landmarks)...)
	}
	for _, c := range comparisons {
		changes = append(changes, c.literalChanges(comparisons)...)
		changes = append(changes, c.operatorChange())
	}
	return changes
}

// landmarksOf lists the numbers in a conflict. The nearest value that ends it is mostly at or beside one of them.
func landmarksOf(members constraints, properties []*model.Property) []float64 {
	found := constraint.Set[float64]{}
	found.Add(0)
	for _, member := range members {
		if member.Invariant == nil {
			continue
		}
		for _, code := range expr.Reach(member.Invariant.Code) {
			expr.Walk(code.Expr, func(e expr.Expr) {
				if n, isNumber := numberAt(e); isNumber {
					found.Add(n)
				}
			})
		}
	}
	for _, property := range properties {
		for _, interval := range property.Multiplicity {
			found.Add(float64(interval.Lower))
			if interval.Upper != model.Many {
				found.Add(float64(interval.Upper))
			}
		}
	}
	return found.List
}

// maxLandmarkSteps bounds the trials of one number in one direction, before the far ones.
const maxLandmarkSteps = 6

// stepsTowards lists how far to move a number, in some unit that also gives the direction: by one, to each landmark
// and just past it, and as far as all of them added up or the largest two multiplied.
func stepsTowards(from, unit float64, landmarks []float64) []int64 {
	near := map[int64]bool{1: true}
	sizes := []float64{1, 1}
	sum := 1.0
	for _, landmark := range landmarks {
		if distance := int64(math.Round((landmark - from) / unit)); distance > 0 {
			near[distance] = true
			near[distance+1] = true
		}
		sizes = append(sizes, math.Abs(landmark))
		sum += math.Abs(landmark)
	}
	slices.Sort(sizes)
	steps := slices.Sorted(maps.Keys(near))
	steps = steps[:min(len(steps), maxLandmarkSteps)]
	for _, far := range []float64{sum, sum + sizes[len(sizes)-1]*sizes[len(sizes)-2]} {
		if distance := far / math.Abs(unit); distance < maxExact && int64(distance) > steps[len(steps)-1] {
			steps = append(steps, int64(distance))
		}
	}
	return steps
}

// widenings lowers the lower bound of a multiplicity, and raises its upper one.
func widenings(property *model.Property, landmarks []float64) (changes []change) {
	if len(property.Multiplicity) != 1 || !property.MultiplicityAt.Known() {
		return nil
	}
	lower, upper := property.Multiplicity.Lower(), property.Multiplicity.Upper()
	if lower > 0 {
		steps := slices.DeleteFunc(stepsTowards(float64(lower), -1, landmarks), func(step int64) bool { return step > int64(lower) })
		changes = append(changes, change{steps, true, func(step int64) source.Fix {
			return multiplicityFix(property, model.Multiplicity{{Lower: lower - int(step), Upper: upper}})
		}})
	}
	if upper != model.Many {
		changes = append(changes, change{stepsTowards(float64(upper), 1, landmarks), true, func(step int64) source.Fix {
			return multiplicityFix(property, model.Multiplicity{{Lower: lower, Upper: upper + int(step)}})
		}})
	}
	return changes
}

// multiplicityFix has no edits where the notation cannot say the change.
func multiplicityFix(property *model.Property, to model.Multiplicity) source.Fix {
	fix := source.Fix{Title: fmt.Sprintf("Change the multiplicity of %s from %s to %s", property.FullName(), property.Multiplicity, to)}
	switch at := property.MultiplicityAt; {
	case property.SetMultiplicity != nil:
		fix.Edits = property.SetMultiplicity(to)
	case at.Start == at.End:
		fix.Edits = []source.Edit{{Span: at, Text: "[" + to.String() + "]"}}
	default:
		fix.Edits = []source.Edit{{Span: at, Text: to.String()}}
	}
	return fix
}
