package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	ecoreFile = `<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="e" nsURI="urn:e">
<eClassifiers xsi:type="ecore:EClass" name="E" %s</eClassifiers></ecore:EPackage>`
	umlFile     = `<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" name="U">%s</uml:Model>`
	henshinFile = `<henshin:Module xmlns:henshin="http://www.eclipse.org/emf/2011/Henshin"><imports href="e.ecore#/"/>%s</henshin:Module>`
	atlFile     = "-- @path In=m.use\n-- @path Out=m.use\nmodule T; create OUT : Out from IN : In;\nrule r { from a : In!A (%s) to b : Out!A %s }"
)

// wantFinding checks a file beside a `.use` and an `.ecore` model, and wants a certain diagnostic among a few.
func (s *sandbox) wantFinding(name, text, code, part string, flags ...string) {
	s.t.Helper()
	s.write("m.use", "model M class A end")
	s.write("e.ecore", fmt.Sprintf(ecoreFile, ">"))
	s.write(name, text)
	found := s.report(append([]string{"check", name}, flags...)...).Diagnostics
	if len(found) > 8 || !slices.ContainsFunc(found, func(d jsonDiagnostic) bool {
		return d.Code == code && strings.Contains(d.Message, part)
	}) {
		s.t.Errorf("got %d, starting with %.400v; want %s with %q", len(found), fmt.Sprint(found), code, part)
	}
}

// inflated takes five parts, which `~` separates, and repeats the second and the fourth half a million times.
func inflated(text string) string {
	const many = 500_000
	parts := strings.Split(text, "~")
	parts[1], parts[3] = strings.Repeat(parts[1], many), strings.Repeat(parts[3], many)
	return strings.Join(parts, "")
}

func TestEachNotationRefusesHalfAMillionOfAnything(t *testing.T) {
	const deep, long, cut = "nested more than 200", "operators, which is the limit", "more than 500000 words and signs"
	for name, c := range map[string]struct{ text, want string }{
		"if.use":         {"model N class B end constraints context B inv: ~if true then ~true~ else false endif~", deep},
		"list.use":       {"model N class B end constraints context B inv: Set{1~,1~}->isEmpty()~~", cut},
		"brackets.ocl":   {"import 'm.use' context A inv: ~(~true~)~", deep},
		"chain.ocl":      {"import 'm.use' context A inv: true~ and true~~~", long},
		"brackets.alf":   {"activity brackets() { x = ~(~1~)~; }", deep},
		"blocks.alf":     {"activity blocks() ~{~~}~", deep},
		"chain.alf":      {"activity chain() { x = 1~+1~;~~}", long},
		"branches.alf":   {"activity branches() { if (true) {}~ else if (true) {}~~~ }", "more than 5000 branches"},
		"packages.alf":   {"package packages {~public package P {~~}~}", deep},
		"brackets.atl":   {fmt.Sprintf(atlFile, "~(~true~)~", ""), deep},
		"chain.atl":      {fmt.Sprintf(atlFile, "true~ and true~~~", ""), long},
		"blocks.atl":     {fmt.Sprintf(atlFile, "true", "do {~if (true) {~~}~}"), deep},
		"brackets.rules": {"import 'm.use' rule r { where ~(~true~)~ }", cut},
		"name.rules":     {"import 'm.use' rule r { match { a : A~::A~~~ } }", "more than 200 parts"},
		"items.rules":    {"import 'm.use' rule r { match { ~a : A;~~~ } }", "more than 5000 items"},
		"name.mavo":      {"import 'm.use' partial P { a : A~::A~~~ }", "more than 200 parts"},
		"braces.mavo":    {"import 'm.use' partial P ~{~~}~", cut},
		"deep.ecore":     {fmt.Sprintf(ecoreFile, ">~<eAnnotations>~~</eAnnotations>~"), "more than 500 deep"},
		"brackets.ecore": {
			fmt.Sprintf(ecoreFile,
				`><eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL"><details key="i" value="~(~true~)~"/></eAnnotations>`),
			deep,
		},
		"lines.puml":          {"@startuml\n~A -- B\n~~~@enduml", "at most 50000 lines"},
		"members.puml":        {"@startuml\nclass A {\n~a : int\n~~~}\n@enduml", "at most 50000 lines"},
		"namespaces.mmd":      {"classDiagram\n~namespace P {\n~~}\n~", "at most 50000 lines"},
		"deep.mdj":            {`{"_type": "Project", "ownedElements": ~[~~]~}`, "more than 500 deep"},
		"packages.oclinecore": {"~package p {~~}~", deep},
		"brackets.oclinecore": {"package p { class A { invariant i: ~(~true~)~; } }", deep},
		"types.oclinecore":    {"package p { class A { attribute a : ~Set(~Integer~)~; } }", cut},
		"deep.uml":            {fmt.Sprintf(umlFile, "~<a>~~</a>~"), "more than 500 deep"},
		"deep.xmi":            {`<e:E xmlns:e="urn:e">~<a>~~</a>~</e:E>`, "more than 500 deep"},
		"deep.henshin":        {fmt.Sprintf(henshinFile, "~<a>~~</a>~"), "more than 500 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			newSandbox(t).wantFinding(name, inflated(c.text), "limit", c.want, "--no-solve")
		})
	}
}

