package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// ownership is a link between a whole and its part.
type ownership struct {
	association *model.Association
	whole       int
	when        smt.Bool
}

// counted says when the links of an association count.
type counted = func(*model.Association) smt.Bool

// WholesAndParts says whether no atom is a part of two composites, or of itself.
func (s *State) WholesAndParts(associations []*model.Association, counts counted) smt.Bool {
	e := s.encoder
	owners := make([][]ownership, len(e.Scope.Atoms))
	for _, a := range associations {
		if a.Kind == model.PlainAssociation || a.Computed() {
			continue
		}
		for t := range e.Tuples(a, nil, 0) {
			if when := e.And(s.Stored(t), counts(a)); when != smt.False {
				owners[t.Atoms[1]] = append(owners[t.Atoms[1]], ownership{a, int(t.Atoms[0]), when})
			}
		}
	}
	rules := []smt.Bool{e.acyclic(owners)}
	for part, links := range owners {
		rules = append(rules, s.unshared(part, links, associations, counts))
	}
	return e.And(rules...)
}

// unshared says when an atom is a part of one composite at most.
func (s *State) unshared(part int, links []ownership, associations []*model.Association, counts counted) smt.Bool {
	e := s.encoder
	links = slices.DeleteFunc(slices.Clone(links), func(o ownership) bool { return o.association.Kind != model.Composition })
	var owned []smt.Bool
	// One whole may hold a part twice, through an association and one that subsets it.
	for i, link := range links {
		first := link.when
		for _, other := range links[:i] {
			if a, b := link.association, other.association; link.whole == other.whole && (a.Generalises(b) || b.Generalises(a)) {
				first = e.And(first, other.when.Not())
			}
		}
		e.Spend(i)
		owned = append(owned, first)
	}
	for _, a := range associations {
		if !e.Scope.Open || a.Kind != model.Composition || !a.Simple() {
			continue
		}
		related := func(b *model.Association) bool { return a != b && (a.Generalises(b) || b.Generalises(a)) }
		if s.Is(part, a.Ends[1].Class()) != smt.False && !slices.ContainsFunc(associations, related) {
			owned = append(owned, e.And(counts(a), e.Values.isOpen(s.Partners(part, a.Ends[1]).List)))
		}
	}
	return e.AtMost(1, owned...)
}

// acyclic takes the atoms out one by one, joining the paths through each, and forbids a path from an atom to itself.
func (f *Formula) acyclic(owners [][]ownership) smt.Bool {
	n := len(owners)
	paths := make([]map[int]smt.Bool, n)
	for part, links := range owners {
		paths[part] = map[int]smt.Bool{}
		for _, link := range links {
			paths[part][link.whole] = f.Or(paths[part][link.whole], link.when)
		}
	}
	var loops []smt.Bool
	for via := range n {
		loops = append(loops, paths[via][via])
		for from := via + 1; from < n && len(paths[via]) > 0; from++ {
			if paths[from][via] == smt.False {
				continue
			}
			for to := via + 1; to < n; to++ {
				if onward := paths[via][to]; onward != smt.False {
					paths[from][to] = f.Or(paths[from][to], f.And(paths[from][via], onward))
				}
			}
			f.Spend(n - via)
		}
	}
	return f.Or(loops...).Not()
}
