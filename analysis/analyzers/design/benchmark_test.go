package design

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/eval"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// largestStudied is the size of the largest model in Reder and Egyed's evaluation.
const largestStudied = 33_347

// generated writes a model of so many elements: packages of 20 classes in chains of 5, each with associations,
// an interaction and a state machine. About one class in three has a fault, of ten kinds in all.
func generated(elements int) string {
	var b strings.Builder
	count := 1
	add := func(format string, args ...any) {
		count += strings.Count(format, "<") - strings.Count(format, "</")
		fmt.Fprintf(&b, format+"\n", args...)
	}
	const namespaces = `xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML"`
	b.WriteString(`<uml:Model ` + namespaces + ` name="Large">`)
	const classes, packageSize = 20, 600
	for p := 0; count+packageSize < elements; p++ {
		add(`<packagedElement xmi:type="uml:Package" name="p%d">`, p)
		for i := range classes {
			generateClass(add, p*classes+i, p*classes+(i+1)%classes)
		}
		generateBehaviour(add, p*classes, classes)
		add(`</packagedElement>`)
	}
	for count < elements {
		add(`<ownedComment body="filler"/>`)
	}
	return b.String() + "</uml:Model>"
}

// faulty picks the second text for one element in 30, and a different one for each kind of fault.
func faulty(n, kind int, sound, wrong string) string {
	if (n+kind*7)%30 == 0 {
		return wrong
	}
	return sound
}

func generateClass(add func(string, ...any), n, next int) {
	add(`<packagedElement xmi:type="uml:Class" xmi:id="c%d" name="C%[1]d">`, n)
	if n%5 > 0 {
		add(`<generalization general="c%d"/>`, n-1)
	}
	own := fmt.Sprint("b", n)
	for _, name := range []string{fmt.Sprint("a", n), own, faulty(n, 0, own+"x", own), faulty(n, 1, own+"y", fmt.Sprint("a", n-1))} {
		add(`<ownedAttribute name="%s" type="c%d"/>`, name, next)
	}
	for _, name := range []string{"run", "stop", faulty(n, 2, "reset", "stop")} {
		const parameters = `<ownedParameter name="x" type="c%d"/><ownedParameter name="%s" type="c%[4]d"/>`
		add(`<ownedOperation name="%s%d" isAbstract="%s">`+parameters+`</ownedOperation>`,
			name, n, faulty(n, 3, "false", "true"), next, faulty(n, 4, "y", "x"))
	}
	const association = `xmi:type="uml:Association" xmi:id="s%d" name="S%[1]d" memberEnd="e%[1]d f%[1]d"`
	add(`</packagedElement><packagedElement `+association+` navigableOwnedEnd="%s%[1]d">`, n, faulty(n, 5, "f", "e"))
	add(`<ownedEnd xmi:id="e%d" name="from" type="c%[1]d" aggregation="%s"/>`, n, faulty(n, 6, "none", "shared"))
	const lower = `<lowerValue xmi:type="uml:LiteralInteger" value="%s"/>`
	add(`<ownedEnd xmi:id="f%d" name="to" type="c%d" aggregation="composite">`+lower, n, next, faulty(n, 7, "0", "9"))
	add(`<upperValue xmi:type="uml:LiteralUnlimitedNatural" value="4"/></ownedEnd></packagedElement>`)
}

func generateBehaviour(add func(string, ...any), first, classes int) {
	add(`<packagedElement xmi:type="uml:Interaction" name="Talk%d">`, first)
	for n := first; n < first+classes; n++ {
		add(`<ownedAttribute xmi:id="r%d" name="r%[1]d" type="c%[1]d"/><lifeline xmi:id="l%[1]d" name="l%[1]d" represents="r%[1]d"/>`, n)
		if n > first {
			add(`<fragment xmi:type="uml:MessageOccurrenceSpecification" xmi:id="o%d" covered="l%d"/>`, n, n-1)
			add(`<fragment xmi:type="uml:MessageOccurrenceSpecification" xmi:id="i%d" covered="l%[1]d"/>`, n)
			add(`<message name="%s%d" sendEvent="o%[2]d" receiveEvent="i%[2]d"/>`, faulty(n, 8, "run", "rum"), n)
		}
	}
	add(`</packagedElement><packagedElement xmi:type="uml:StateMachine" name="Life%d"><region>`, first)
	add(`<subvertex xmi:type="uml:Pseudostate" xmi:id="v%d"/>`, first)
	for n := first + 1; n < first+classes; n++ {
		kind := faulty(n, 9, "State", "FinalState")
		add(`<subvertex xmi:type="uml:%s" xmi:id="v%d" name="V%[2]d"/><transition source="v%d" target="v%[2]d"/>`, kind, n, n-1)
	}
	add(`</region></packagedElement>`)
}

