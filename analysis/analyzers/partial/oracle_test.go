package partial

import (
	"math/bits"
	"slices"
	"testing"

	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// graph is a state of a metamodel with one class, one Boolean attribute and one association. Each field but size is a set of bits.
type graph struct{ size, flagged, edges int }

const largestGraph = 3

func edge(from, to int) int { return 1 << (from*largestGraph + to) }

func edgesBetween(sources, targets int) (edges int) {
	for from := range largestGraph {
		for to := range largestGraph {
			if sources>>from&1 == 1 && targets>>to&1 == 1 {
				edges |= edge(from, to)
			}
		}
	}
	return edges
}

func subsets(of int) []int {
	all := []int{0}
	for subset := of; subset > 0; subset = (subset - 1) & of {
		all = append(all, subset)
	}
	return all
}

// validGraphs has the evaluator try every graph.
func validGraphs(t *testing.T, meta *model.Model) (valid []graph) {
	for size := range largestGraph + 1 {
		all := 1<<size - 1
		// Every graph is like one whose flagged objects come first.
		for flags := range size + 1 {
			for _, edges := range subsets(edgesBetween(all, all)) {
				s := state.New()
				for i := range size {
					object := s.Create(meta.Classes[0], string(rune('a'+i)), source.Span{})
					s.Set(object, meta.Classes[0].Attributes[0], value.Bool(i < flags), source.Span{})
				}
				for i, from := range s.Objects() {
					for j, to := range s.Objects() {
						if edges&edge(i, j) != 0 {
							s.Insert(&state.Link{Association: meta.Associations[0], Objects: []*value.Object{from, to}})
						}
					}
				}
				if result, _ := validate.Check(t.Context(), validate.Job{Model: meta, State: s}); len(result.Diagnostics) == 0 {
					valid = append(valid, graph{size, 1<<flags - 1, edges})
				}
			}
		}
	}
	return valid
}

func graphOf(meta *model.Model, s *state.State) graph {
	objects := s.Objects()
	g := graph{size: len(objects)}
	for i, object := range objects {
		if s.Value(object, meta.Classes[0].Attributes[0]) == value.True {
			g.flagged |= 1 << i
		}
	}
	for _, link := range s.AllLinks() {
		g.edges |= edge(slices.Index(objects, link.Objects[0]), slices.Index(objects, link.Objects[1]))
	}
	return g
}

// labelling holds what each atom stands for.
type labelling map[*uncertain.Atom]int

// concretizes tries every labelling of a graph, and reports whether one meets the annotations and is accepted.
func (g graph) concretizes(m *uncertain.Model, accept func(labelling) bool) bool {
	atoms := slices.Concat(m.Objects(), m.Links())
	labels := labelling{}
	// covered and claimed hold the objects, then the links, that any atom and that a C atom stands for.
	var label func(i int, covered, claimed [2]int) bool
	label = func(i int, covered, claimed [2]int) bool {
		if i == len(atoms) {
			return (m.Open == uncertain.Loose || covered == [2]int{1<<g.size - 1, g.edges}) && accept(labels)
		}
		atom := atoms[i]
		sort := 0
		room := 1<<g.size - 1
		if atom.IsLink() {
			sort = 1
			room = g.edges & edgesBetween(labels[atom.Ends[0]], labels[atom.Ends[1]])
		}
		for _, s := range atom.Settings {
			room &= map[value.Value]int{value.True: g.flagged, value.False: ^g.flagged}[s.Value]
		}
		if !atom.Is(uncertain.Variable) {
			room &^= claimed[sort]
		}
		return slices.ContainsFunc(subsets(room), func(chosen int) bool {
			covered := covered
			claimed := claimed
			labels[atom] = chosen
			covered[sort] = covered[sort] | chosen
			if !atom.Is(uncertain.Variable) {
				claimed[sort] |= chosen
			}
			admitted := (chosen != 0 || atom.Is(uncertain.May)) && (bits.OnesCount(uint(chosen)) <= 1 || atom.Is(uncertain.Set))
			return admitted && label(i+1, covered, claimed)
		})
	}
	return label(0, [2]int{}, [2]int{})
}

func anyLabelling(labelling) bool { return true }

func (l labelling) uses(atom *uncertain.Atom, axis uncertain.Axis) bool {
	shared := false
	for other, things := range l {
		shared = shared || other != atom && other.IsLink() == atom.IsLink() && things&l[atom] != 0
	}
	return []bool{l[atom] == 0, bits.OnesCount(uint(l[atom])) > 1, shared}[axis]
}
