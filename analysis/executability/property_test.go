package executability_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/eval"
	"umlls/analysis/executability"
	"umlls/analysis/interpret"
	"umlls/analysis/validate"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/state"
	"umlls/lang/value"
)

var (
	seeds     = flag.Int("seeds", 8, "how many random models to try")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first random model")
	perSize   = flag.Int("states", 48, "how many valid states of each size to start from: 48 is all with one box, and 5200 all with two")
)

// TestVerdictsAgreeWithEveryRun runs random operations from small states, with every choice of arguments.
func TestVerdictsAgreeWithEveryRun(t *testing.T) {
	seen := map[executability.Verdict]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		text, sheet := generator{random, seed%2 == 1}.model()
		m := load(t, text, sheet)
		states := validStates(t, m, random)
		for _, op := range m.Operations() {
			result := executability.Check(t.Context(), m, op, nil)
			seen[result.Verdict]++
			if result.Verdict == executability.Unknown {
				t.Logf("seed %d: %s is unknown, because %s", seed, op.Name, result.Reason)
			}
			if wrong := refute(t, m, op, result, states); wrong != "" {
				t.Errorf("seed %d: %s is %s, but %s\n%s\n%s", seed, op.Name, result.Verdict, wrong, text, sheet)
			}
		}
	}
	t.Log(seen)
	if seen[executability.Strong] == 0 || seen[executability.Weak] == 0 || seen[executability.NonExecutable] == 0 {
		t.Errorf("the models do not give every verdict: %v", seen)
	}
}

// refute looks for a run that a result denies.
func refute(t *testing.T, m *model.Model, op *model.Operation, result executability.Result, states []*state.State) string {
	if result.Verdict == executability.Unknown || result.Verdict == executability.None {
		return ""
	}
	unconditional := *op
	unconditional.Post = nil
	for _, before := range states {
		for inputs := range eval.Combinations(inputsIn(m, op, before)) {
			outcome, err := interpret.Replay(t.Context(), before, &unconditional, inputs[0], inputs[1:])
			if err != nil {
				continue
			}
			broken := faults(t, m, outcome.State)
			e := eval.New(t.Context(), outcome.State)
			e.Before = func() *state.State { return before }
			for _, post := range op.Post {
				if e.Try(func() {
					if e.Run(post.Code, inputs...) != value.True {
						broken = append(broken, op.FullName()+"::"+post.Name)
					}
				}) != nil {
					broken = append(broken, "")
				}
			}
			for _, name := range broken {
				reported := func(f executability.Finding) bool {
					return f.Constraint.Name() == name || name == wholesAndParts && f.Constraint.Parts != nil
				}
				if result.Verdict == executability.Strong || name != "" && !slices.ContainsFunc(result.Findings, reported) {
					return fmt.Sprintf("%v breaks %q from %s", inputs, name, dump(before))
				}
			}
			if result.Verdict == executability.NonExecutable && len(broken) == 0 && dump(before) != dump(outcome.State) {
				return fmt.Sprintf("%v is a good run from %s", inputs, dump(before))
			}
		}
	}
	return ""
}

func inputsIn(m *model.Model, op *model.Operation, s *state.State) [][]value.Value {
	boxes := s.Extent(m.Type("Box").(*model.Class)).Members
	items := append([]value.Value{nil}, s.Extent(m.Type("Item").(*model.Class)).Members...)
	// The objects are alike but for what the states vary, so the first box may as well be the receiver.
	inputs := [][]value.Value{boxes[:1], {value.Int(0), value.Int(1), value.Int(2)}, boxes, items[:min(2, len(items))]}
	if op.Notation == model.InUSE {
		inputs[1] = append(inputs[1], nil)
	}
	return inputs
}

const wholesAndParts = "wholes and parts"

// faults names the constraints that a state breaks. One that cannot be evaluated has no name.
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

// validStates lists valid states with one or two boxes, up to two items, and values from 0 to 2.
func validStates(t *testing.T, m *model.Model, random *rand.Rand) []*state.State {
	var valid []*state.State
	for boxes := 1; boxes <= 2; boxes++ {
		for items := range 3 {
			choices := slices.Concat(slices.Repeat([][]int{{0, 1}, {0, 1, 2}}, boxes), slices.Repeat([][]int{{0, 1}}, boxes*boxes))
			choices = append(choices, slices.Repeat([][]int{[]int{0, 1, 2}[:boxes+1]}, items)...)
			var all [][]int
			for chosen := range eval.Combinations(choices) {
				all = append(all, slices.Clone(chosen))
			}
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			enough := len(valid) + *perSize
			for _, chosen := range all[:min(len(all), 20**perSize)] {
				if s := stateOf(m, boxes, chosen); len(faults(t, m, s)) == 0 {
					if valid = append(valid, s); len(valid) == enough {
						break
					}
				}
			}
		}
	}
	return valid
}

// stateOf reads some choices as each box's class and value, then the links between boxes, then each item's holder.
func stateOf(m *model.Model, count int, chosen []int) *state.State {
	s := state.New()
	link := func(association string, ends ...*value.Object) {
		s.Insert(&state.Link{Association: m.AssociationsByName[association], Objects: ends})
	}
	boxes := make([]*value.Object, count)
	for i := range boxes {
		class := m.Type([]string{"Box", "Crate"}[chosen[0]]).(*model.Class)
		boxes[i] = s.Create(class, fmt.Sprint("b", i), class.At)
		s.Set(boxes[i], class.Attribute("x"), value.Int(chosen[1]), source.Span{})
		chosen = chosen[2:]
	}
	for i, linked := range chosen[:count*count] {
		if linked == 1 {
			link("Next", boxes[i/count], boxes[i%count])
		}
	}
	for i, holder := range chosen[count*count:] {
		class := m.Type("Item").(*model.Class)
		if item := s.Create(class, fmt.Sprint("i", i), class.At); holder > 0 {
			link("Holds", boxes[holder-1], item)
		}
	}
	return s
}

func dump(s *state.State) string {
	var facts []string
	for _, object := range s.Objects() {
		facts = append(facts, fmt.Sprint(object.Name, s.Classes(object)))
		for _, cell := range s.Cells(object) {
			if cell.Value != nil {
				facts = append(facts, object.Name+"."+cell.Property.Name+"="+value.Format(cell.Value))
			}
			for _, link := range cell.Links {
				facts = append(facts, link.Association.Name+"("+link.Objects[0].Name+","+link.Objects[1].Name+")")
			}
		}
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), " ")
}
