package oracle_test

import (
	"cmp"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"umlls/solver/smt"
)

// transcript holds the answers to the solver's checks, by their scripts.
type transcript struct {
	mutex       sync.Mutex
	answers     map[string]string
	satisfiable int
}

// maxSatisfiable is how many satisfiable checks of a question are kept. They only show that the export is not vacuous.
const maxSatisfiable = 3

func (r *transcript) observe(s *smt.Solver, assumptions []smt.Bool, result smt.Result) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if result == smt.Unknown || result == smt.Sat && r.satisfiable == maxSatisfiable {
		return
	}
	var script strings.Builder
	// A strings.Builder never fails.
	_ = s.WriteSMTLIB(&script, assumptions...)
	r.answers[script.String()] = "unsat"
	if result == smt.Sat {
		r.answers[script.String()] = "sat"
		r.satisfiable++
	}
}

// confirm hands all the scripts to one z3, and counts its answers. Its budget is in steps, so no answer depends on the machine.
func (r *transcript) confirm(t testing.TB, counts map[string]int) {
	scripts := slices.Sorted(maps.Keys(r.answers))
	z3 := exec.CommandContext(t.Context(), "z3", "-in", "rlimit=1000000")
	// A scope for each script is much quicker than a (reset).
	batch := strings.ReplaceAll(strings.Join(scripts, "(pop)\n"), "(set-logic ALL)", "(push)")
	z3.Stdin = strings.NewReader(batch)
	output, err := z3.CombinedOutput()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != len(scripts) {
		t.Fatalf("%v: %s", err, output)
	}
	for i, answer := range answers {
		counts[answer]++
		if ours := r.answers[scripts[i]]; answer != ours && answer != "unknown" {
			t.Errorf("the solver says %s, and z3 %s, to\n%s", ours, answer, scripts[i])
		}
	}
}

// everyday holds proofs of other sorts than the generators': with real numbers, division, strings and subclasses.
var everyday = map[string]question{
	"division": {subject: "split", missed: "strong", files: map[string]string{"m.use": `model Kitty
class Purse attributes cents : Integer share : Real
operations split() begin self.cents := self.cents div 3 + self.cents.mod(3); self.share := self.share / 2 end
constraints inv solvent: self.cents >= 0 and self.share.floor() = 0
end`}},
	"products": {subject: "add", missed: "strong", files: map[string]string{"m.use": `model Orchard
class Crate attributes each : Integer count : Integer weight : Integer
operations add(n : Integer) begin self.count := self.count + n; self.weight := self.weight + self.each * n end
  pre some: n > 0
constraints inv weighed: self.weight = self.count * self.each
  inv filled: self.each > 0 and self.count > 0 and self.weight >= self.each
end`}},
	"numerals": {subject: "move", missed: "strong", files: map[string]string{"m.use": `model Pier
class Berth attributes place : Integer sign : String
operations move(to : Integer) begin self.place := to; self.sign := 'B'.concat(to.toString()) end
  pre near: to >= 1 and to <= 99
constraints inv signed: self.sign = 'B'.concat(self.place.toString()) and self.sign.size() <= 3
end`}},
	"subclass": {subject: "Aviary", missed: "inconsistent", files: map[string]string{"m.use": `model Aviary
class Bird attributes span : Real call : String
constraints inv wide: self.span > 0.25 or self.call = 'peep' end
class Wren < Bird constraints inv small: self.span * 8 < 1.5 and self.call = 'trill' end`}},
	"never applies": {subject: "vent", missed: "non-executable", files: map[string]string{"m.use": `model Pottery
class Kiln attributes heat : Integer
operations vent() begin self.heat := 0 end
  pre odd: self.heat.mod(2) = 1
constraints inv stepped: self.heat.mod(10) = 0
end`}},
}

func TestZ3ConfirmsEveryRefutation(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not on PATH")
	}
	counts := map[string]int{}
	confirm := func(t *testing.T, q question, timeout time.Duration) string {
		checks := transcript{answers: map[string]string{}}
		v := q.verdict(smt.WithObserver(t.Context(), checks.observe), t, timeout)
		if v.Proved {
			checks.confirm(t, counts)
		}
		return v.Verdict
	}
	demand := func(t *testing.T, q question) {
		before := counts["unsat"]
		if verdict := confirm(t, q, *patience); verdict != q.missed || counts["unsat"] == before {
			t.Errorf("the verdict is %s, and z3 confirms %d refutations", verdict, counts["unsat"]-before)
		}
	}
	for name, q := range everyday {
		t.Run(name, func(t *testing.T) { demand(t, q) })
	}
	for _, argued := range arguments {
		eachQuestion(t, []kind{argued.kind}, *most, false, demand)
	}
	eachQuestion(t, kinds, cmp.Or(*most, 6), false, func(t *testing.T, q question) { confirm(t, q, briefly) })
	t.Log(counts)
	if counts["sat"] == 0 || 10*counts["unknown"] > counts["unsat"] {
		t.Errorf("z3 confirms too little: %v", counts)
	}
}
