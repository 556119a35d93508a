package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The sizes of Java 6 as a class model, which is the largest of Wille, Soeken and Drechsler, and of a large state.
const (
	javaClasses, javaAssociations, javaInvariants = 2458, 17_995, 2623
	denseAssociations                             = 53_985
	stateObjects                                  = 33_000
)

func (b *bench) java(associations, invariants int) *catalogue {
	return newCatalogue(b.scaled(javaClasses), b.scaled(associations), b.scaled(invariants))
}

// timing is the median run of a program.
type timing struct {
	time.Duration
	memory string
	output []byte
}

// clock runs a whole process several times. Its output tells whether it went well, since a finding sets the exit code too.
func (b *bench) clock(runs int, program string, arguments ...string) (timing, error) {
	all := make([]timing, runs)
	forgetOwnPeak()
	for i := range all {
		command := exec.CommandContext(b.ctx, program, arguments...)
		start := time.Now()
		output, err := command.Output()
		if command.ProcessState == nil {
			return timing{}, err
		}
		all[i] = timing{time.Since(start), peakMemory(command.ProcessState), output}
	}
	slices.SortFunc(all, func(x, y timing) int { return int(x.Duration - y.Duration) })
	if slices.ContainsFunc(all, func(t timing) bool { return !bytes.Equal(t.output, all[0].output) }) {
		return timing{}, fmt.Errorf("the output of %s %s differs from run to run", filepath.Base(program), arguments[0])
	}
	return all[runs/2], nil
}

// report is what umlls prints as JSON.
type report struct {
	Bounds      map[string]int
	Verdicts    []verdict
	Diagnostics []struct {
		Code, Object, Severity string
		Cause                  []string
	}
}

// causes lists, in order, the objects or else the causes of the findings with a code.
func (r report) causes(code string) (list []string) {
	for _, d := range r.Diagnostics {
		slices.Sort(d.Cause)
		if d.Code == code && d.Object != "" {
			list = append(list, d.Object)
		} else if d.Code == code {
			list = append(list, strings.Join(d.Cause, " "))
		}
	}
	slices.Sort(list)
	return list
}

// umlls times a command as a user runs it, and then has its JSON report checked.
func (b *bench) umlls(work string, runs int, command, folder string, right func(report) bool) (timing, row, error) {
	took, err := b.clock(runs, b.program, command, folder)
	if err != nil {
		return took, row{}, err
	}
	var answer report
	once, err := b.clock(1, b.program, command, "--format", "json", folder)
	if err = errors.Join(err, json.Unmarshal(once.output, &answer)); err == nil && !right(answer) {
		err = fmt.Errorf("%s gives a wrong answer: %.500s", work, took.output)
	}
	return took, row{work: work, time: milliseconds(took.Duration), memory: took.memory}, err
}

func (b *bench) bounds() (rows []row, err error) {
	for _, size := range [][2]int{{javaAssociations, javaInvariants}, {denseAssociations, 0}} {
		for _, verdict := range []string{"sat", "unsat"} {
			c := b.java(size[0], size[1])
			question := ""
			work := fmt.Sprintf("`bounds`, %d classes, %d associations", len(c.super), len(c.ties))
			right := func(r report) bool { return c.allows(r.Bounds) }
			if verdict == "unsat" {
				planted := c.addRing()
				work += " and a contradictory ring"
				question = "(get-unsat-core)\n"
				right = func(r report) bool {
					return len(r.causes("contradiction")) == 1 && slices.Contains(strings.Fields(r.causes("contradiction")[0]), planted)
				}
			}
			files := map[string]string{"catalogue.use": c.use(), "counts.smt2": c.smt() + question}
			folder, err := b.write(fmt.Sprint("bounds-", size[0], "-", verdict), files)
			if err != nil {
				return rows, err
			}
			ours, r, err := b.umlls(work, b.runs, "bounds", folder, right)
			if err == nil {
				err = b.besideZ3(&r, ours.Duration, filepath.Join(folder, "counts.smt2"), verdict)
			}
			rows = append(rows, r)
			if err != nil {
				return rows, err
			}
		}
	}
	return rows, nil
}

func (b *bench) besideZ3(r *row, ours time.Duration, path, verdict string) error {
	if _, err := exec.LookPath("z3"); err != nil {
		r.peer = "z3 is not installed"
		return nil //nolint:nilerr // The table says so.
	}
	theirs, err := b.clock(b.runs, "z3", "-T:120", path)
	answer, _, _ := strings.Cut(string(theirs.output), "\n")
	switch {
	case err != nil:
		return err
	case answer == "timeout":
		r.peer = "z3: over 120 s"
	case strings.TrimSpace(answer) != verdict:
		return fmt.Errorf("z3 says %q of %s", answer, path)
	default:
		r.peer = "z3: " + milliseconds(theirs.Duration) + ", " + theirs.memory
		r.ratio = faster(ours, theirs.Duration)
	}
	return nil
}

func (b *bench) checks() (rows []row, err error) {
	c := b.java(javaAssociations, javaInvariants)
	clashes := c.addClashes()
	script, fast := fleet(b.scaled(stateObjects))
	few, fewFast := fleet(convoySize)
	state := fmt.Sprintf("`check`, a state of %d objects", b.scaled(stateObjects))
	model := fmt.Sprintf("`check`, %d classes, %d invariants with 3 contradictions", len(c.super), len(c.invariants))
	files := func(model, script string) map[string]string {
		return map[string]string{"fleet.use": model, "fleet.soil": script}
	}
	const violated = "invariant-violated"
	for i, w := range []struct {
		work  string
		runs  int
		files map[string]string
		code  string
		want  []string
	}{
		{model, b.runs, map[string]string{"catalogue.use": c.use()}, "contradiction", clashes},
		{state, b.runs, files(fleetModel, script), violated, fast},
		{"The same, with three rules over all pairs", b.runs, files(fleetModel+pairRules, script), violated, fast},
		{"`check`, 2 classes and 21 objects", 4*b.runs + 1, files(fleetModel, few+"!s0_1.knots := 0\n"), violated, append(fewFast, "s0_1")},
	} {
		folder, err := b.write(fmt.Sprint("check-", i), w.files)
		if err != nil {
			return rows, err
		}
		right := func(r report) bool { return slices.Equal(r.causes(w.code), slices.Sorted(slices.Values(w.want))) }
		_, r, err := b.umlls(w.work, w.runs, "check", folder, right)
		rows = append(rows, r)
		if err != nil {
			return rows, err
		}
	}
	return rows, nil
}
