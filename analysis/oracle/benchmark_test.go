package oracle_test

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"umlls/solver/smt"
)

// lastChecks gives the answer to the last decided check of each formula behind a verdict, by its script.
func lastChecks(b *testing.B, q question) *transcript {
	var mutex sync.Mutex
	last := map[*smt.Solver]*transcript{}
	observe := func(s *smt.Solver, assumptions []smt.Bool, result smt.Result) {
		one := &transcript{answers: map[string]string{}}
		one.observe(s, assumptions, result)
		mutex.Lock()
		defer mutex.Unlock()
		if len(one.answers) > 0 {
			last[s] = one
		}
	}
	q.verdict(smt.WithObserver(b.Context(), observe), b, *patience)
	all := &transcript{answers: map[string]string{}}
	for one := range maps.Values(last) {
		maps.Copy(all.answers, one.answers)
	}
	return all
}

// BenchmarkBesideZ3 favours z3: it gets one check of each formula, ready made, and may give up. Our time is for the whole verdict.
func BenchmarkBesideZ3(b *testing.B) {
	if _, err := exec.LookPath("z3"); err != nil {
		b.Skip("z3 is not on PATH")
	}
	questions := slices.Collect(maps.Values(everyday))
	for i, argued := range arguments {
		for _, reachable := range []bool{false, true} {
			questions = append(questions, argued.write(newGenerator(i, argued.most, reachable)))
		}
	}
	for i, kind := range kinds {
		questions = append(questions, kind.write(newGenerator(i, 9, true)))
	}
	var ours, theirs time.Duration
	counts := map[string]int{}
	for b.Loop() {
		ours, theirs = 0, 0
		clear(counts)
		for _, q := range questions {
			checks := lastChecks(b, q)
			start := time.Now()
			v := q.verdict(b.Context(), b, *patience)
			ours += time.Since(start)
			if !v.Proved {
				b.Errorf("%s is only %s: %s", v.Subject, v.Verdict, strings.Join(slices.Collect(maps.Values(q.files)), "\n"))
			}
			start = time.Now()
			checks.confirm(b, counts)
			theirs += time.Since(start)
		}
	}
	b.ReportMetric(float64(ours.Milliseconds()), "umlls-ms")
	b.ReportMetric(float64(theirs.Milliseconds()), "z3-ms")
	b.ReportMetric(float64(counts["sat"]+counts["unsat"]), "decided")
	b.ReportMetric(float64(counts["unknown"]), "given-up")
}
