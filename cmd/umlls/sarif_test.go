package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"
)

// sarifSchema is the schema that OASIS publishes. The library holds it in a constant that it does not export,
// and validates only what its own types have kept of a log.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	must(t, err)
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	must(t, err)
	_, text, _ := strings.Cut(string(code), "`")
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(text[:strings.LastIndex(text, "`")]))
	must(t, err)
	return schema
}

// sarifOf runs a check, holds its log to the schema, and reads it with a library that is not ours.
func (s *sandbox) sarifOf() *sarif.Run {
	s.t.Helper()
	output := s.run("check", "--format", "sarif")
	verdict, err := sarifSchema(s.t).Validate(gojsonschema.NewStringLoader(output.stdout))
	must(s.t, err)
	for _, mismatch := range verdict.Errors() {
		s.t.Error(mismatch)
	}
	log, err := sarif.FromString(output.stdout)
	must(s.t, err)
	run := log.Runs[0]
	for _, result := range run.Results {
		if rule := run.Tool.Driver.Rules[result.RuleIndex]; *rule.ID != *result.RuleID || len(*rule.ShortDescription.Text) < 10 {
			s.t.Errorf("%s leads to the rule %s: %q", *result.RuleID, *rule.ID, *rule.ShortDescription.Text)
		}
	}
	if failed := slices.ContainsFunc(run.Results,
		func(r *sarif.Result) bool { return r.Level == "error" }); failed != (output.exit == exitErrors) {
		s.t.Errorf("the exit code is %d", output.exit)
	}
	return run
}

func TestSARIFOfTheExamplesFitsTheSchema(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	must(t, os.CopyFS(box.folder, os.DirFS("../../examples")))
	box.write("empty.use", "")
	box.write("binary.soil", "\x00")
	related, fixes := 0, 0
	for _, result := range box.sarifOf().Results {
		related, fixes = related+len(result.RelatedLocations), fixes+len(result.Fixes)
	}
	if related == 0 || fixes == 0 {
		t.Errorf("there are %d related locations and %d fixes", related, fixes)
	}
}

func TestSARIFOfACleanModelHasAnEmptyListOfResults(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("one.use", "model One\nclass A end\n")
	if results := box.sarifOf().Results; results == nil || len(results) > 0 {
		t.Errorf("got %v", results)
	}
}

func TestSARIFHasWhatIsSkippedAsNotifications(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("one.use", "model One\nclass A end\n")
	box.write("one.xcore", "class A {}\n")
	run := box.sarifOf()
	notes := run.Invocations[0].ToolExecutionNotifications
	if len(run.Results) > 0 || len(notes) != 1 || *notes[0].Locations[0].PhysicalLocation.ArtifactLocation.URI != "one.xcore" {
		t.Errorf("got the results %v and the notifications %v", run.Results, notes)
	}
}

// applySARIF makes a fix as a reader of the log would.
func (s *sandbox) applySARIF(fix *sarif.Fix) {
	for _, change := range fix.ArtifactChanges {
		address, err := url.Parse(*change.ArtifactLocation.URI)
		must(s.t, err)
		text := s.read(address.Path)
		offset := func(line, column *int) int {
			lines := strings.SplitAfter(text, "\n")
			return len(strings.Join(lines[:*line-1], "") + string([]rune(lines[*line-1])[:*column-1]))
		}
		for _, r := range slices.Backward(change.Replacements) {
			at := r.DeletedRegion
			text = text[:offset(at.StartLine, at.StartColumn)] + *r.InsertedContent.Text + text[offset(at.EndLine, at.EndColumn):]
		}
		s.write(address.Path, text)
	}
}

func TestAFixInSARIFEndsItsResult(t *testing.T) {
	t.Parallel()
	const name = "my models/tänk #1.use"
	box := newSandbox(t)
	box.write(name, strings.ReplaceAll(`model Tanks
class Tank
attributes
  level : Integer
operations
  drain(n : Integer)
    begin
      self.level := self.level - n
    end
end
constraints
context Tank inv wet: '💧é' <> '' and self.levl >= 0
`, "\n", "\r\n"))
	for _, code := range []string{"unresolved", "may-violate"} {
		withCode := func(r *sarif.Result) bool { return *r.RuleID == code }
		results := box.sarifOf().Results
		box.applySARIF(results[slices.IndexFunc(results, withCode)].Fixes[0])
		if slices.ContainsFunc(box.sarifOf().Results, func(r *sarif.Result) bool { return withCode(r) || r.Level == "error" }) {
			t.Fatalf("the fix of %s gives:\n%s", code, box.read(name))
		}
	}
}

func TestSARIFKeepsUsersTextAndPathsAsTheyAre(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("m.use", "model M\nclass A attributes s : String end\nconstraints\ncontext A inv short: self.s = ''\n")
	box.write("work/a b.soil", "open ../m.use\n!new A('a')\n!a.s := '{0} [x](1)'\n")
	model := "file:///" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(box.folder, "m.use")), "/")
	box.folder = filepath.Join(box.folder, "work")
	results := box.sarifOf().Results
	result := results[slices.IndexFunc(results, func(r *sarif.Result) bool { return r.Level == "error" })]
	got := []string{
		*result.Locations[0].PhysicalLocation.ArtifactLocation.URI,
		*result.RelatedLocations[0].Message.Text,
		*result.RelatedLocations[1].PhysicalLocation.ArtifactLocation.URI,
	}
	if diff := cmp.Diff([]string{"a%20b.soil", `a.s is set to '{{0}} \[x\](1)' here`, model}, got); diff != "" {
		t.Error(diff)
	}
}

func TestASARIFMessageLinksToEachRelatedPlace(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("one.use", "model One\nclass A attributes s : String constraints inv set: s = '' end\n")
	box.write("one.soil", "!new A('a')\n!a.s := '[x]'\n")
	result := box.sarifOf().Results[0]
	lines := strings.Split(*result.Message.Text, "\n")
	if len(lines) < 2 || len(lines) != 1+len(result.RelatedLocations) || !strings.Contains(lines[0], `\[x\]`) {
		t.Fatalf("got %q", lines)
	}
	for i, related := range result.RelatedLocations {
		if !strings.HasPrefix(lines[i+1], "[") || !strings.HasSuffix(lines[i+1], fmt.Sprintf("](%d)", related.ID)) {
			t.Errorf("%q is no link to %d", lines[i+1], related.ID)
		}
	}
}