func jobFor(t testing.TB, text string) Job {
	var report source.Report
	file := source.NewFile("large.uml", text)
	job := Job{Subject: Subject{XMI: xmi.Parse(file, &report), Files: []*source.File{file}}, Rules: BuiltIn()}
	if report.Failures > 0 {
		t.Fatal(report.Diagnostics[0].Message)
	}
	return job
}

func TestAnEditEvaluatesOnlyTheRulesThatReadIt(t *testing.T) {
	text := generated(2500)
	earlier := Check(t.Context(), jobFor(t, text))
	for _, edit := range [][2]string{
		{`name="b21x"`, `name="b21"`}, {`general="c21"`, `general="c24"`}, {`name="run43"`, `name="walk"`},
		{`<generalization general="c11"/>`, ``}, {`xmi:id="c41" name="C41"`, `xmi:id="c41" name="C42"`},
		{`<ownedAttribute name="a7"`, `<ownedAttribute name="a6"/><ownedAttribute name="a7"`},
	} {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("the model lacks %s", edit[0])
		}
		text = strings.Replace(text, edit[0], edit[1], 1)
		job := jobFor(t, text)
		fresh := Check(t.Context(), job)
		job.Earlier = earlier
		earlier = Check(t.Context(), job)
		same := func(a, b source.Diagnostic) bool { return fmt.Sprint(a) == fmt.Sprint(b) }
		if !slices.EqualFunc(earlier.Diagnostics, fresh.Diagnostics, same) {
			t.Errorf("after %s, the findings differ from those of a fresh check", edit[1])
		}
		if earlier.Evaluated == 0 || earlier.Evaluated*20 > fresh.Evaluated {
			t.Errorf("%s took %d of %d evaluations", edit[1], earlier.Evaluated, fresh.Evaluated)
		}
	}
}

// BenchmarkAllRules goes from the XML tree to the findings, with their causes and fixes.
func BenchmarkAllRules(b *testing.B) {
	job := jobFor(b, generated(largestStudied))
	if elements := len(job.present().elements); elements != largestStudied {
		b.Fatalf("the model has %d elements", elements)
	}
	var result *Result
	for b.Loop() {
		result = Check(b.Context(), job)
	}
	b.ReportMetric(float64(result.Evaluated), "evaluations")
	b.ReportMetric(float64(len(result.Diagnostics)), "findings")
}

func BenchmarkAfterAnEdit(b *testing.B) {
	text := generated(largestStudied)
	job := jobFor(b, strings.Replace(text, `name="b21x"`, `name="b21"`, 1))
	job.Earlier = Check(b.Context(), jobFor(b, text))
	var result *Result
	for b.Loop() {
		result = Check(b.Context(), job)
	}
	b.ReportMetric(float64(result.Evaluated), "evaluations")
}

func BenchmarkCauses(b *testing.B) {
	c := newChecker(b.Context(), jobFor(b, generated(largestStudied)))
	violations := c.decide(b.Context())
	byCause := make([][]time.Duration, len(violations))
	for b.Loop() {
		for i, v := range violations {
			c.Allow(eval.MaxSteps)
			start := time.Now()
			if _, failure := cause.Find(c.Evaluator, v.rule.Code, v.element.object); failure != nil {
				b.Fatal(failure)
			}
			byCause[i] = append(byCause[i], time.Since(start))
		}
	}
	// A single run can be held up by the collector or by another process, which the median of a cause's runs is not.
	var slowest time.Duration
	for _, runs := range byCause {
		slices.Sort(runs)
		slowest = max(slowest, runs[len(runs)/2])
	}
	b.ReportMetric(float64(slowest.Microseconds()), "slowest-cause-µs")
	times := slices.Concat(byCause...)
	slices.Sort(times)
	fast, _ := slices.BinarySearch(times, time.Millisecond)
	b.ReportMetric(100*float64(fast)/float64(len(times)), "%<1ms")
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "median-µs")
	b.ReportMetric(float64(times[len(times)*999/1000].Microseconds()), "99.9%-µs")
}
