package comparison_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/analyzers/comparison"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

var seeds = flag.Int("seeds", 3, "how many families of five alike models to compare")

var (
	multiplicities = []string{"*", "*", "0..1", "0..1", "1", "1..*", "0..2"}
	kinds          = []string{"association", "association", "composition", "aggregation"}
	// Neighbours in this list are often alike, or differ in a corner only.
	rules = []string{
		"", "",
		"context Box inv: n <> null", "context Box inv: n >= 0", "context Box inv: n > 0", "context Box inv: not (n <= 0)",
		"context Box inv: n = 1 or n = 0", "context Box inv: big()", "context Box inv: twice = 2",
		"context Box inv: pens->notEmpty()", "context Box inv: pens->size() >= 1", "context Box inv: pens->asSet()->exists(p | p.on)",
		"context Box inv: pens->asSet()->forAll(p | p.on)", "context Pen inv: boxes->notEmpty() implies on", "context Pen inv: on",
		"context Box inv: pens->asSet()->reject(p | p.on)->isEmpty()", "context Pen inv: good()", "context Quill inv: not on",
		"context Pen inv: not oclIsTypeOf(Pen)", "context Pen inv: oclIsKindOf(Quill)",
		"context Pen inv: boxes->size() <= 1", "context Pen inv: boxes->asSet()->forAll(a, b | a = b)", "context Pen inv: boxes->asSet()->isUnique(n)",
		"context Box inv: Box.allInstances()->isUnique(n)", "context a, b : Box inv: a <> b implies a.n <> b.n",
		"context Box inv: inner->excludes(self)", "context Box inv: outer->excludes(self)", "context Box inv: inner->isEmpty()",
		"context Box inv: inner->asSet()->forAll(i | i.n < n)", "context Box inv: outer->asSet()->forAll(o | n < o.n)",
		"context Box inv: inner->asSet()->closure(inner)->excludes(self) and inner->excludes(self)",
		"context Box existential inv: n = 1", "context Box inv: Box.allInstances()->exists(b | b.n = 1)",
	}
)

// genes are the choices that make up a model.
type genes [13]int

func (g genes) text() string {
	pick := func(list []string, gene int) string { return list[g[gene]%len(list)] }
	ends := []string{"Box[" + pick(multiplicities, 0) + "] role boxes", "Pen[" + pick(multiplicities, 1) + "] role pens"}
	if g[2]%2 == 1 {
		slices.Reverse(ends)
	}
	nested := []string{"Box[" + pick(multiplicities[:4], 3) + "] role outer", "Box[" + pick(multiplicities[:4], 4) + "] role inner"}
	if g[5]%4 == 1 {
		slices.Reverse(nested)
	}
	return fmt.Sprintf(`model Desk
class Box attributes n : Integer  twice : Integer derived = n + n operations big() : Boolean = n > %d end
%s Pen attributes on : Boolean operations good() : Boolean = on end
class Quill < Pen operations %s end
%s Holds%d between %s end
%s Nests between %s end
constraints
%s
%s
`, g[6]%2-1, pick([]string{"class", "class", "abstract class"}, 7), pick([]string{"", "good() : Boolean = not on"}, 8),
		pick(kinds, 9), g[2]%3, strings.Join(ends, " "), pick(kinds, 10), strings.Join(nested, " "), pick(rules, 11), pick(rules, 12))
}

func load(t *testing.T, text string) *model.Model {
	t.Helper()
	var report source.Report
	m, _ := use.Load(source.NewFile("m.use", text), nil, &use.Cache{}, &report)
	if m.Faulty {
		t.Fatalf("%s\n%s", report.Diagnostics[0].Message, text)
	}
	return m
}

// populations lists the classes of the objects of each state that is tried.
var populations = [][]string{
	{}, {"Box"}, {"Pen"}, {"Quill"}, {"Box", "Box"}, {"Box", "Pen"}, {"Box", "Quill"}, {"Pen", "Quill"},
	{"Box", "Box", "Pen"}, {"Box", "Pen", "Quill"}, {"Box", "Quill", "Quill"},
}

