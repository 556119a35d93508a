package smt

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// links returns a matrix whose rows and columns have between least and most links.
func links(b *Builder, rows, columns int, perRow, perColumn [2]int) (matrix [][]Bool, valid Bool) {
	var rules []Bool
	bound := func(line []Bool, limits [2]int) {
		rules = append(rules, b.AtLeast(limits[0], line...), b.AtMost(limits[1], line...))
	}
	transposed := make([][]Bool, columns)
	for range rows {
		row := bools(b, columns)
		matrix = append(matrix, row)
		bound(row, perRow)
		for j, f := range row {
			transposed[j] = append(transposed[j], f)
		}
	}
	for _, column := range transposed {
		bound(column, perColumn)
	}
	return matrix, b.And(rules...)
}

func pigeonhole(b *Builder, holes int) Bool {
	_, valid := links(b, holes+1, holes, [2]int{1, holes}, [2]int{0, 1})
	return valid
}

// join returns the relation that follows first and then second.
func join(b *Builder, first, second [][]Bool) [][]Bool {
	joined := make([][]Bool, len(first))
	for i, row := range first {
		for k := range second[0] {
			var paths []Bool
			for j, f := range row {
				paths = append(paths, b.And(f, second[j][k]))
			}
			joined[i] = append(joined[i], b.Or(paths...))
		}
	}
	return joined
}

// associations has many small relations, with rules on flags across them.
func associations(b *Builder, count, objects int) Bool {
	rng := rand.New(rand.NewPCG(1, 0))
	flags := make([][]Bool, count/4)
	for class := range flags {
		flags[class] = bools(b, objects)
	}
	var rules []Bool
	for range count {
		matrix, valid := links(b, objects, objects, [2]int{1, 1 + rng.IntN(3)}, [2]int{rng.IntN(2), 2})
		from, to := flags[rng.IntN(len(flags))], flags[rng.IntN(len(flags))]
		rules = append(rules, valid, b.Or(from...))
		for i, row := range matrix {
			var flagged []Bool
			for j, f := range row {
				flagged = append(flagged, b.And(f, to[j]))
			}
			rules = append(rules, b.Implies(from[i], b.Or(flagged...)))
		}
	}
	return b.And(rules...)
}

// triangle has three relations, the third within the join of the others.
func triangle(b *Builder, objects int) Bool {
	two, three := [2]int{2, 2}, [2]int{3, 3}
	first, valid1 := links(b, objects, objects, two, two)
	second, valid2 := links(b, objects, objects, two, two)
	third, valid3 := links(b, objects, objects, three, three)
	rules := []Bool{valid1, valid2, valid3}
	for i, row := range join(b, first, second) {
		for j, f := range row {
			rules = append(rules, b.Implies(third[i][j], f))
		}
	}
	return b.And(rules...)
}

// hierarchy has an acyclic parent relation, with roots among the first objects.
func hierarchy(b *Builder, objects, roots int) Bool {
	parent, valid := links(b, objects, objects, [2]int{0, 1}, [2]int{0, 2})
	ancestor := parent
	for reach := 1; reach < objects; reach *= 2 {
		further := join(b, ancestor, ancestor)
		for i, row := range further {
			for j, f := range row {
				row[j] = b.Or(f, ancestor[i][j])
			}
		}
		ancestor = further
	}
	rules := []Bool{valid}
	for i := range objects {
		rules = append(rules, ancestor[i][i].Not(), b.Or(truth(i < roots), b.Or(parent[i]...)))
	}
	return b.And(rules...)
}

// adders asks for many pairs of numbers, each with a given sum and difference:
// a large circuit with a few easy conflicts in every part.
func adders(b *Builder, pairs int) Bool {
	rng := rand.New(rand.NewPCG(2, 0))
	var rules []Bool
	for range pairs {
		x := bools(b, 32)
		y := bools(b, 32)
		plantedX := rng.Uint32()
		plantedY := rng.Uint32()
		for i, want := range []uint32{plantedX + plantedY, plantedX - plantedY} {
			subtract := truth(i == 1)
			carry := subtract
			for bit := range x {
				operand := b.Xor(y[bit], subtract)
				half := b.Xor(x[bit], operand)
				rules = append(rules, b.Iff(b.Xor(half, carry), truth(want>>bit&1 == 1)))
				carry = b.Or(b.And(x[bit], operand), b.And(half, carry))
			}
		}
	}
	return b.And(rules...)
}

// BenchmarkBoolean times encoding and solving beside CaDiCaL on the same
// formula, whose time includes starting and reading the file.
func BenchmarkBoolean(b *testing.B) {
	for _, c := range []struct {
		name  string
		want  Result
		build func(*Builder) Bool
	}{
		{"associations", Sat, func(b *Builder) Bool { return associations(b, 1000, 6) }},
		{"triangle", Sat, func(b *Builder) Bool { return triangle(b, 30) }},
		{"tree", Sat, func(b *Builder) Bool { return hierarchy(b, 24, 1) }},
		{"rootless", Unsat, func(b *Builder) Bool { return hierarchy(b, 8, 0) }},
		{"pigeonhole", Unsat, func(b *Builder) Bool { return pigeonhole(b, 9) }},
		{"overfull", Unsat, func(b *Builder) Bool {
			_, valid := links(b, 7, 5, [2]int{3, 5}, [2]int{0, 4})
			return valid
		}},
		{"adders100", Sat, func(b *Builder) Bool { return adders(b, 100) }},
		{"adders1000", Sat, func(b *Builder) Bool { return adders(b, 1000) }},
	} {
		builder := NewBuilder()
		formula := c.build(builder)
		b.Run(c.name+"/umlls", func(b *testing.B) { benchmarkCheck(b, builder, formula, c.want) })
		b.Run(c.name+"/cadical", func(b *testing.B) { benchmarkCadical(b, builder, formula, c.want) })
	}
}

