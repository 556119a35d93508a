package consistency

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// measure is a number that each object of a class has.
type measure struct {
	class *model.Class
	feature
}

// rung is a guess that for each object of one measure's class, some object of another's has a value that is as far or
// further in a direction.
type rung struct {
	from, to *summit
	origin   *model.Invariant
	// weak and strict hold the lemmas that have been tried, and nil for one that failed.
	tried map[bool]*lemma
}

// summit stands for the greatest value of a measure in a state or, if it falls, for the least.
type summit struct {
	measure
	falls bool
	rungs []*rung
}

// ladder is the rungs that the comparisons in some invariants suggest.
type ladder struct {
	*premises
	summits map[summitKey]*summit
	// alike lists the summits of each feature, in the order in which they came.
	alike map[summitKey][]*summit
	// along holds the rungs that lead the way an invariant navigates, and against the others, which take more constraints.
	along, against []*rung
}

type summitKey struct {
	measure
	falls bool
}

// maxFailedRungs bounds the lemmas that one search tries in vain.
const maxFailedRungs = 60

// endlessRise looks for a circle of rungs, one of which is strict.
//
// Principle: finitely many numbers have a greatest. If the class at the start of a rung has an object, so has that at
// its end, and the greatest value there is at least as great. Round the circle, a greatest value would exceed itself.
func (p *premises) endlessRise() *argument {
	l := &ladder{premises: p, summits: map[summitKey]*summit{}, alike: map[summitKey][]*summit{}}
	for _, invariant := range p.suspects {
		l.addComparisons(invariant)
	}
	failures := 0
	for _, first := range slices.Concat(l.along, l.against) {
		for failures < maxFailedRungs && p.ctx.Err() == nil {
			circle := circleFrom(first)
			if circle == nil {
				break
			}
			if !l.holds(first, true) {
				// A rung that is only weak is no reason to stop: a long circle may have just one that is strict.
				if !l.holds(first, false) {
					failures++
				}
				break
			}
			if !slices.ContainsFunc(circle[1:], func(r *rung) bool { return !l.holds(r, false) }) {
				return riseAlong(circle)
			}
			failures++
		}
	}
	return nil
}

// reading is a measure as a comparison reads it.
type reading struct {
	measure
	object expr.Expr
}

// readingsIn lists the measures that some arithmetic is made of.
func readingsIn(e expr.Expr) (readings []reading) {
	if f, object := featureAt(e); object != nil {
		if t := f.valueType(); t == model.Integer || t == model.Real {
			return []reading{{measure{model.ObjectClass(object.Type()), f}, object}}
		}
		return nil
	}
	if apply, ok := e.(*expr.Apply); ok && (apply.Op.OnNumbers() || apply.Op.Compares()) {
		for _, argument := range apply.Arguments {
			readings = append(readings, readingsIn(argument)...)
		}
	}
	return readings
}

func (l *ladder) addComparisons(invariant *model.Invariant) {
	required := map[expr.Expr]bool{}
	markRequired(invariant.Code.Expr, required)
	walkReached(invariant, func(e expr.Expr) {
		comparison, ok := e.(*expr.Apply)
		if !ok || !comparison.Op.Compares() || comparison.Op == expr.NotEqual {
			return
		}
		readings := readingsIn(comparison)
		// Where two measures alone are ordered, the text says which way the value goes.
		_, left := featureAt(comparison.Arguments[0])
		_, right := featureAt(comparison.Arguments[1])
		plain := required[e] && left != nil && right != nil && comparison.Op != expr.Equal
		firstIsGreater := comparison.Op == expr.Greater || comparison.Op == expr.GreaterOrEqual
		for i, from := range readings {
			for j, to := range readings {
				if v := variableAt(from.object); i == j || v != nil && v == variableAt(to.object) && from.same(to.feature) {
					continue
				}
				for _, falls := range []bool{false, true} {
					if !plain || falls == (firstIsGreater == (i == 0)) {
						l.addRungs(from, to, falls, invariant)
					}
				}
			}
		}
	})
}

func (l *ladder) addRungs(from, to reading, falls bool, origin *model.Invariant) {
	start, target := l.summit(from.measure, falls, origin), l.summit(to.measure, falls, origin)
	along := variableAt(from.object) != nil
	l.addRung(start, target, along, origin)
	// The chain may stay within the subclass. Or each subclass has an invariant of its own, and together they cover the class.
	if from.same(to.feature) && from.class.Is(to.class) {
		l.addRung(start, start, along, origin)
		l.addRung(target, target, along, origin)
	}
}

