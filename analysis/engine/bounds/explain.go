package bounds

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// explain words a conflict's argument: as a chain if it is one, and else rule by rule.
func (c *Conflict) explain(rules []*rule) {
	var claims []string
	for _, r := range rules {
		c.Steps = append(c.Steps, source.Step{Code: strings.Join(constraint.Titles(r.members), ", "), Text: r.why() + ", so " + r.claim()})
		claim := r.claim()
		if r.terms == nil || len(rules) == 1 && r.countsTwice() {
			claims = append(claims, r.why())
		} else if !slices.Contains(claims, claim) {
			claims = append(claims, claim)
		}
	}
	var subclasses constraint.Set[*model.Class]
	for _, member := range c.Members {
		if member.Sub != nil {
			text := "each " + member.Sub.Name + " counts as " + source.WithArticle(member.Super.Name)
			c.Steps = append(c.Steps, source.Step{Code: member.Name(), Text: text})
			subclasses.Add(member.Sub)
		}
	}
	classes := mentioned(rules)
	for _, class := range classes {
		var below []string
		for _, other := range classes {
			if len(class.Subs) > 0 && other != class && other.Is(class) && (subclasses.Has(other) || class.Abstract) {
				below = append(below, other.Name)
			}
		}
		if class.Abstract && len(below) >= len(class.Subs) {
			claims = append(claims, "the "+class.Name+" objects are just those of "+source.List(below, "and", 5))
		} else if len(below) > 0 {
			claims = append(claims, "the "+class.Name+" objects include those of "+source.List(below, "and", 5))
		}
	}
	c.Reason = chain(rules)
	if c.Reason == "" {
		if len(claims) > 6 {
			claims = append(claims[:5], fmt.Sprintf("and %d more", len(claims)-5))
		}
		c.Reason = strings.Join(claims, "; ")
	}
}

// countsTwice reports whether a class stands on both sides of a rule, whose claim then reads like a riddle.
func (r *rule) countsTwice() bool { return len(mentioned([]*rule{r})) < len(r.terms) }

// ratio reads a rule as "every per objects of from need count of to".
type ratio struct {
	from, to   *model.Class
	per, count int64
}

func (r *rule) ratio() (ratio, bool) {
	if len(r.terms) != 2 || r.bound != 0 || r.modulus != 0 {
		return ratio{}, false
	}
	more, less := r.terms[0], r.terms[1]
	if more.factor < less.factor {
		more, less = less, more
	}
	if more.factor <= 0 || less.factor >= 0 {
		return ratio{}, false
	}
	reduced := big.NewRat(-less.factor, more.factor)
	return ratio{less.class, more.class, reduced.Denom().Int64(), reduced.Num().Int64()}, true
}

func needs(count *big.Int, class *model.Class) string {
	if count.IsInt64() && count.Int64() == 1 {
		return "each " + class.Name + " needs"
	}
	return fmt.Sprintf("every %s %s need", count, class.Name)
}

func (r *rule) claim() string {
	if step, ok := r.ratio(); ok {
		return fmt.Sprintf("%s %d %s", needs(big.NewInt(step.per), step.from), step.count, step.to.Name)
	}
	var when []string
	for _, class := range r.when {
		when = append(when, class.Name)
	}
	if r.terms == nil {
		return "there is no " + source.List(when, "or", 4)
	}
	condition := ""
	if len(when) > 0 {
		condition = "with any " + source.List(when, "and", 4) + ", "
	}
	switch only := r.terms[0]; {
	case r.modulus != 0:
		return fmt.Sprintf("%s%s is %d modulo %d", condition, spell(r.terms, 1, 0), r.bound, r.modulus)
	case len(r.terms) == 1 && only.factor == 1:
		return fmt.Sprintf("%sthere must be at least %d %s", condition, r.bound, only.class.Name)
	case len(r.terms) == 1 && only.factor == -1:
		return fmt.Sprintf("%sthere can be at most %d %s", condition, -r.bound, only.class.Name)
	}
	sides := [2][]term{}
	for _, t := range r.terms {
		side := map[bool]int{true: 0, false: 1}[t.factor > 0]
		sides[side] = append(sides[side], t)
	}
	return condition + spell(sides[0], 1, max(-r.bound, 0)) + " is at least " + spell(sides[1], -1, max(r.bound, 0))
}

// spell writes a sum, in which a class's name stands for the number of its objects.
func spell(terms []term, sign, constant int64) string {
	var parts []string
	for _, t := range terms {
		part := "the number of " + t.class.Name
		if factor := t.factor * sign; factor != 1 {
			part = fmt.Sprintf("%d times %s", factor, part)
		}
		parts = append(parts, part)
	}
	if constant != 0 || parts == nil {
		parts = append(parts, fmt.Sprint(constant))
	}
	return strings.Join(parts, " plus ")
}

// A chain is tried from so many of its steps, and so many are spelt out at each of its ends.
const maxChainStarts, chainEnds = 20, 5

// chain words rules that lead in a circle back to more objects than they started with, or gives "".
func chain(rules []*rule) string {
	var steps []ratio
	for _, r := range rules {
		if step, ok := r.ratio(); ok {
			steps = append(steps, step)
		} else if len(r.terms) != 1 || r.terms[0].factor != 1 {
			return ""
		}
	}
	best := ""
	bestStart := new(big.Int)
	for first := range min(len(steps), maxChainStarts) {
		if text, start := chainFrom(steps, first); text != "" && (best == "" || start.Cmp(bestStart) < 0) {
			best = text
			bestStart = start
		}
	}
	return best
}

// chainFrom follows all the steps from one of them. start is the fewest objects with which every number on the way is whole.
func chainFrom(steps []ratio, first int) (text string, start *big.Int) {
	path := []ratio{steps[first]}
	rest := slices.Delete(slices.Clone(steps), first, first+1)
	for len(rest) > 0 {
		reached := path[len(path)-1].to
		next := slices.IndexFunc(rest, func(step ratio) bool { return step.from == reached })
		if next < 0 {
			next = slices.IndexFunc(rest, func(step ratio) bool { return reached.Is(step.from) })
		}
		if next < 0 {
			return "", nil
		}
		path = append(path, rest[next])
		rest = slices.Delete(rest, next, next+1)
	}
	start = big.NewInt(1)
	amounts := []*big.Rat{big.NewRat(1, 1)}
	for i, step := range path {
		amount := new(big.Rat).Mul(amounts[i], big.NewRat(step.count, step.per))
		amounts = append(amounts, amount)
		start.Mul(start, new(big.Rat).Mul(amount, new(big.Rat).SetInt(start)).Denom())
	}
	if !path[len(path)-1].to.Is(path[0].from) || amounts[len(path)].Cmp(amounts[0]) <= 0 {
		return "", nil
	}
	text = needs(start, path[0].from)
	for i, step := range path {
		amount := new(big.Rat).Mul(amounts[i+1], new(big.Rat).SetInt(start)).Num()
		if skipped := len(path) - 2*chainEnds; skipped > 1 && i >= chainEnds && i < chainEnds+skipped {
			if i == chainEnds {
				text += fmt.Sprintf(", through %d more classes,", skipped)
			}
			continue
		}
		text += fmt.Sprintf(" %s %s", amount, step.to.Name)
		onward := path[(i+1)%len(path)].from
		if onward != step.to {
			text += " (so " + amount.String() + " " + onward.Name + ")"
		}
		if i < len(path)-1 {
			text += map[bool]string{true: ", which needs", false: ", which need"}[amount.Cmp(big.NewInt(1)) == 0]
		}
	}
	return text + ", and so on without end", start
}
