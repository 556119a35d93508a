package main

import (
	"strings"
	"testing"
)

const (
	lampUSE = `model Home
class Lamp
attributes
  level : Integer
operations
  dim(by : Integer)
  begin
    self.level := self.level - by
  end
  pre some: by > 0
  off()
  begin
    self.level := 0
  end
  night()
  begin
    self.level := 5;
    self.dim(1)
  end
  top() : Integer = 10
constraints
  inv range: self.level >= 0 and self.level <= self.top()
end
constraints
context Lamp::dim(by : Integer)
  post less: (self.level < self.level@pre)
`
	lampAlf = `package Home {
  public class Lamp {
    public level : Integer;
    public dim(in by : Integer) {
      this.level = (this.level - by);
    }
    public off() { this.level = 0; }
    public night() { this.level = 5; this.dim(1); }
  }
}
`
	lampOCL = `context Lamp::dim(by : Integer)
pre some: (by > 0)
context Lamp
inv range: level >= 0 and level <= 10
`
)

func TestAnErrorInAnOperationStaysLocal(t *testing.T) {
	use := map[string]string{"home.use": lampUSE}
	alf := map[string]string{"Home.alf": lampAlf, "Home.ocl": lampOCL}
	for name, c := range map[string]struct {
		files    map[string]string
		old, now string
		local    bool
	}{
		"signature":                 {use, "dim(by : Integer)\n  begin", "dim(by : Integer\n  begin", true},
		"statement":                 {use, "self.level - by", "(self.level - by", true},
		"unknown name":              {use, "self.level - by", "self.levl - by", true},
		"precondition":              {use, "by > 0", "(by > 0", true},
		"extra bracket":             {use, "by > 0", "by > 0)", true},
		"contract":                  {use, "@pre)", "@pre", true},
		"query of an invariant":     {use, "= 10", "= (10", false},
		"name in such a query":      {use, "= 10", "= ten", false},
		"signature of such a query": {use, "top() :", "top( :", false},
		"misspelt invariant":        {use, "by > 0", "(by > 0\n  invv low: self.level < 0", false},
		"invariant in a contract":   {use, "@pre)", "@pre\ncontxt Lamp invv: false", false},
		"open comment":              {use, "by > 0", "by > 0 /*", false},
		"early end":                 {use, "- by\n  end", "- (by\n  end end", false},
		"invariant":                 {use, "range: self", "range: (self", false},
		"Alf statement":             {alf, "- by)", "- by", true},
		"Alf signature":             {alf, "Integer) {", "Integer {", true},
		"Alf property in a body":    {alf, "by);\n    }", "by);\n    spare : Lamp[2];", false},
		"Alf property":              {alf, "level : Integer;", "level : Integer[1;", false},
		"document precondition":     {alf, "(by > 0)", "(by > 0", true},
		"document name":             {alf, "(by > 0)", "(bye > 0)", true},
		"document misspelt context": {alf, "(by > 0)\ncontext", "(by > 0\ncontxt", false},
		"document invariant":        {alf, "range: level", "range: (level", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			for path, text := range c.files {
				s.write(path, strings.Replace(text, c.old, c.now, 1))
			}
			verdicts := map[string]string{}
			for _, v := range s.report("check").Verdicts {
				verdicts[v.Subject] = v.Verdict
			}
			want := map[string]string{"Home": "unknown", "Lamp::off": "unknown"}
			if c.local {
				want = map[string]string{"Home": "consistent", "Lamp::off": "strong", "Lamp::dim": ""}
			}
			for subject, verdict := range want {
				// An error that does not stay local may take the operation with it.
				if got := verdicts[subject]; got != verdict && (c.local || got != "") {
					t.Errorf("%s is %q, not %q", subject, got, verdict)
				}
			}
			if got := verdicts["Lamp::night"]; got != "" && got != "unknown" {
				t.Errorf("a caller of the broken operation is %s", got)
			}
		})
	}
}
