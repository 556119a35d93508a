package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sandboxOf holds the files of an example.
func sandboxOf(t *testing.T, example string) *sandbox {
	box := newSandbox(t)
	must(t, os.CopyFS(box.folder, os.DirFS("../../examples/"+example)))
	return box
}

// substance is what a check of some files says, without their places: counts, consistency, contradictions and violations.
func (s *sandbox) substance(files ...string) (said []string) {
	var report struct {
		Models      []struct{ Classes, Associations, Invariants int }
		Verdicts    []struct{ Kind, Verdict string }
		Diagnostics []struct {
			Code, Subject, Object string
			Cause                 []string
		}
	}
	must(s.t, json.Unmarshal([]byte(s.run(append([]string{"check", "--format", "json"}, files...)...).stdout), &report))
	counts, err := json.Marshal(report.Models)
	must(s.t, err)
	said = append(said, string(counts))
	for _, v := range report.Verdicts {
		if v.Kind == "consistency" {
			said = append(said, v.Verdict)
		}
	}
	for _, d := range report.Diagnostics {
		if d.Code == "contradiction" || strings.HasSuffix(d.Code, "-violated") {
			slices.Sort(d.Cause)
			said = append(said, strings.Join(append([]string{d.Code, d.Subject, d.Object}, d.Cause...), " "))
		}
	}
	slices.Sort(said)
	return said
}

func TestPlantUMLReadsBackTheSame(t *testing.T) {
	for _, files := range [][]string{
		{"regatta/regatta.use"}, {"orchestra/orchestra.use"}, {"railway/yard.use"}, {"timetable/School.use"},
		{"library/library.use", "library/library.soil"},
	} {
		t.Run(files[0], func(t *testing.T) {
			t.Parallel()
			box := sandboxOf(t, path.Dir(files[0]))
			var originals, written []string
			for i, name := range files {
				originals, written = append(originals, path.Base(name)), append(written, []string{"back/m.puml", "back/m.state.puml"}[i])
				first := box.run("diagram", originals[i], "--format", "plantuml")
				if strings.Contains(first.stderr, "does not read back") {
					t.Error(first.stderr)
				}
				box.write(written[i], first.stdout)
				kept, _, _ := strings.Cut(strings.TrimSuffix(first.stdout, "@enduml\n"), "' Left out")
				if diff := cmp.Diff(kept+"@enduml\n", box.run("diagram", written[i], "--format", "plantuml").stdout); diff != "" {
					t.Errorf("%s is written otherwise the second time (-first +second):\n%s", name, diff)
				}
			}
			if diff := cmp.Diff(box.substance(originals...), box.substance(written...)); diff != "" {
				t.Errorf("the check differs (-original +written):\n%s", diff)
			}
		})
	}
}

func TestDiagramsKeepToTheirLimits(t *testing.T) {
	numbered := func(format string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for name, c := range map[string]struct{ text, code, want string }{
		"lines.puml":        {"class A\n" + strings.Repeat("\n", 60_000), "limit", "at most 50000 lines"},
		"wide.mmd":          {"classDiagram\nA : " + strings.Repeat("List~", 3000), "unsupported", "more than 10000 bytes"},
		"classes.mmd":       {"classDiagram\n" + numbered("class C%d\n", 2001), "limit", "at most 2000 classes"},
		"members.puml":      {"class A {\n" + numbered("m%d()\n", 5001) + "}", "limit", "at most 5000 members"},
		"diagrams.md":       {strings.Repeat("```mermaid\nclassDiagram\n```\n", 201), "unsupported", "at most 200 of one file"},
		"large.md":          {"classDiagram" + strings.Repeat("\n\nprose", 1<<20), "unsupported", "larger than 4 MB"},
		"deep.mdj":          {strings.Repeat("[", 100_000), "limit", "more than 500 deep"},
		"nested.oclinecore": {strings.Repeat("package p {", 1000) + strings.Repeat("}", 1000), "limit", "nested more than 200"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSandbox(t).wantFinding(name, c.text, c.code, c.want, "--no-solve")
		})
	}
}
