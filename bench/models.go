package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// catalogue is a class model that is built around one population, and so is consistent.
type catalogue struct {
	*rand.Rand
	// super is -1 for a class with none. population counts subclasses too, and price is what each of a class's objects costs.
	super, population, price []int
	ties                     []tie
	invariants               []string
}

// tie is an association: each object of one class has from least to most of the other. A most of 0 means any number.
type tie struct {
	class, least, most [2]int
}

func newCatalogue(classes, associations, invariants int) *catalogue {
	c := &catalogue{Rand: rand.New(rand.NewPCG(1, 2)), population: make([]int, classes)}
	for i := range classes {
		c.super = append(c.super, -1)
		c.price = append(c.price, 50+c.IntN(900))
		if i > 0 && c.IntN(4) == 0 {
			c.super[i] = c.IntN(i)
		}
		own := 1 + c.IntN(4)
		for class := i; class >= 0; class = c.super[class] {
			c.population[class] += own
		}
	}
	for range associations {
		from := c.IntN(classes)
		c.ties = append(c.ties, c.fitting(from, (from+1+c.IntN(classes-1))%classes))
	}
	for n := range invariants {
		c.invariants = append(c.invariants, c.invariant(n))
	}
	return c
}

// fitting gives multiplicities that allow links which are spread evenly over the population.
func (c *catalogue) fitting(from, to int) tie {
	t := tie{class: [2]int{from, to}}
	links := c.population[t.class[c.IntN(2)]]
	for end := range 2 {
		holders := c.population[t.class[1-end]]
		if c.IntN(3) == 0 {
			t.least[end] = min(links/holders, 1+c.IntN(2)*links)
		}
		if c.IntN(5) < 2 {
			t.most[end] = (links+holders-1)/holders + c.IntN(4)/3
		}
	}
	return t
}

func (c *catalogue) invariant(n int) string {
	index := c.IntN(len(c.ties))
	t := c.ties[index]
	own, far := t.class[0], t.class[1]
	const priced = "self.price%d > %d and (self.sold%[1]d implies self.price%[1]d <= %[3]d)"
	body := fmt.Sprintf(priced, own, c.price[own]-9, c.price[own]+20)
	if t.most[1] != 1 && c.IntN(2) == 0 {
		body = fmt.Sprintf("self.to%d->forAll(x | x.price%d >= %d)", index, far, c.price[far]-3)
	}
	return fmt.Sprintf("context K%d inv rule%d: %s", own, n, body)
}

// addRing adds a chain of one-to-one associations, and one that needs the first class to have twice the objects of the last.
// It gives that one's name.
func (c *catalogue) addRing() string {
	var ring []int
	for class := len(c.population) / 2; len(ring) < 5; class++ {
		if c.population[class] == 2 {
			ring = append(ring, class)
		}
	}
	for i, class := range ring[1:] {
		c.ties = append(c.ties, tie{[2]int{ring[i], class}, [2]int{1, 1}, [2]int{1, 1}})
	}
	c.ties = append(c.ties, tie{[2]int{ring[len(ring)-1], ring[0]}, [2]int{1, 2}, [2]int{1, 2}})
	return fmt.Sprint("T", len(c.ties)-1)
}

// addClashes adds three pairs of invariants that contradict each other, and gives each pair's names.
func (c *catalogue) addClashes() (pairs []string) {
	for i := range 3 {
		class := (2*i + 1) * len(c.super) / 7
		const clash = "context K%d inv empty: self.stock%[1]d < 1\ncontext K%[1]d inv full: self.stock%[1]d > 5"
		c.invariants = append(c.invariants, fmt.Sprintf(clash, class))
		pairs = append(pairs, fmt.Sprintf("K%d::empty K%[1]d::full", class))
	}
	return pairs
}

func (c *catalogue) use() string {
	text := &strings.Builder{}
	text.WriteString("model Catalogue\n")
	for class, super := range c.super {
		fmt.Fprintf(text, "class K%d", class)
		if super >= 0 {
			fmt.Fprintf(text, " < K%d", super)
		}
		fmt.Fprintf(text, "\nattributes\n  price%d : Integer\n  stock%[1]d : Integer\n  sold%[1]d : Boolean\nend\n", class)
	}
	for i, t := range c.ties {
		fmt.Fprintf(text, "association T%d between\n", i)
		for end, role := range []string{"from", "to"} {
			most := "*"
			if t.most[end] > 0 {
				most = fmt.Sprint(t.most[end])
			}
			fmt.Fprintf(text, "  K%d[%d..%s] role %s%d\n", t.class[end], t.least[end], most, role, i)
		}
		text.WriteString("end\n")
	}
	return text.String() + "constraints\n" + strings.Join(c.invariants, "\n") + "\n"
}

// inequality says that a weighted sum of the classes' counts is at least a bound.
type inequality struct {
	factors [][2]int // the factor, and the class
	bound   int
}

// inequalities lists, in groups, what the counts must meet: first for each class, then for each association,
// after Soeken, Wille and Drechsler.
func (c *catalogue) inequalities() [][]inequality {
	groups := make([][]inequality, len(c.super))
	for class, super := range c.super {
		groups[class] = []inequality{{[][2]int{{1, class}}, 0}, {[][2]int{{1, class}}, 1}}
		if super >= 0 {
			groups[super][0].factors = append(groups[super][0].factors, [2]int{-1, class})
		}
	}
	for _, t := range c.ties {
		var group []inequality
		for end := range 2 {
			group = append(group, inequality{[][2]int{{1, t.class[end]}}, t.least[end]})
			if most := t.most[1-end]; most > 0 {
				group = append(group, inequality{[][2]int{{most, t.class[end]}, {-t.least[end], t.class[1-end]}}, 0})
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// smt asks z3 for counts, or for the associations that rule them out. Unlike umlls it is not asked for the least ones.
func (c *catalogue) smt() string {
	text := &strings.Builder{}
	text.WriteString("(set-option :produce-unsat-cores true)\n(set-logic QF_LIA)\n")
	for class := range c.super {
		fmt.Fprintf(text, "(declare-fun k%d () Int)\n", class)
	}
	for i, group := range c.inequalities() {
		formula := "(and"
		for _, q := range group {
			left, right := "(+ 0", fmt.Sprint("(+ ", q.bound)
			for _, term := range q.factors {
				side := map[bool]*string{true: &left, false: &right}[term[0] > 0]
				*side += fmt.Sprintf(" (* %d k%d)", max(term[0], -term[0]), term[1])
			}
			formula += fmt.Sprintf(" (>= %s) %s))", left, right)
		}
		formula += ")"
		if i >= len(c.super) {
			formula = fmt.Sprintf("(! %s :named T%d)", formula, i-len(c.super))
		}
		fmt.Fprintf(text, "(assert %s)\n", formula)
	}
	return text.String() + "(check-sat)\n"
}

// allows reports whether some counts meet all inequalities, and are nowhere above the population, as the least ones cannot be.
func (c *catalogue) allows(counts map[string]int) bool {
	for class, most := range c.population {
		if counts[fmt.Sprint("K", class)] > most {
			return false
		}
	}
	for _, group := range c.inequalities() {
		for _, q := range group {
			sum := 0
			for _, term := range q.factors {
				sum += term[0] * counts[fmt.Sprint("K", term[1])]
			}
			if sum < q.bound {
				return false
			}
		}
	}
	return true
}
