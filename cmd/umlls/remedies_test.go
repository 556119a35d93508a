package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// remedies lists the fixes of each violation, and holds each to a check of the files as it leaves them.
func (s *sandbox) remedies(arguments ...string) string {
	s.t.Helper()
	var list strings.Builder
	before := s.report(arguments...).Diagnostics
	for _, d := range before {
		if d.Code != "invariant-violated" && d.Code != "multiplicity-violated" && d.Code != "contradiction" {
			continue
		}
		if d.Code == "contradiction" {
			fmt.Fprintf(&list, "%s clash\n", strings.Join(d.Cause, ", "))
		} else {
			fmt.Fprintf(&list, "%s breaks %s\n", d.Object, d.Subject)
		}
		for _, fix := range d.Fixes {
			name := fix.Edits[0].File
			old, now := s.read(name), s.edited(fix)
			fmt.Fprintf(&list, "  %s\n%s", fix.Title, changedLines(old, now))
			s.write(name, now)
			after := s.report(arguments...).Diagnostics
			for _, left := range after {
				if more := left.countIn(after) - left.countIn(before); more > 0 || more == 0 && left.isLike(d) {
					s.t.Errorf("%s leaves %v", fix.Title, left)
				}
			}
			s.write(name, old)
		}
	}
	return list.String()
}

// isLike leaves the object out, since a fix may rename it.
func (d jsonDiagnostic) isLike(other jsonDiagnostic) bool {
	return d.Code == other.Code && d.Subject == other.Subject
}

func (d jsonDiagnostic) countIn(diagnostics []jsonDiagnostic) int {
	return len(slices.DeleteFunc(slices.Clone(diagnostics), func(other jsonDiagnostic) bool { return !d.isLike(other) }))
}

// edited gives the text of the one file that a fix changes.
func (s *sandbox) edited(fix jsonFix) string {
	edits := slices.Clone(fix.Edits)
	slices.SortStableFunc(edits, func(a, b jsonEdit) int { return s.span(a.jsonPlace).Start - s.span(b.jsonPlace).Start })
	text := s.read(edits[0].File)
	for _, edit := range slices.Backward(edits) {
		at := s.span(edit.jsonPlace)
		text = text[:at.Start] + edit.Text + text[at.End:]
	}
	return text
}

// changedLines lists the lines that only one of two texts has.
func changedLines(old, now string) (changed string) {
	for i, texts := range [][2]string{{old, now}, {now, old}} {
		others := strings.Split(texts[1], "\n")
		for number, line := range strings.Split(texts[0], "\n") {
			if j := slices.Index(others, line); j >= 0 {
				others = slices.Delete(others, j, j+1)
			} else {
				changed += fmt.Sprintf("    %d %c %s\n", number+1, "-+"[i], line)
			}
		}
	}
	return changed
}

const kiln = "model Kiln class Pot attributes heat : Integer glaze : String end constraints context Pot inv fired: heat >= 900 and glaze = 'céladon'"

func TestAFixOfAScriptKeepsItsLayout(t *testing.T) {
	const set = `!jug.glaze := 'c\u00e9ladon'`
	for before, want := range map[string]string{
		"!new Pot('jug')\r\n\t!jug.heat:=20;\t-- é\r\ncheck\r\n": "!new Pot('jug')\r\n\t!jug.heat:=900;\t-- é\r\n" + set + "\r\ncheck\r\n",
		"!new Pot('jug')\n!jug.heat := 20":                       "!new Pot('jug')\n!jug.heat := 900\n" + set + "\n",
		"\\\n!new Pot('jug');\njug.heat := 950\n.\nquit\n!x\n":   "\\\n!new Pot('jug');\njug.heat := 950\n.\n" + set + "\nquit\n!x\n",
	} {
		box := newSandbox(t)
		box.write("kiln.use", kiln)
		box.write("kiln.soil", before)
		box.applyFixes("check", "--no-solve")
		if box.read("kiln.soil") != want {
			t.Errorf("%q becomes %q, want %q", before, box.read("kiln.soil"), want)
		}
	}
}

func TestAReportMendsALargeStateOnlyAsFarAsItsBudgetGoes(t *testing.T) {
	box := newSandbox(t)
	box.write("kiln.use", kiln)
	box.write("kiln.soil", strings.Repeat("!new Pot\n", 1000))
	found := box.report("check", "--no-solve").Diagnostics
	if first, last := found[0], found[999]; len(first.Fixes) != 1 || last.Object != "Pot1000" || len(last.Fixes) != 0 {
		t.Errorf("%v has %d fixes, and %v has %d", first, len(first.Fixes), last, len(last.Fixes))
	}
}