func benchmarkCheck(b *testing.B, builder *Builder, formula Bool, want Result) {
	for b.Loop() {
		s := NewSolver(builder)
		s.Assert(formula)
		if got := s.Check(b.Context()); got != want {
			b.Fatalf("got %v, want %v", got, want)
		}
		b.ReportMetric(float64(s.Conflicts()), "conflicts")
	}
}

func benchmarkCadical(b *testing.B, builder *Builder, formula Bool, want Result) {
	cadical, err := exec.LookPath("cadical")
	if err != nil {
		b.Skip("cadical is not installed")
	}
	s := NewSolver(builder)
	s.Assert(formula)
	var text bytes.Buffer
	path := filepath.Join(b.TempDir(), "formula.cnf")
	if err := errors.Join(s.WriteDIMACS(&text), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		b.Fatal(err)
	}
	wantCode := map[Result]int{Sat: 10, Unsat: 20}[want]
	for b.Loop() {
		command := exec.CommandContext(b.Context(), cadical, "-q", "-n", path)
		err := command.Run()
		if command.ProcessState.ExitCode() != wantCode {
			b.Fatalf("cadical: %v, want %v", err, want)
		}
	}
}

// attributeRules makes one rule for each of many integers, which only bounds it.
func attributeRules(b *Builder, count int) (rules []Bool) {
	for i := range int64(count) {
		x := b.NewInt()
		rules = append(rules, b.And(
			b.Le(b.Int(i), x), b.Lt(x, b.Int(i+40)), b.Implies(b.NewBool(), b.Eq(x, b.Int(i)).Not())))
	}
	return rules
}

// salaries makes each object earn less than the boss that it picks.
func salaries(b *Builder, objects int) Bool {
	boss, valid := links(b, objects, objects, [2]int{0, 1}, [2]int{0, 3})
	pay := make([]Num, objects)
	for i := range pay {
		pay[i] = b.NewInt()
	}
	rules := []Bool{valid, b.Le(b.Add(pay...), b.Int(int64(objects*objects)))}
	for i, row := range boss {
		var bossPay Num
		for j, f := range row {
			bossPay = b.IteNum(f, pay[j], bossPay)
			if j < i {
				rules = append(rules, b.Eq(pay[i], pay[j]).Not())
			}
		}
		rules = append(rules, b.Lt(Num{}, pay[i]), b.Or(truth(i == 0), b.Lt(pay[i], bossPay)))
	}
	return b.And(rules...)
}

// payroll spreads objects over groups, each with a least size and a cap on a sum.
func payroll(b *Builder, groups, objects int) Bool {
	members, valid := links(b, groups, objects, [2]int{3, objects}, [2]int{1, 1})
	rules := []Bool{valid}
	pay := make([]Num, objects)
	for i := range pay {
		pay[i] = b.NewInt()
		rules = append(rules, b.Le(b.Int(int64(10+i%5)), pay[i]))
	}
	for _, row := range members {
		var shares []Num
		for i, f := range row {
			shares = append(shares, b.IteNum(f, pay[i], Num{}))
		}
		rules = append(rules, b.Le(b.Add(shares...), b.Int(int64(15*objects/groups))))
	}
	return b.And(rules...)
}

func BenchmarkArithmetic(b *testing.B) {
	builder := NewBuilder()
	bounds := builder.And(attributeRules(builder, 10_000)...)
	ordered := salaries(builder, 40)
	b.Run("bounds", func(b *testing.B) { benchmarkCheck(b, builder, bounds, Sat) })
	b.Run("salaries", func(b *testing.B) { benchmarkCheck(b, builder, ordered, Sat) })
	capped := payroll(builder, 5, 40)
	b.Run("payroll", func(b *testing.B) { benchmarkCheck(b, builder, capped, Sat) })
}

// BenchmarkExplain has three clashing pairs among thousands of assumptions.
func BenchmarkExplain(b *testing.B) {
	builder := NewBuilder()
	soft := attributeRules(builder, 2600)
	for range 3 {
		x := builder.NewInt()
		soft = append(soft, builder.Lt(builder.Int(10), x), builder.Lt(x, builder.Int(5)))
	}
	b.Run("core", func(b *testing.B) {
		for b.Loop() {
			s := NewSolver(builder)
			s.Check(b.Context(), soft...)
			if core, minimal := s.MinimalCore(b.Context()); len(core) != 2 || !minimal {
				b.Fatalf("core %v", core)
			}
		}
	})
	b.Run("corrections", func(b *testing.B) {
		for b.Loop() {
			if sets, _ := NewSolver(builder).CorrectionSets(b.Context(), soft, CorrectionLimits{}); len(sets) != 8 {
				b.Fatalf("sets %v", sets)
			}
		}
	})
}

func BenchmarkTinyProblem(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		builder := NewBuilder()
		s := NewSolver(builder)
		if s.Check(b.Context(), attributeRules(builder, 2)...) != Sat {
			b.Fatal("no model")
		}
	}
}
