package sat

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// maxCounterStates bounds the variables spent on exporting one constraint.
const maxCounterStates = 1 << 22

// WriteDIMACS writes a CNF that is satisfiable exactly when the constraints are
// under the assumptions. Variables keep their numbers, cardinality constraints
// become sequential counters, and the theory is left out, as are learned clauses
// other than units. It discards the last model.
func (s *Solver) WriteDIMACS(w io.Writer, assumptions ...Lit) error {
	s.backtrack(0)
	out := cnf{vars: Var(len(s.assignments))}
	if s.refuted {
		out.add()
	}
	for _, units := range [][]Lit{s.trail, assumptions} {
		for _, l := range units {
			out.add(l)
		}
	}
	for l, list := range s.watches {
		for _, entry := range list {
			if entry.clause == originalBinary && Lit(l) < entry.blocker {
				out.add(Lit(l), entry.blocker)
			}
		}
	}
	for c := clauseRef(0); int(c) < len(s.arena); c = s.arena.next(c) {
		if s.arena.glue(c) == 0 {
			out.add(s.arena.lits(c)...)
		}
	}
	for _, c := range s.cardinalities {
		if err := out.addCounter(c); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(w, "p cnf %d %d\n", out.vars, out.clauses); err != nil {
		return err
	}
	_, err := out.text.WriteTo(w)
	return err
}

type cnf struct {
	vars    Var
	clauses int
	text    bytes.Buffer
}

func (f *cnf) add(lits ...Lit) {
	for _, l := range lits {
		f.text.WriteString(l.String())
		f.text.WriteByte(' ')
	}
	f.text.WriteString("0\n")
	f.clauses++
}

func (f *cnf) newLit() Lit {
	f.vars++
	return (f.vars - 1).Lit(true)
}

// addCounter walks the terms with one variable for each amount of room that
// may be left, and that the remaining terms could still exceed.
func (f *cnf) addCounter(c cardinality) error {
	type state struct {
		room    int64
		reached Lit
	}
	var remaining int64
	for _, t := range c.terms {
		remaining += t.Weight
	}
	first := f.vars
	states := []state{{c.limit, f.newLit()}}
	f.add(states[0].reached)
	for _, t := range c.terms {
		remaining -= t.Weight
		var next []state
		byRoom := map[int64]Lit{}
		lead := func(room int64, unless ...Lit) {
			if room < 0 {
				f.add(unless...)
			} else if room < remaining {
				if _, known := byRoom[room]; !known {
					byRoom[room] = f.newLit()
					next = append(next, state{room, byRoom[room]})
				}
				f.add(append(unless, byRoom[room])...)
			}
		}
		for _, from := range states {
			lead(from.room, from.reached.Not())
			lead(from.room-t.Weight, from.reached.Not(), t.Lit.Not())
		}
		if f.vars-first > maxCounterStates {
			return errors.New("sat: a cardinality constraint is too large to write as clauses")
		}
		states = next
	}
	return nil
}