func (l *ladder) addRung(from, to *summit, along bool, origin *model.Invariant) {
	if slices.ContainsFunc(from.rungs, func(r *rung) bool { return r.to == to }) {
		return
	}
	r := &rung{from: from, to: to, origin: origin, tried: map[bool]*lemma{}}
	from.rungs = append(from.rungs, r)
	if along {
		l.along = append(l.along, r)
	} else {
		l.against = append(l.against, r)
	}
}

// summit also leads from a subclass to its superclass, of which its objects are objects too.
func (l *ladder) summit(m measure, falls bool, origin *model.Invariant) *summit {
	key := summitKey{measure{m.class, m.identity()}, falls}
	if known := l.summits[key]; known != nil {
		return known
	}
	s := &summit{measure: m, falls: falls}
	l.summits[key] = s
	key.class = nil
	for _, other := range l.alike[key] {
		if s.class.Is(other.class) {
			l.addRung(s, other, false, origin)
		} else if other.class.Is(s.class) {
			l.addRung(other, s, false, origin)
		}
	}
	l.alike[key] = append(l.alike[key], s)
	return s
}

func (r *rung) failed() bool {
	weak, tried := r.tried[false]
	return tried && weak == nil
}

// circleFrom gives a shortest circle that starts with a rung and has none that failed, or nil.
func circleFrom(first *rung) []*rung {
	reachedBy := map[*summit]*rung{first.to: first}
	for queue := []*summit{first.to}; len(queue) > 0 && reachedBy[first.from] == nil; queue = queue[1:] {
		for _, r := range queue[0].rungs {
			if reachedBy[r.to] == nil && !r.failed() {
				reachedBy[r.to] = r
				queue = append(queue, r.to)
			}
		}
	}
	if reachedBy[first.from] == nil || first.failed() {
		return nil
	}
	circle := []*rung{reachedBy[first.from]}
	for last := circle[0]; last != first; circle = append(circle, last) {
		last = reachedBy[last.from]
	}
	slices.Reverse(circle)
	return circle
}

// holds proves a rung. A comparison is true only of defined values, so the lemma also says that both are.
func (l *ladder) holds(r *rung, strict bool) bool {
	if known, tried := r.tried[strict]; tried {
		return known != nil
	}
	p := phrasingFor(r.origin)
	self, other := p.variable(r.from.class), p.variable(r.to.class)
	lower, higher := p.feature(r.from.feature, self), p.feature(r.to.feature, other)
	if r.from.falls {
		lower, higher = higher, lower
	}
	op := expr.LessOrEqual
	if strict {
		op = expr.Less
	}
	someIsFurther := p.quantified(expr.Exists, p.all(r.to.class), p.test(op, lower, higher), other)
	r.tried[strict] = nil
	if proved, ok := l.establish(p.claim(r.from.class, self, someIsFurther)); ok {
		r.tried[strict] = &proved
	}
	return r.tried[strict] != nil
}

// maxRungsSpelt is how many rungs of a circle a message spells out.
const maxRungsSpelt = 3

// riseAlong words a circle whose first rung is strict.
func riseAlong(circle []*rung) *argument {
	found := &argument{}
	var dead constraint.Set[*model.Class]
	start := circle[0].from
	further, asFar, furthest := "higher", "at least as high", "highest"
	if start.falls {
		further, asFar, furthest = "lower", "at least as low", "lowest"
	}
	second := circle[0].to
	text := fmt.Sprintf("each %s needs %s with a %s %s", start.class.Name, source.WithArticle(second.class), further, second.name())
	if start.name() != second.name() {
		text += " than its " + start.name()
	}
	for i, r := range circle {
		found.lemmas = append(found.lemmas, *r.tried[i == 0])
		dead.Add(r.from.class)
		switch {
		case i == 0:
		case r.from.class.Is(r.to.class) && r.from.same(r.to.feature):
			text += ", which is " + source.WithArticle(r.to.class)
		case i < maxRungsSpelt || i == len(circle)-1:
			text += fmt.Sprintf(", which needs %s whose %s is %s", source.WithArticle(r.to.class), r.to.name(), asFar)
		case i == maxRungsSpelt:
			text += ", and so on up to " + source.WithArticle(circle[len(circle)-1].from.class)
		}
	}
	found.dead = dead.List
	found.reason = fmt.Sprintf("%s, but among finitely many %s objects one has the %s %s", text, start.class.Name, furthest, start.name())
	return found
}
