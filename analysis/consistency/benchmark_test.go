package consistency

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"umlls/analysis/constraint"
	"umlls/lang/model"
	"umlls/solver/smt"
)

// largeModel has about as many classes, associations and invariants as the largest model of Wille, Soeken and Drechsler.
func largeModel(planted string) string {
	const classes, associations, invariants = 2458, 17_995, 2623
	random, text := rand.New(rand.NewPCG(7, 8)), &strings.Builder{}
	text.WriteString("model Large\n")
	for i := range classes {
		fmt.Fprintf(text, "class C%d attributes n : Integer end\n", i)
	}
	for i := range associations {
		fmt.Fprintf(text, "association R%d between C%d[0..%d] role from%d C%d[%d..*] role to%d end\n",
			i, i%classes, 2+random.IntN(3), i, (i+1+random.IntN(classes-1))%classes, random.IntN(2), i)
	}
	text.WriteString(planted + "\nconstraints\n")
	for i := range invariants {
		fmt.Fprintf(text, "context C%d inv i%d: self.n > %d and self.to%d->forAll(x | x.n < 1000)\n", i%classes, i, random.IntN(100), i)
	}
	return text.String()
}

func BenchmarkLargeModel(b *testing.B) {
	for _, c := range []struct {
		name, planted string
		conflicts     int
	}{
		{"consistent", "", 0},
		{"multiplicities", "association Twice between C1[1] role one C2[2] role two end association Once between C1[1] role first C2[1] role second end", 1},
		{"invariants", "constraints context C5 inv negative: self.n < 0", 1},
	} {
		m := load(b, largeModel(c.planted))
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if result := Check(b.Context(), m, nil); len(result.Diagnostics) < c.conflicts || (result.Verdict == Consistent) != (c.conflicts == 0) {
					b.Fatalf("%s with %d conflicts, want %d", result.Verdict, len(result.Diagnostics), c.conflicts)
				}
			}
		})
	}
}

// BenchmarkBesideCadical gives both solvers the encoder's formulas for random models, with all objects of a scope present.
func BenchmarkBesideCadical(b *testing.B) {
	cadical, err := exec.LookPath("cadical")
	if err != nil {
		b.Skip("cadical is not installed")
	}
	for _, each := range []int{6, 8, 10} {
		b.Run(fmt.Sprint(each, " objects of each class"), func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				a := &author{Rand: rand.New(rand.NewPCG(9, 10))}
				for range 60 {
					// A remainder needs simplex, which CaDiCaL lacks.
					if text := a.model(); !strings.Contains(text, "mod(") {
						own, other := race(b, cadical, load(b, text), each)
						ours, theirs = ours+own, theirs+other
					}
				}
			}
			b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "umlls-ms")
			b.ReportMetric(float64(theirs.Milliseconds())/float64(b.N), "cadical-ms")
		})
	}
}

// race times both solvers on one formula, within the same budget of conflicts.
func race(b *testing.B, cadical string, m *model.Model, each int) (ours, theirs time.Duration) {
	size, list := sizes{objects: map[*model.Class]int{}}, constraint.Of(m)
	for _, class := range m.Classes {
		size.objects[class] = each
	}
	scope, _ := size.scope(footprintOf(list))
	scope.Full = true
	solver := func() *smt.Solver {
		q, err := newQuery(b.Context(), scope, list, nil, nil)
		if err != nil {
			b.Fatal(err)
		}
		q.solver.Assert(q.selectors.Switches...)
		return q.solver
	}
	own, export := solver(), solver()
	var text bytes.Buffer
	path := filepath.Join(b.TempDir(), "formula.cnf")
	if err := errors.Join(export.WriteDIMACS(&text), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	result := own.Check(b.Context())
	ours = time.Since(start)
	command := exec.CommandContext(b.Context(), cadical, "-q", "-n", "-c", fmt.Sprint(maxConflicts), path)
	err := command.Run()
	if code := command.ProcessState.ExitCode(); result == smt.Sat && code == 20 || result == smt.Unsat && code == 10 {
		b.Fatalf("umlls says %v, and cadical %v", result, err)
	}
	return ours, time.Since(start) - ours
}
