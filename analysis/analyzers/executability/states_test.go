package executability_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

const wholesAndParts = "wholes and parts"

// faults names the constraints that a state breaks, once for each object. One that cannot be evaluated has no name.
func faults(t *testing.T, m *model.Model, s *state.State) []string {
	result, err := validate.Check(t.Context(), validate.Job{Model: m, State: s})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, d := range result.Diagnostics {
		switch d.Code {
		case source.NotEvaluable:
			d.Subject = ""
		case source.CompositionViolated:
			d.Subject = wholesAndParts
		}
		names = append(names, d.Subject)
	}
	return names
}

// holds reports whether some code, which may be nil, is true.
func holds(e *eval.Evaluator, code *model.Code, inputs ...value.Value) bool {
	var result value.Value
	return code == nil || e.Try(func() { result = e.Run(code, inputs...) }) == nil && result == value.True
}

// size is the number of objects in a state.
type size struct{ boxes, items int }

var sizes = []size{{1, 0}, {1, 2}, {1, 7}, {2, 0}, {2, 2}, {2, 8}, {3, 1}, {3, 4}, {4, 4}, {5, 0}, {6, 6}}

// validStates lists valid states of each size. It walks by changing one choice at a time, and seldom to more faults.
func validStates(t *testing.T, m *model.Model, random *rand.Rand) (valid []*state.State) {
	for _, size := range sizes {
		options := size.options(m)
		chosen := make([]int, len(options))
		seen := map[string]bool{}
		fewest := len(faults(t, m, size.state(m, chosen)))
		for step := 0; step < 12**perSize && len(seen) < *perSize; step++ {
			next := slices.Clone(chosen)
			for range 1 + random.IntN(3) {
				i := random.IntN(len(options))
				next[i] = options[i][random.IntN(len(options[i]))]
			}
			s := size.state(m, next)
			count := len(faults(t, m, s))
			if count <= fewest || random.IntN(20) == 0 {
				chosen = next
				fewest = count
			}
			if key := fmt.Sprint(next); count == 0 && !seen[key] && random.IntN(1+len(options)/10) == 0 {
				seen[key] = true
				valid = append(valid, s)
			}
		}
	}
	return valid
}

// options lists the values for each choice that makes a state: each box's class, value and machine state,
// then the number of links between each two boxes, then each item's holder and value.
func (z size) options(m *model.Model) [][]int {
	links := []int{0, 1}
	if m.AssociationsByName["Next"].Repeats() {
		links = []int{0, 0, 1, 1, 2, 3}
	}
	return slices.Concat(
		slices.Repeat([][]int{{0, 1}, {-1, 0, 1, 1, 2, 3}, {0, 1}}, z.boxes),
		slices.Repeat([][]int{links}, z.boxes*z.boxes),
		slices.Repeat([][]int{[]int{0, 1, 2, 3, 4, 5, 6}[:z.boxes+1], {-1, 0, 1, 1, 2}}, z.items),
	)
}

func (z size) state(m *model.Model, chosen []int) *state.State {
	s := state.New()
	next := func() int {
		first := chosen[0]
		chosen = chosen[1:]
		return first
	}
	link := func(association string, ends ...*value.Object) {
		made := &state.Link{Association: m.AssociationsByName[association], Objects: ends}
		if class := made.Association.Class; class != nil {
			made.Object = s.Create(class, ends[0].Name+ends[1].Name, class.At)
		}
		s.Insert(made)
	}
	boxes := make([]*value.Object, z.boxes)
	for i := range boxes {
		class := classOf(m, []string{"Box", "Crate"}[next()])
		boxes[i] = s.Create(class, fmt.Sprint("b", i), class.At)
		s.Set(boxes[i], class.Attribute("x"), value.Int(next()), source.Span{})
		current := 1 + next()
		for _, machine := range classOf(m, "Box").Machines {
			s.EnterState(boxes[i], machine.States[current])
		}
	}
	for i := range z.boxes * z.boxes {
		for range next() {
			link("Next", boxes[i/z.boxes], boxes[i%z.boxes])
		}
	}
	for i := range z.items {
		class := classOf(m, "Item")
		item := s.Create(class, fmt.Sprint("i", i), class.At)
		if holder := next(); holder > 0 {
			link("Holds", boxes[holder-1], item)
		}
		s.Set(item, class.Attribute("w"), value.Int(next()), source.Span{})
	}
	return s
}

func classOf(m *model.Model, name string) *model.Class { return m.Type(name).(*model.Class) }

// dump writes a state out, so that equal states give equal texts.
func dump(s *state.State) string {
	var facts []string
	for _, object := range s.Objects() {
		for _, class := range s.Classes(object) {
			facts = append(facts, object.Name+":"+class.Name)
		}
		for _, current := range s.MachineStates(object) {
			facts = append(facts, object.Name+"@"+current.Name)
		}
		for _, cell := range s.Cells(object) {
			if cell.Value != nil {
				facts = append(facts, object.Name+"."+cell.Property.Name+"="+value.Format(cell.Value))
			}
			for _, link := range cell.Links {
				if cell.Property.Index == 0 {
					facts = append(facts, link.Association.Name+"("+link.Objects[0].Name+","+link.Objects[1].Name+")")
				}
			}
		}
	}
	slices.Sort(facts)
	return strings.Join(facts, " ")
}