// nth builds the state of some objects that a number stands for, or gives nil if there are not so many.
func nth(m *model.Model, classes []string, number int) *state.State {
	digit := func(base int) int {
		last := number % base
		number /= base
		return last
	}
	s := state.New()
	for i, name := range classes {
		object := s.Create(m.Type(name).(*model.Class), fmt.Sprint("o", i), source.Span{})
		values := []value.Value{nil, value.False, value.True}
		if name == "Box" {
			values = []value.Value{nil, value.Int(0), value.Int(1)}
		}
		s.Set(object, object.Class.AllAttributes()[0], values[digit(3)], source.Span{})
	}
	for _, box := range s.Extent(m.Type("Box").(*model.Class)).Members {
		for _, partner := range s.Objects() {
			name := map[bool]string{true: "inner", false: "pens"}[partner.Class.Name == "Box"]
			role := box.(*value.Object).Class.Roles(name)[0]
			link := &state.Link{Association: role.Association, Objects: make([]*value.Object, 2)}
			link.Objects[role.From], link.Objects[role.To] = box.(*value.Object), partner
			if digit(2) == 1 {
				s.Insert(link)
			}
		}
	}
	if number > 0 {
		return nil
	}
	return s
}

// census gives, for each state in a fixed order, its number of objects if it is valid, and else -1.
func census(t *testing.T, m *model.Model) (sizes []int) {
	for _, classes := range populations {
		for number := 0; ; number++ {
			s := nth(m, classes, number)
			if s == nil {
				break
			}
			result, err := validate.Check(t.Context(), validate.Job{Model: m, State: s})
			if err != nil {
				t.Fatal(err)
			}
			abstract := slices.ContainsFunc(s.Objects(), func(o *value.Object) bool { return o.Class.Abstract })
			sizes = append(sizes, map[bool]int{true: len(classes), false: -1}[len(result.Diagnostics) == 0 && !abstract])
		}
	}
	return sizes
}

// smallestOnly is the size of the smallest state that is valid in one census and not in another, or math.MaxInt.
func smallestOnly(one, other []int) int {
	smallest := math.MaxInt
	for i, size := range one {
		if size >= 0 && other[i] < 0 {
			smallest = min(smallest, size)
		}
	}
	return smallest
}

func TestComparisonsAgreeWithTryingEverySmallState(t *testing.T) {
	const members = 5
	families := *seeds
	verdicts := map[comparison.Verdict]int{}
	for seed := range uint64(families) {
		random := rand.New(rand.NewPCG(seed, 20))
		var first genes
		for i := range first {
			first[i] = random.IntN(1000)
		}
		var texts []string
		var models []*model.Model
		var censuses [][]int
		for range members {
			changed := first
			changed[random.IntN(len(first))] += 1 + random.IntN(3)
			changed[11+random.IntN(2)] += random.IntN(2)
			texts = append(texts, changed.text())
			models = append(models, load(t, changed.text()))
			censuses = append(censuses, census(t, models[len(models)-1]))
		}
		for i := range members {
			for j := range i {
				result := comparison.Compare(t.Context(), models[i], models[j])
				verdicts[result.Verdict]++
				fewer, more := smallestOnly(censuses[i], censuses[j]), smallestOnly(censuses[j], censuses[i])
				if !shows(result.OnlyReference, fewer) || !shows(result.OnlyOther, more) || result.Mismatches != nil {
					t.Errorf("seed %d: %+v, but the smallest differences have %d and %d objects\n%s\n%s", seed, result, fewer, more, texts[i], texts[j])
				}
			}
		}
	}
	t.Log(verdicts)
	if len(verdicts) < 4 || verdicts[comparison.Equivalent] < families || verdicts[comparison.Unknown] > 2*families {
		t.Errorf("too few pairs are decided, or they are too much alike: %v", verdicts)
	}
}

// shows reports whether the first of some differences has at most so many objects. There may be none if none is known.
func shows(differences []comparison.Difference, objects int) bool {
	return objects == math.MaxInt || len(differences) > 0 && len(differences[0].State.Objects()) <= objects
}