func TestWhatIsTooLargeInADiagramIsNamedAsSkipped(t *testing.T) {
	const fence, long = "```mermaid\nclassDiagram\nclass A\n```\n", "no line of more than 10000 bytes"
	for name, c := range map[string]struct{ text, want string }{
		"types.puml":    {inflated("@startuml\nclass A {\na : ~List<~int~>~\n}\n@enduml"), long},
		"note.mmd":      {inflated("classDiagram\nclass A\nnote for A \"inv: ~(~true~)~\""), long},
		"diagrams.puml": {strings.Repeat("@startuml\nclass A\n@enduml\n", 1000), "at most 200 of one file"},
		"fences.md":     {inflated("~" + fence + "~~~"), "larger than 4 MB"},
		"lines.md":      {inflated("```mermaid\nclassDiagram\n~A -- B\n~~~```"), "at most 50000 lines"},
		"quotations.md": {inflated("~> ~\n~~" + fence), "nested too deep"},
		"blanks.md":     {inflated(strings.Repeat("- ", 100) + "a~\n~~~" + fence), "nested too deep"},
		"lists.md":      {inflated("~- 1. ~\n~~" + fence), "nested too deep"},
	} {
		t.Run(name, func(t *testing.T) { newSandbox(t).wantFinding(name, c.text, "unsupported", c.want, "--no-solve") })
	}
}

func TestTooManyAtomsAreRefused(t *testing.T) {
	newSandbox(t).wantFinding("p.mavo", "import 'm.use' partial P {\n"+numbered(5001, "a%d : A -- %d\n")+"}", "limit", "more than 5000 items")
}

func TestAMultiplicityOfABillionIsLeftOpen(t *testing.T) {
	for name, text := range map[string]string{
		"ends.use":   "model N class B end class C end association R between B[1] C[1000000000] end",
		"Values.alf": "class Values { public n: Integer[1000000000..*]; public set(in k: Integer[1000000000..*]) { this.n = k; } }",
		"ends.ecore": fmt.Sprintf(ecoreFile,
			`><eStructuralFeatures xsi:type="ecore:EReference" name="r" lowerBound="1000000000" upperBound="-1" eType="#//E"/>`),
	} {
		t.Run(name, func(t *testing.T) { newSandbox(t).wantFinding(name, text, "undecided", "can have an object") })
	}
}

func TestACycleOfSymbolicLinksEndsInAMessage(t *testing.T) {
	const circles = "a cycle of symbolic links"
	for name, text := range map[string]string{
		"a.use":   "import * from \"here/a.use\"\nimport * from \"again/a.use\"\nmodel N",
		"a.soil":  "open m.use\nopen here/a.soil",
		"a.ocl":   "import 'm.use'\nimport 'here/a.ocl'\nimport 'again/a.ocl'",
		"a.ecore": fmt.Sprintf(ecoreFile, `eSuperTypes="here/a.ecore#//E again/a.ecore#//E">`),
	} {
		t.Run(name, func(t *testing.T) {
			box := newSandbox(t)
			for link, target := range map[string]string{"here": ".", "again": ".", "knot.use": "knot.use"} {
				if err := os.Symlink(target, filepath.Join(box.folder, link)); err != nil {
					t.Skip("this user can make no links:", err)
				}
			}
			box.wantFinding(name, text, "unresolved", circles, "--no-solve")
			must(t, os.Remove(filepath.Join(box.folder, name)))
			box.wantFinding("m.use", "model M", "unreadable", "this file", "--no-solve", ".")
		})
	}
}
