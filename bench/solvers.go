package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

func (b *bench) sat() ([]row, error) {
	return b.beside("`solver/sat` on the encoder's formulas, in total", "analysis/analyzers/consistency", "BesideCadical", "sat", "cadical")
}

func (b *bench) smtlib() ([]row, error) {
	return b.beside("Whole verdicts, and their formulas as SMT-LIB, in total", "analysis/oracle", "BesideZ3", "umlls", "z3")
}

// beside runs a benchmark that lies in another package, since only that can export its formulas. It fails if the solvers disagree.
func (b *bench) beside(work, owner, benchmark, solver, peer string) ([]row, error) {
	output, err := exec.CommandContext(b.ctx, "go", "test", "-run=^$", "-bench="+benchmark, "-benchtime=1x", "umlls/"+owner).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, output)
	}
	totals := map[string]time.Duration{}
	for _, metric := range regexp.MustCompile(`([\d.]+) (\w+)-ms`).FindAllStringSubmatch(string(output), -1) {
		value, _ := strconv.ParseFloat(metric[1], 64)
		totals[metric[2]] += time.Duration(value * float64(time.Millisecond))
	}
	r := row{work: work, peer: peer + " is not installed"}
	if ours, theirs := totals[solver], totals[peer]; ours > 0 {
		r.time = milliseconds(ours)
		r.peer = peer + ": " + milliseconds(theirs)
		r.ratio = faster(ours, theirs)
	}
	return []row{r}, nil
}
